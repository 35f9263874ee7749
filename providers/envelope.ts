// What the envelopes of all APIs share.

import { asString, isObject, type JsonObject } from "../src/base/json.js";
import type { Answer } from "../src/profile/profile.js";
import { type Content, keepMedia } from "../src/results/content.js";

/** The objects in a list from a response. Gateways stray from the types, so nothing more is assumed. */
export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** The object at a place in a response, or an empty one. */
export function objectAt(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** A copy without these keys. */
export function without(object: JsonObject, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** The `text` of all the blocks in a list. */
export function textOfBlocks(blocks: unknown): string {
  return objectsIn(blocks)
    .map(({ text }) => asString(text) ?? "")
    .join("");
}

/** The type of a field, or with `number` of an element, where it is there. */
export type Field<Type, Key> = NonNullable<Type[Key & keyof Type]>;

/** A reply's content where an API has no flag for errors that models are sure to see, so the text says it. */
export function contentOf({ content, isError }: Answer, mimeTypes: readonly string[]): Content[] {
  const [first = "", ...rest] = keepMedia(content, mimeTypes);
  if (!isError) return [first, ...rest];
  return typeof first === "string" ? [`Error: ${first}`, ...rest] : ["Error:", first, ...rest];
}

/** The types of an API that has no tool search of its own. `Failure` is an error that `step` takes in place of a response. */
export interface PlainApi<Failure = never> {
  nativeTool: never;
  nativeReply: never;
  failure: Failure;
  given: unknown;
}
