import { isBlank, isObject, type JsonObject } from "../base/json.js";
import type { McpResult } from "../base/mcp.js";
import { clip, messageOf, quote, wellFormed } from "../base/text.js";

/** An image, a sound or a file in a tool's result. */
export interface Media {
  mimeType: string;
  /** Base64. */
  data: string;
  /** What it is, for a provider that cannot take it: `image (image/png)`. */
  label: string;
}

/** A piece of a tool's result, in no provider's shape yet. */
export type Content = string | Media;

/** An MCP result that holds one text. */
export function textResult(
  text: string,
  isError = false,
): { content: { type: "text"; text: string }[]; isError?: true } {
  return { content: [{ type: "text", text }], ...(isError && { isError }) };
}

/** Reads whatever a server answered. It gives one piece or more, and no blank text, which some providers refuse. */
export function readResult(result: McpResult): { content: Content[]; isError: boolean } {
  const fields: JsonObject = isObject(result) ? result : {};
  const { content: blocks, structuredContent, toolResult, isError, resultType } = fields;
  const pieces = Array.isArray(blocks) ? blocks.map(readBlock) : [];
  if (blocks !== undefined && blocks !== null && !Array.isArray(blocks)) pieces.push(asText(blocks));
  if (toolResult !== undefined) pieces.push(asText(toolResult));
  if (structuredContent !== undefined && structuredContent !== null && !isRepeated(structuredContent, blocks, pieces)) {
    pieces.push(asText(structuredContent));
  }
  const needsInput = resultType === "input_required";
  if (needsInput) pieces.push("The tool did not finish: its server asked the application for more input.");
  const isMcp =
    isObject(result) &&
    Object.keys(result).every((key) => key === "isError" || key === "_meta" || key === "resultType");
  if (pieces.length === 0 && !isMcp && !("content" in fields) && !("structuredContent" in fields))
    pieces.push(asText(result));

  const content = pieces.filter((piece) => !isBlank(piece)).map(mendText);
  return { content: content.length > 0 ? content : ["(no output)"], isError: isError === true || needsInput };
}

function mendText(piece: Content): Content {
  return typeof piece === "string" ? wellFormed(piece) : piece;
}

function readBlock(block: unknown): Content {
  if (!isObject(block)) return asText(block);
  const { type, resource } = block;
  if (type === "text") return asText(block.text ?? "");
  if (type === "image" || type === "audio") return readMedia(type, block.mimeType, block.data);
  if (type === "resource_link") {
    const { uri, name, title, description, mimeType } = block;
    return `[resource link] ${asText({ uri, name, title, description, mimeType })}`;
  }
  if (type !== "resource" || !isObject(resource)) return `[content of an unknown kind] ${clip(asText(block), 2_000)}`;
  const name = `resource ${quote(asText(resource.uri), 500)}`;
  return resource.text === undefined
    ? readMedia(name, resource.mimeType, resource.blob)
    : `[${name}]\n${asText(resource.text)}`;
}

function readMedia(kind: string, mimeType: unknown, data: unknown): Content {
  const type = typeof mimeType === "string" ? (/^[\w.+/-]{1,100}/.exec(mimeType)?.[0].toLowerCase() ?? "") : "";
  const label = `${kind} (${type || "unknown type"})`;
  return typeof data === "string" && data ? { mimeType: type, data, label } : `[${label} with no data]`;
}

function asText(value: unknown): string {
  try {
    return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  } catch (error) {
    return `[a value that cannot be written as JSON: ${clip(messageOf(error), 100)}]`;
  }
}

/** Servers repeat structured content as text, as MCP advises, or wrap their text in one key to have some. */
function isRepeated(structured: unknown, blocks: unknown, pieces: Content[]): boolean {
  const values = isObject(structured) ? Object.values(structured) : [];
  const forms = new Set([structured, ...(values.length === 1 ? values : [])].map(asText));
  const compact = (text: string): string => {
    try {
      return JSON.stringify(JSON.parse(text));
    } catch {
      return text;
    }
  };
  if (pieces.length > 0 && forms.has(asText(blocks))) return true;
  return pieces.some((piece) => typeof piece === "string" && (forms.has(piece) || forms.has(compact(piece))));
}

/** The same content, with media of any other type named in the text. */
export function keepMedia(content: readonly Content[], mimeTypes: readonly string[]): Content[] {
  return content.map((piece) =>
    typeof piece === "string" || mimeTypes.includes(piece.mimeType)
      ? piece
      : `[${piece.label} left out: it cannot be shown here]`,
  );
}

/** All the text, with each piece of media named in its place. */
export function textOf(content: readonly Content[]): string {
  return content.map((piece) => (typeof piece === "string" ? piece : `[${piece.label} attached]`)).join("\n");
}

/** The pieces that are not text. */
export function mediaOf(content: readonly Content[]): Media[] {
  return content.filter((piece) => typeof piece !== "string");
}
