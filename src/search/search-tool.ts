import { DEFAULT_LIMITS, type Limits } from "../base/limits.js";
import type { McpTool } from "../base/mcp.js";
import { clip, oneLine } from "../base/text.js";
import { SEARCH_TOOL_NAME } from "../tool/names.js";
import { type ParsedTool, parseTool } from "../tool/parse.js";

/** How many tools a search gives unless it is asked for more. */
export const DEFAULT_RESULTS = 5;
/** Every hit is loaded for the rest of the conversation, so a model cannot ask for them all. */
export const MAX_RESULTS = 20;

/** As many as fit in a short paragraph. */
export function listNames(names: readonly string[]): string {
  return clip(oneLine(names.slice(0, 500).join(", ")), 1_500);
}

/** The tool that the model searches with. The limits on schemas are for other people's, so only that on size applies. */
export function parseSearchTool(servers: readonly string[], { argumentBytes }: Limits): ParsedTool {
  const tool = parseTool(searchTool(servers), { override: {}, limits: { ...DEFAULT_LIMITS, argumentBytes } });
  return { ...tool, wireName: SEARCH_TOOL_NAME };
}

function searchTool(servers: readonly string[]): McpTool {
  const purpose =
    "Finds tools and loads them, so that you can call them. Most tools are not listed until a search finds them.";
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
          description: `How many tools to load: ${DEFAULT_RESULTS} by default, ${MAX_RESULTS} at most.`,
        },
      },
      required: ["query"],
    },
    annotations: { readOnlyHint: true },
  };
}

interface Hit {
  text: string;
}

/** The answer to a search. Hits that were not `loaded` met the provider's limit on tools. */
export function describeHits(hits: readonly Hit[], loaded: readonly Hit[]): string {
  const section = (heading: string, cards: readonly Hit[]): string[] =>
    cards.length > 0 ? [heading, ...cards.map(({ text }) => text)] : [];
  const refused = hits.filter((hit) => !loaded.includes(hit));
  return [
    ...section("These tools are loaded, and you can call them now:", loaded),
    ...section(
      "These tools could not be loaded, because the limit on tools is reached. Work with those that you have:",
      refused,
    ),
  ].join("\n\n");
}
