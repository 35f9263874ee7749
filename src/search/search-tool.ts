import type { McpTool } from "../base/mcp.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import { listNames } from "./reply.js";

/** How many tools a search gives unless it is asked for more. */
export const DEFAULT_RESULTS = 5;
/** Every hit is loaded for the rest of the conversation, so a model cannot ask for them all. */
export const MAX_RESULTS = 20;
/** How many more tools a reply names, after its cards. */
export const RUNNERS_UP = 20;

/** What the model reads of the search tool. */
export function describeSearchTool(servers: readonly string[]): string {
  const purpose =
    "Finds tools and loads them, so that you can call them. Most tools are not listed until a search finds them.";
  return servers.length > 0 ? `${purpose} They come from: ${listNames(servers)}.` : purpose;
}

/** The definition of a search tool. `verb` is what it does with its hits. */
export function searchTool(description: string, verb: "load" | "show"): McpTool {
  return {
    name: SEARCH_TOOL_NAME,
    description,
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
