import { isObject, type JsonObject } from "../base/json.js";
import type { McpResult } from "../base/mcp.js";
import { cutTexts, lengthOf } from "./cut.js";
import { asText, isForUserOnly, TextWriter } from "./json-text.js";
import { beyondBlocks } from "./structured.js";

/**
 * Cuts a result that goes on to an MCP client. One within the limit is given back as it is. Any other loses its
 * `structuredContent`, which cannot be cut, and has it as text. So its tool must be listed without an `outputSchema`.
 */
export function capResult(result: McpResult, limit: number): McpResult {
  if (!isObject(result)) return result;
  const { content, structuredContent, ...rest } = result as JsonObject;
  const given: unknown[] = Array.isArray(content) ? content : [];
  const added = beyondBlocks(structuredContent, given);
  const blocks = added === undefined ? given : [...given, { type: "text", text: new TextWriter().write(added) }];
  const texts = blocks.map(textIn);
  if (lengthOf(texts) <= limit && asText(structuredContent).length <= limit) return result;
  const kept = cutTexts(texts, limit).flatMap((text, index) => {
    const block = (blocks[index] ?? { type: "text" }) as JsonObject;
    if (text === texts[index]) return [block];
    if (text === "") return [];
    return [isObject(block.resource) ? { ...block, resource: { ...block.resource, text } } : { ...block, text }];
  });
  return { ...rest, content: kept };
}

function textIn(block: unknown): string {
  if (!isObject(block) || isForUserOnly(block)) return "";
  return asText(isObject(block.resource) ? block.resource.text : block.text);
}
