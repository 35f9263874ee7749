// What the readers and writers of messages share.

import { asString, isBlank, isContainer, isEmpty, isObject, type JsonObject } from "../src/base/json.js";
import { objectIn } from "../src/messages/calls.js";
import type { CallShape } from "../src/messages/format.js";
import {
  type CallPart,
  type ContentPart,
  type Entry,
  isReasoning,
  type MediaPart,
  type Origin,
  type OtherPart,
  type Part,
  partsOf,
  type ResultPart,
  textPart,
} from "../src/messages/message.js";
import { asText } from "../src/results/json-text.js";
import { DATA_URL } from "../src/results/media.js";
import { objectAt } from "./envelope.js";

/** The note on a turn that Gemini did not write. */
export const SIGNED = "The turn's first call has Google's stand-in for a thought signature.";

/** Whether a field says anything. */
export function holdsAny(value: unknown): boolean {
  return isContainer(value) ? !isEmpty(value) : Boolean(value);
}

/** The block, and the names of its fields that hold something and are not `known`. */
export function originOf(source: JsonObject, ...known: string[]): Origin {
  return { source, extras: Object.keys(source).filter((key) => !known.includes(key) && holdsAny(source[key])) };
}

/** Gives `undefined` unless `list` is a list of blocks that can all be read. */
export function readBlocks<Kind extends Part>(
  list: unknown,
  read: (block: JsonObject) => Kind | undefined,
): Kind[] | undefined {
  if (!Array.isArray(list)) return undefined;
  const parts: Kind[] = [];
  for (const block of list) {
    const part = isObject(block) && read(block);
    if (!part) return undefined;
    parts.push(part);
  }
  return parts;
}

/** The same for a field that may also be a string, which stands for one block of text. */
export function readContent<Kind extends Part>(
  content: unknown,
  read: (block: JsonObject) => Kind | undefined,
  textType = "text",
): Kind[] | undefined {
  return readBlocks(typeof content === "string" ? [{ type: textType, text: content }] : content, read);
}

/** The same for a result. A program may have stored its tool's value as it came, which is then read as JSON text. */
export function readOutput(
  output: unknown,
  read: (block: JsonObject) => ContentPart | undefined,
  textType?: string,
): { parts: ContentPart[] | undefined; isMisshapen: boolean } {
  const isMisshapen = typeof output !== "string" && !Array.isArray(output);
  return { parts: readContent(isMisshapen ? asText(output ?? "") : output, read, textType), isMisshapen };
}

/** A message of one of the usual roles. Chat's calls would be lost in it, so one that has them is not read. */
export function entryOf(
  message: JsonObject,
  role: unknown,
  parts: Part[] | undefined,
  ...known: string[]
): Entry | undefined {
  if (!parts || message.tool_calls || (role !== "user" && role !== "assistant" && role !== "system")) return undefined;
  return { role, parts, ...originOf(message, "role", ...known) };
}

/** The call in a block of this shape. `known` are further fields that say nothing to a model. */
export function readCall(block: JsonObject, shape: CallShape, ...known: string[]): CallPart {
  const { within, idKey, argumentsKey } = shape;
  const body = within ? objectAt(block[within]) : block;
  const sent = body[argumentsKey];
  return {
    type: "call",
    id: asString((shape.hasIdWithin ? body : block)[idKey]),
    name: asString(body.name) ?? "",
    arguments: sent ?? undefined,
    isRefused: shape.isText
      ? typeof sent !== "string"
      : !isObject(sent) && !(shape.mayBeBare && (sent ?? null) === null),
    ...originOf(block, "type", "name", idKey, within ?? argumentsKey, ...known),
  };
}

/** The inverse of `readCall`. Good JSON text keeps its bytes. */
export function writeCall({ source, id, name, arguments: sent }: CallPart, shape: CallShape): JsonObject {
  const { type, within, idKey, argumentsKey } = shape;
  const ids = id ? { [idKey]: id } : {};
  const written = !shape.isText ? (objectIn(sent) ?? {}) : (asString(sent) ?? JSON.stringify(sent));
  if (!within) return { ...source, type, ...ids, name, [argumentsKey]: written };
  const body = { ...objectAt(source?.[within]), ...(shape.hasIdWithin && ids), name, [argumentsKey]: written };
  return { ...source, ...(!shape.hasIdWithin && ids), ...(type && { type }), [within]: body };
}

