// What a history costs. Providers count in their own ways, so this is an estimate.

import { requireOption } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import { type MediaPart, type Part, partsOf } from "../messages/message.js";
import type { Media } from "../results/content.js";
import { measureMedia } from "../results/media.js";

/** What Claude charges for an image at its largest, and about what a page of a PDF costs. */
const PAGE_TOKENS = 1_600;
/** For a file whose pages are not known. */
const BASE64_PER_TOKEN = 100;

/** Four characters of ASCII make a token, and any other is one by itself. */
export function estimateTokens(text: string): number {
  const others = text.length - text.replace(/[^\0-\x7f]+/g, "").length;
  return (text.length - others) / 4 + others;
}

/** The images and files of some parts, with those in their results. */
export function mediaIn(parts: readonly Part[]): MediaPart[] {
  return parts.flatMap((part) =>
    part.type === "result" ? mediaIn(part.content) : part.type === "media" ? [part] : [],
  );
}

/** A model sees an image as pixels, so its bytes do not count as text. */
export function mediaTokens({ mimeType, pages, data }: Media): number {
  if (mimeType.startsWith("image/")) return PAGE_TOKENS;
  return pages ? pages * PAGE_TOKENS : Math.max(PAGE_TOKENS, data.length / BASE64_PER_TOKEN);
}

/** The tokens of an entry or of a block, which holds these parts. */
export function tokensOf(source: unknown, parts: readonly Part[], count: (text: string) => number): number {
  const others = partsOf(parts, "other");
  const media = [...mediaIn(parts), ...others.flatMap(({ media }) => (media ? measureMedia(media) : []))];
  const bytes = new Set<unknown>(media.map(({ data }) => data));
  function withoutBytes(this: JsonObject, key: string, value: unknown): unknown {
    if (key === "bytes" || bytes.has(value)) return "";
    // Other binary, such as redacted reasoning, counts as the base64 that is sent. A Buffer's `value` is a list already.
    const given = this[key];
    return given instanceof Uint8Array ? "AAAA".repeat(given.length / 3) : value;
  }
  const tokens = count(JSON.stringify(source, media.length + others.length > 0 ? withoutBytes : undefined) ?? "");
  requireOption(typeof tokens === "number" && tokens >= 0, "countTokens must give a number at once, 0 or more.");
  return media.reduce((sum, part) => sum + mediaTokens(part), tokens);
}
