import type { McpTool } from "../base/mcp.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import { listNames } from "./reply.js";

/** How many tools a search gives unless it is asked for more. */
export const DEFAULT_RESULTS = 5;
/** Every hit is loaded for the rest of the conversation, so a model cannot ask for them all. */
export const MAX_RESULTS = 20;
/** How many more tools a reply names, after its cards. */
export const RUNNERS_UP = 20;

/** The second tool of the pair, which runs any tool by its name. */
export const CALL_TOOL_NAME = "tool_call";

/** The tool that the model searches with. In the pair it loads nothing, and its hits are called `through` another. */
export function searchTool(servers: readonly string[], through?: string): McpTool {
  const verb = through ? "show" : "load";
  const purpose = through
    ? `Finds tools and shows their schemas, so that you can call them through ${through}.`
    : "Finds tools and loads them, so that you can call them. Most tools are not listed until a search finds them.";
  return {
    name: SEARCH_TOOL_NAME,
    description: servers.length > 0 ? `${purpose} They come from: ${listNames(servers)}.` : purpose,
    inputSchema: {
      type: "object",
      properties: {
        query: { type: "string", description: "A few words for what you need to do, or a tool's exact name." },
        limit: {
          type: "integer",
          minimum: 1,
          description: `How many tools to ${verb}: ${DEFAULT_RESULTS} by default, ${MAX_RESULTS} at most.`,
        },
      },
      required: ["query"],
    },
    annotations: { readOnlyHint: true },
  };
}

export function callTool(searchName: string): McpTool {
  return {
    name: CALL_TOOL_NAME,
    description: `Calls a tool that ${searchName} found.`,
    inputSchema: {
      type: "object",
      properties: {
        name: { type: "string", description: "The tool's exact name." },
        arguments: {
          type: "object",
          description: "Its arguments, as its inputSchema says.",
          additionalProperties: true,
        },
      },
      required: ["name"],
      // An argument that is written beside `arguments` would otherwise be lost, and the tool would run without it.
      additionalProperties: false,
    },
    annotations: { readOnlyHint: false, destructiveHint: true },
  };
}