/** A block of reasoning. */
export function reasoningPart(source: JsonObject, kind: string, isRefused?: boolean): OtherPart {
  return { type: "other", kind, source, isReasoning: true, isRefused };
}

/** Marks the text that Claude refuses. Whitespace passes beside other text, as it writes that itself between citations. */
export function refuseBlanks<Kind extends Part>(parts: Kind[] | undefined): Kind[] | undefined {
  const texts = partsOf(parts ?? [], "text");
  const isAllBlank = texts.every(({ text }) => isBlank(text));
  for (const part of texts) part.isRefused ||= isAllBlank || part.text === "";
  return parts;
}

/** Marks all the parts of a message that says nothing. */
export function refuseIfEmpty(parts: Part[]): Part[] {
  const isNothing = (part: Part): boolean =>
    part.type === "text" ? isBlank(part.text) : part.isRefused || isReasoning(part);
  return parts.every(isNothing) ? parts.map((part) => ({ ...part, isRefused: true })) : parts;
}

/** For a model that takes neither sound nor video. */
export function isSoundOrVideo(part: ContentPart): boolean {
  if (part.type === "link") return /\.(?:mp[34]|wav|ogg|flac|m4a|mov|webm)(?:\?|$)/i.test(part.url);
  return part.type === "media" && /^(?:audio|video)\//.test(part.mimeType);
}

/** A block of a type that the reader does not know, unless it is a framework's, like `tool-call`, or another API's call. */
export function otherPart(source: JsonObject, kind: unknown = source.type): OtherPart | undefined {
  return typeof kind === "string" && /^(?!tool_(?:use|result)$)[\w$:.]+$/.test(kind)
    ? { type: "other", kind, source }
    : undefined;
}

/** Base64 of the declared type. */
export function mediaPart(origin: Origin, mimeType: unknown, data: unknown, name?: unknown): MediaPart {
  const type = DATA_URL.exec(asString(data) ?? "")?.[1] || (asString(mimeType) ?? "");
  const label = /^(?:image|audio|video)/.exec(type)?.[0] ?? "file";
  return { type: "media", ...origin, mimeType: type, data: asString(data) ?? "", label, name: asString(name) };
}

/** What a URL stands for: its own bytes, a public link, or else a file that only one provider can open. */
export function partAt(origin: Origin, kind: "image" | "file", url: unknown, name?: unknown): ContentPart {
  const text = asString(url) ?? "";
  if (DATA_URL.test(text)) return mediaPart(origin, "", text, name);
  if (/^https?:\/\//i.test(text)) return { type: "link", ...origin, kind, url: text, name: asString(name) };
  return { type: "other", source: origin.source, kind, isUpload: true };
}

/** The inverse of the `Error:` that opens a failed result's text, where an API has no flag that models are sure to see. */
export function readFailure(content: ContentPart[]): Pick<ResultPart, "isError" | "content"> {
  const [first, ...rest] = content;
  if (first?.type !== "text" || !/^Error:(?:\s|$)/.test(first.text)) return { isError: false, content };
  return { isError: true, content: [{ ...first, text: first.text.slice("Error: ".length) }, ...rest] };
}

/** The inverse of `textOf`: each piece of media goes back to the line that names it, or else to the end. */
export function placeMedia(text: string, media: readonly ContentPart[]): ContentPart[] {
  const texts = text.split(/(?:^|\n)\[.* \([\w.+/-]+\) attached\](?=\n|$)/);
  if (texts.length !== media.length + 1) return [textPart(text), ...media];
  return texts.flatMap((piece, at) => [textPart(at > 0 ? piece.slice(1) : piece), ...media.slice(at, at + 1)]);
}

/** Whether a result is one that Claude refuses: blank text, or an error that is empty or more than text. */
export function isRefusedResult(content: ContentPart[], isError: boolean): boolean {
  if (refuseBlanks(content)?.some(({ isRefused }) => isRefused)) return true;
  return isError && (content.length === 0 || content.some(({ type }) => type === "media" || type === "link"));
}
