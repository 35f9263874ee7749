import { ToolwireError } from "../src/base/errors.js";
import { asString, isBlank, isObject, type JsonObject } from "../src/base/json.js";
import type { ReplayedCall, WireCall } from "../src/profile/turn.js";

/** Throws `invalid-response` unless `condition` holds. */
export function requireResponse(condition: unknown, expected: string): asserts condition {
  if (condition) return;
  throw new ToolwireError("invalid-response", `Expected ${expected}. From a stream, pass its final response.`);
}

/** Results of the AI SDK and LangChain have these beside a `content` or an `output`, and would pass for holding no calls. */
const FRAMEWORK_KEYS = ["toolCalls", "finishReason", "tool_calls", "response_metadata"];

/** Whether a value is an object that no framework has made. */
export function isRaw(value: unknown): value is JsonObject {
  return isObject(value) && !FRAMEWORK_KEYS.some((key) => key in value);
}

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

/** The `text` of all these blocks. */
export function textIn(blocks: readonly JsonObject[]): string {
  return blocks.map(({ text }) => asString(text) ?? "").join("");
}

/** Several APIs give such blocks, and refuse them in a request. */
export function hasBlankText({ text }: JsonObject): boolean {
  return isBlank(text);
}

/** The blocks up to the last that is no reasoning. Reasoning that leads to nothing is refused in a history. */
export function withoutTrailing(blocks: JsonObject[], isReasoning: (block: JsonObject) => boolean): JsonObject[] {
  return blocks.slice(0, blocks.findLastIndex((block) => !isReasoning(block)) + 1);
}

/** How one API holds a call in a block of a response. */
export interface CallFormat {
  /** `undefined` for a block of another kind. */
  read(block: JsonObject): WireCall | undefined;
  /** The block with the id, name and arguments of `call`. */
  write(block: JsonObject, call: ReplayedCall): JsonObject;
}

/** The calls among the blocks, in order. */
export function callsIn(blocks: readonly JsonObject[], format: CallFormat): WireCall[] {
  return blocks.flatMap((block) => format.read(block) ?? []);
}

/** The inverse of `callsIn`: the blocks, with `calls` in place of their own. */
export function withCalls(
  blocks: readonly JsonObject[],
  format: CallFormat,
  calls: readonly ReplayedCall[],
): JsonObject[] {
  let index = 0;
  return blocks.map((block) => (format.read(block) ? format.write(block, calls[index++] as ReplayedCall) : block));
}

/** The type of a field, or with `number` of an element, where it is there. */
export type Field<Type, Key> = NonNullable<Type[Key & keyof Type]>;
