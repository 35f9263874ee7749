import { isBlank, isObject, type JsonObject } from "../base/json.js";
import type { McpResult } from "../base/mcp.js";
import type { Content } from "./content.js";
import { asText, isForUserOnly, TextWriter } from "./json-text.js";
import { beyondBlocks } from "./structured.js";

/** The same content with `limit` characters of text at most. Media stay where they are. */
export function capContent(content: readonly Content[], limit: number): Content[] {
  const texts = cutMiddle(
    content.map((piece) => (typeof piece === "string" ? piece : "")),
    limit,
  );
  return content
    .map((piece, index) => (typeof piece === "string" ? (texts[index] ?? "") : piece))
    .filter((piece) => !isBlank(piece));
}

/**
 * The same for a result that goes on to an MCP client. One within the limit is given back as it is. Any other loses its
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
  const kept = cutMiddle(texts, limit).flatMap((text, index) => {
    const block = blocks[index] as JsonObject;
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

/** With a line break between each two, as most APIs get them. */
function lengthOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + (text ? text.length + 1 : 0), -1);
}

/** Gives a text for each one given, empty where nothing is left. The mark counts, so it is all that a tiny limit keeps. */
function cutMiddle(texts: readonly string[], limit: number): readonly string[] {
  const length = lengthOf(texts);
  if (length <= limit) return texts;
  const mark = (missing: number): string => `\n[… ${missing} of ${length} characters left out …]\n`;
  const room = Math.max(0, Math.floor(limit) - mark(length).length - 1);
  const whole = texts.filter(Boolean).join("\n");
  const characters = new Intl.Segmenter().segment(whole);
  const from = characters.containing(Math.ceil(room / 2))?.index ?? 0;
  const last = characters.containing(length - Math.floor(room / 2) - 1);
  const to = last ? last.index + last.segment.length : length;

  let next = 0;
  return texts.map((text) => {
    if (!text) return text;
    const start = next;
    next += text.length + 1;
    const [head, tail] = [text.slice(0, Math.max(0, from - start)), text.slice(Math.max(0, to - start))];
    return start <= from && from < next ? head + mark(to - from) + tail : head + tail;
  });
}
