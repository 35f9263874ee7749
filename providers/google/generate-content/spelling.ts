// The API is JSON over protocol buffers, so its clients spell one message in several ways.

import { asString, type JsonObject } from "../../../src/base/json.js";

/** The API takes both spellings, and its Python SDK stores a history in snake case, with null for what is not set. */
export function inCamelCase(object: JsonObject): JsonObject {
  const entries = Object.entries(object).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(
    entries.map(([key, value]) => [key.replace(/_(.)/g, (_, next) => next.toUpperCase()), value]),
  );
}

/** Older SDKs ask for numbers in place of names. Past these, Vertex and the Gemini API count differently. */
const FINISH_REASONS = ["", "STOP", "MAX_TOKENS", "SAFETY", "RECITATION"];

/** The name of a finish reason, if one is set. */
export function finishReasonOf(given: unknown): string | undefined {
  const name = typeof given === "number" ? (FINISH_REASONS[given] ?? "OTHER") : given;
  return name === "FINISH_REASON_UNSPECIFIED" ? undefined : asString(name);
}
