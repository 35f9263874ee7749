import { childPointer, isBlank, isContainer, isObject, type JsonObject, setOwn } from "../base/json.js";
import { isFarTooDeep } from "../base/json-text.js";
import type { Limits } from "../base/limits.js";
import { clip, messageOf } from "../base/text.js";
import { FORM_ERASURES } from "./padding.js";
import { type CallError, callError, describeValue } from "./refusal.js";
import { mendArgumentText } from "./repairs/text.js";

/** A copy of the arguments that is within the limits, or why there is none. */
type ParsedArguments =
  | {
      ok: true;
      value: JsonObject;
      /** It holds no placeholder, huge number or tag, and only ordinary keys. */
      isOrdinary: boolean;
      /** The text had a slip. */
      isMended?: true;
    }
  | { ok: false; error: CallError };

interface ParseOptions {
  /** Mends slips in the text. */
  mends?: boolean;
  isOrdinaryKey?: ((key: string) => boolean) | undefined;
  /** The size has not been checked on any text. */
  measuresSize?: boolean;
}

/** A survey counts a number as one byte, and with its comma it may take this many. An escaped character takes six. */
const MAX_UNDERCOUNT = 25;

/** Turns what a model sent, an object or JSON text, into arguments that are within the limits and share nothing with it. */
export function parseArguments(sent: unknown, limits: Limits, options: ParseOptions = {}): ParsedArguments {
  if (typeof sent !== "string") {
    const parsed = inspect(sent ?? {}, limits, { isOrdinaryKey: options.isOrdinaryKey, measuresSize: true });
    if (parsed.ok) parsed.value = copy(parsed.value) as JsonObject;
    return parsed;
  }
  if (isLarger(sent, limits.argumentBytes)) return { ok: false, error: tooMany(limits) };
  if (isFarTooDeep(sent)) return { ok: false, error: tooDeep(limits) };
  let value: unknown;
  let fault: unknown;
  try {
    value = JSON.parse(sent) ?? {};
  } catch (error) {
    if (isBlank(sent)) value = {};
    else fault = error;
  }
  const mended = options.mends && !isObject(value) ? mendArgumentText(sent) : undefined;
  if (fault && !mended) {
    const message = `The arguments are not valid JSON (${clip(messageOf(fault), 160)}). Send the whole call again.`;
    return { ok: false, error: callError("invalid-json", message) };
  }
  const parsed = inspect(mended ?? value, limits, options);
  return mended && parsed.ok ? { ...parsed, isMended: true } : parsed;
}

interface Survey {
  /** How many more bytes may follow. They are undercounted, but this stops an endless walk over shared parts. */
  room: number;
  isOrdinary: boolean;
  isOrdinaryKey: ParseOptions["isOrdinaryKey"];
  emptyLists: number;
  error?: CallError;
}

/** Checks that a value is a JSON object within the limits, and in the same walk, whether it is ordinary. */
export function inspect(
  value: unknown,
  limits: Limits,
  { isOrdinaryKey, measuresSize }: ParseOptions = {},
): ParsedArguments {
  if (!isContainer(value) || Array.isArray(value)) {
    const message = `The arguments must be one JSON object, not ${describeValue(value)}.`;
    return { ok: false, error: callError("invalid-arguments", message) };
  }
  const survey: Survey = {
    room: measuresSize ? limits.argumentBytes : Infinity,
    isOrdinary: true,
    isOrdinaryKey,
    emptyLists: 0,
  };
  const path = visit(value, 1, survey, limits);
  if (survey.error) return { ok: false, error: survey.error };
  if (path !== undefined) {
    const message = `The value at ${clip(path, 200)} is not something that JSON can hold.`;
    return { ok: false, error: { code: "invalid-arguments", message, issues: [{ path, message: "is not JSON" }] } };
  }
  const mayBeLarger = measuresSize && (limits.argumentBytes - survey.room) * MAX_UNDERCOUNT > limits.argumentBytes;
  if (mayBeLarger && isLarger(JSON.stringify(value), limits.argumentBytes))
    return { ok: false, error: tooMany(limits) };
  return { ok: true, value, isOrdinary: survey.isOrdinary };
}

/** Whether a value that a repair made has at most `room` levels. */
export function fitsDepth(value: unknown, room: number, limits: Limits): boolean {
  return inspect({ value }, { ...limits, argumentDepth: room + 1 }).ok;
}

/** Gives the pointer of the value at which it stopped, or `undefined` if all is well. */
function visit(value: unknown, depth: number, survey: Survey, limits: Limits): string | undefined {
  if (typeof value === "string") {
    survey.room -= value.length + 2;
    survey.isOrdinary &&= !value.includes("<") && !isBlank(value);
  } else if (typeof value === "number") {
    survey.room -= 1;
    if (!(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) survey.isOrdinary = false;
  } else if (!isContainer(value)) {
    survey.room -= 4;
    if (value === null || value === undefined) survey.isOrdinary = false;
    else if (typeof value !== "boolean") return "";
  } else if (depth > limits.argumentDepth) {
    survey.error = tooDeep(limits);
    return "";
  } else if (Array.isArray(value)) {
    survey.room -= 2;
    // So many may be a padded write, though each is valid.
    if (value.length === 0 && ++survey.emptyLists >= FORM_ERASURES) survey.isOrdinary = false;
    for (let index = 0; index < value.length; index++) {
      const stop = visit(value[index], depth + 1, survey, limits);
      if (stop !== undefined) return childPointer("", index) + stop;
    }
  } else {
    survey.room -= 2;
    if (typeof value.toJSON === "function") return "";
    for (const key in value) {
      survey.room -= key.length + 3;
      survey.isOrdinary &&= survey.isOrdinaryKey?.(key) === true;
      const stop = visit(value[key], depth + 1, survey, limits);
      if (stop !== undefined) return childPointer("", key) + stop;
    }
  }
  if (survey.room >= 0) return undefined;
  survey.error = tooMany(limits);
  return "";
}

/** The caller's object stays in the conversation's history, so nothing downstream may reach it. */
function copy(value: unknown): unknown {
  if (!isContainer(value)) return value ?? null;
  if (Array.isArray(value)) return Array.from(value, copy);
  const copied: JsonObject = {};
  for (const key of Object.keys(value)) if (value[key] !== undefined) setOwn(copied, key, copy(value[key]));
  return copied;
}

function isLarger(text: string, bytes: number): boolean {
  return text.length * 3 > bytes && (text.length > bytes || new TextEncoder().encode(text).length > bytes);
}

function tooDeep({ argumentDepth }: Limits): CallError {
  return callError("too-large", `The arguments are nested more than ${argumentDepth} levels deep.`);
}

function tooMany({ argumentBytes }: Limits): CallError {
  return callError("too-large", `The arguments are larger than ${argumentBytes} bytes. Send less in one call.`);
}
