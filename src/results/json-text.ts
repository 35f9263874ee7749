import { asString, isObject, type JsonObject } from "../base/json.js";
import { clip, messageOf } from "../base/text.js";
import { DATA_URL } from "./media.js";

/** How PNG, JPEG, GIF, WebP or WAV, and PDF begin in base64. Other base64, such as a cursor, may be needed for a call. */
const MEDIA_OPENING = /^(?:iVBORw0KGgo|\/9j\/|R0lGOD[dl]|UklGR|JVBERi0)[\w+/]{16}/;

/** Shorter data could be an ordinary word. */
const MIN_COPY_LENGTH = 32;

/** Copies are looked up by the end of such a run, so one pass over a text finds those of any number of media. */
const BASE64_RUN = /[\w+/-]{24}[\w+/-]*/g;
const KEY_LENGTH = 24;

/** A string as it is, and any other value as JSON. */
export function asText(value: unknown, replacer?: (this: JsonObject, key: string, value: unknown) => unknown): string {
  try {
    return typeof value === "string" ? value : (JSON.stringify(value, replacer) ?? "");
  } catch (error) {
    return `[a value that cannot be written as JSON: ${clip(messageOf(error), 100)}]`;
  }
}

/** Whether a block names its `audience`, and the model is not in it. */
export function isForUserOnly(block: unknown): boolean {
  const audience = isObject(block) && "type" in block && isObject(block.annotations) && block.annotations.audience;
  return Array.isArray(audience) && audience.length > 0 && !audience.includes("assistant");
}

/** Writes the values of one result as text, without the base64 of its media, which costs much and tells a model nothing. */
export class TextWriter {
  readonly #media = new Set<string>();
  /** The same by the last characters of their first run, with where that run ends. */
  readonly #byKey = new Map<string, { data: string; end: number }[]>();

  /** Takes note of a block's data, so that its copies are known. */
  remember(data: unknown): void {
    if (typeof data !== "string" || data.length < MIN_COPY_LENGTH || this.#media.has(data)) return;
    this.#media.add(data);
    const [run] = runsIn(data);
    if (!run) return;
    const alike = this.#byKey.get(run.key) ?? [];
    alike.push({ data, end: run.end });
    this.#byKey.set(run.key, alike);
  }

  /** Like `asText`, with a mark in place of each piece of media, and of each block that is not for the model. */
  write(value: unknown): string {
    const hide = (holder: JsonObject, key: string, inner: unknown): unknown => {
      if (isForUserOnly(inner)) return "[for the user only]";
      if (typeof inner !== "string" || !(this.#media.has(inner) || holdsMedia(holder, key, inner))) return inner;
      this.remember(inner);
      return markFor(inner);
    };
    if (typeof value === "string") return hide({}, "", value) as string;
    return asText(value, function (key, inner) {
      return hide(this, key, inner);
    });
  }

  /** Other base64 in a text stays: it may be part of a file that the model will write back. */
  withoutCopies(text: string): string {
    if (this.#media.size === 0) return text;
    let [kept, from] = ["", 0];
    for (const { key, end: at } of runsIn(text)) {
      const copy = this.#byKey.get(key)?.find(({ data, end }) => at - end >= from && text.startsWith(data, at - end));
      if (!copy) continue;
      kept += text.slice(from, at - copy.end) + markFor(copy.data);
      from = at - copy.end + copy.data.length;
    }
    return kept + text.slice(from);
  }
}

function* runsIn(text: string): Generator<{ key: string; end: number }> {
  for (const { 0: run, index } of text.matchAll(BASE64_RUN))
    yield { key: run.slice(-KEY_LENGTH), end: index + run.length };
}

function holdsMedia(holder: JsonObject, key: string, text: string): boolean {
  if (text.includes(" ")) return false;
  if (DATA_URL.test(text) || MEDIA_OPENING.test(text)) return true;
  const isBlockData = (key === "data" || key === "blob") && !(asString(holder.mimeType) ?? "text/").startsWith("text/");
  return isBlockData && text.length >= MIN_COPY_LENGTH && !/[^\w+/=\r\n-]/.test(text);
}

function markFor(data: string): string {
  return `[${data.length} characters of base64 left out]`;
}
