import type { Answer } from "../src/profile/profile.js";
import { type Content, keepMedia } from "../src/results/content.js";

/** A reply's content where an API has no flag for errors that models are sure to see, so the text says it. */
export function contentOf({ content, isError }: Answer, mimeTypes: readonly string[]): Content[] {
  const [first = "", ...rest] = keepMedia(content, mimeTypes);
  if (!isError) return [first, ...rest];
  return typeof first === "string" ? [`Error: ${first}`, ...rest] : ["Error:", first, ...rest];
}
