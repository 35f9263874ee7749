import { clip, oneLine, quote } from "../base/text.js";
import type { ConvertedTool } from "../tool/convert.js";
import type { ParsedTool } from "../tool/parse.js";
import { cardOf } from "./card.js";

/** As many as fit in a short paragraph. */
export function listNames(names: readonly string[]): string {
  return clip(oneLine(names.slice(0, 500).join(", ")), 1_500);
}

/** The paragraphs on a search's hits. Those that were `refused` met the provider's limit on tools. */
export function describeHits(loaded: readonly ParsedTool[], refused: readonly ParsedTool[]): string[] {
  const section = (heading: string, tools: readonly ParsedTool[]): string[] =>
    tools.length > 0 ? [heading, ...tools.map((tool) => cardOf(tool).text)] : [];
  return [
    ...section("These tools are loaded, and you can call them now:", loaded),
    ...section(
      "These tools could not be loaded, because the limit on tools is reached. Work with those that you have:",
      refused,
    ),
  ];
}

/** The paragraphs on the hits of the pair. The model sees nothing else of these tools, so each has its whole definition. */
export function describeDefinitions(tools: readonly ConvertedTool[], through: string): string[] {
  const describe = (tool: ConvertedTool): string => {
    const [signature] = cardOf(tool).text.split("\n");
    return `${signature}\n  ${JSON.stringify({ description: tool.definition.description, inputSchema: tool.conversion.schema })}`;
  };
  return [`Call these tools through ${through}:`, ...tools.map(describe)];
}

/** The paragraph on the next best tools, if there are any. A name costs little, and is often enough to choose by. */
export function describeRunnersUp(tools: readonly ParsedTool[], searchName: string): string[] {
  const names = tools.map(({ wireName }) => wireName).join(", ");
  return names ? [`Other matches. To load any, call ${searchName} with their exact names as the query: ${names}`] : [];
}

/** What to tell a model whose query found none of these tools. */
export function adviceOn(query: string, tools: readonly ParsedTool[]): string {
  if (tools.length === 0) return "There are no tools to find.";
  const opening = query.trim() ? `No tool matches ${quote(oneLine(query))}.` : "The query is empty.";
  const servers = [...new Set(tools.flatMap(({ server }) => server ?? []))];
  const [what, names] =
    servers.length > 0 ? ["a server's", servers] : ["a tool's", tools.map(({ wireName }) => wireName)];
  return `${opening} Try a few words for the action and its object, or ${what} name: ${listNames(names)}.`;
}
