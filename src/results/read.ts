import { asString, isBlank, isObject, type JsonObject } from "../base/json.js";
import type { McpResult } from "../base/mcp.js";
import { clip, quote, wellFormed } from "../base/text.js";
import { type Content, keepMedia, NO_OUTPUT, textOf } from "./content.js";
import { asText, isForUserOnly, TextWriter } from "./json-text.js";
import { readMedia } from "./media.js";
import { beyondBlocks } from "./structured.js";

/** Reads whatever a server answered. It gives one piece or more, and no blank text, which some providers refuse. */
export function readResult(result: McpResult): { content: Content[]; isError: boolean } {
  const fields: JsonObject = isObject(result) ? result : {};
  const { content: given, structuredContent, toolResult, isError, resultType } = fields;
  const blocks: unknown[] = Array.isArray(given) ? given : given === undefined || given === null ? [] : [asText(given)];
  const writer = new TextWriter();
  for (const block of blocks) writer.remember(dataOf(block));

  const pieces = blocks.filter((block) => !isForUserOnly(block)).map((block) => readBlock(block, writer));
  const older = toolResult === undefined ? [] : [asText(toolResult)];
  if (toolResult !== undefined) pieces.push(writer.write(toolResult));
  // Written even where the text repeats it, to learn of the media in it.
  const structured = writer.write(structuredContent);
  const added = beyondBlocks(structuredContent, [...blocks, ...older]);
  if (added !== undefined) pieces.push(added === structuredContent ? structured : writer.write(added));
  const needsInput = resultType === "input_required";
  if (needsInput) pieces.push("The tool did not finish: its server asked the application for more input.");
  if (pieces.length === 0 && !isMcpResult(result)) pieces.push(writer.write(result));

  const content = pieces
    .filter((piece) => !isBlank(piece))
    .map((piece) => (typeof piece === "string" ? wellFormed(writer.withoutCopies(piece)) : piece));
  const nothing = blocks.some(isForUserOnly) ? "(the output is for the user only)" : NO_OUTPUT;
  return { content: content.length > 0 ? content : [nothing], isError: isError === true || needsInput };
}

/** A result as a model's program gets it, to parse: its `structuredContent` as JSON, or else its text, and nothing more. */
export function readForProgram(result: McpResult): { content: Content[]; isError: boolean } {
  const { content, structuredContent, toolResult, isError, resultType }: JsonObject = isObject(result) ? result : {};
  if (isError === true || resultType === "input_required" || !(toolResult !== undefined || isMcpResult(result))) {
    const read = readResult(result);
    return { ...read, content: [textOf(keepMedia(read.content, []))] };
  }
  const blocks: unknown[] = Array.isArray(content) ? content : [];
  const texts = blocks.flatMap((block) => {
    if (!isObject(block) || isForUserOnly(block)) return [];
    return asString(isObject(block.resource) ? block.resource.text : block.text) ?? [];
  });
  const data = structuredContent ?? toolResult;
  const text = data === undefined ? texts.join("\n") : typeof data === "string" ? JSON.stringify(data) : asText(data);
  return { content: isBlank(text) ? [] : [wellFormed(text)], isError: false };
}

function isMcpResult(result: unknown): boolean {
  if (!isObject(result)) return false;
  const isEmptyResult = Object.keys(result).every((key) => ["isError", "_meta", "resultType"].includes(key));
  return isEmptyResult || "content" in result || "structuredContent" in result;
}

function dataOf(block: unknown): unknown {
  if (!isObject(block)) return undefined;
  if (block.type === "image" || block.type === "audio") return block.data;
  return isObject(block.resource) ? block.resource.blob : undefined;
}

function readBlock(block: unknown, writer: TextWriter): Content {
  if (!isObject(block)) return asText(block);
  const { type, resource } = block;
  if (type === "text") return asText(block.text ?? "");
  if (type === "image" || type === "audio") return readMedia(type, block.mimeType, block.data, { mustBeWhole: true });
  if (type === "resource_link") {
    const { uri, name, title, description, mimeType } = block;
    return `[resource link] ${writer.write({ uri, name, title, description, mimeType })}`;
  }
  if (type !== "resource" || !isObject(resource)) {
    return `[content of an unknown kind] ${clip(writer.write(block), 2_000)}`;
  }
  const name = `resource ${quote(writer.write(resource.uri), 500)}`;
  // Some servers write both fields, with the unused one empty or null.
  return resource.text === undefined || (!resource.text && resource.blob)
    ? readMedia(name, resource.mimeType, resource.blob, { mustBeWhole: true })
    : `[${name}]\n${asText(resource.text)}`;
}
