import { requireKnownKeys, requireOption, ToolwireError } from "../src/base/errors.js";
import { isObject, type JsonObject } from "../src/base/json.js";
import { quote } from "../src/base/text.js";
import type { WireCall } from "../src/profile/profile.js";

/** Throws `invalid-option` for an unknown option of a profile, or a `strict` that is no boolean. */
export function requireOptions(options: { strict?: unknown }, known: string[], profile: string): void {
  requireKnownKeys(options, known, `${profile}'s options`);
  requireOption(options.strict === undefined || typeof options.strict === "boolean", "strict must be true or false.");
}

/** Throws `invalid-response` unless `condition` holds. */
export function requireResponse(condition: unknown, expected: string): asserts condition {
  if (condition) return;
  throw new ToolwireError("invalid-response", `Expected ${expected}. From a stream, pass its final response.`);
}

/** The objects in a list from a response. Gateways stray from the types, so nothing more is assumed. */
export function objectsIn(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** Calls before the last were finished when the model moved on. The last may parse and still lack its end. */
export function cutOff(calls: WireCall[], reason: string): WireCall[] {
  const halted = `the response was cut off (${quote(reason)})`;
  return calls.map((call, index) => (index === calls.length - 1 ? { ...call, halted } : call));
}

/** None of them may run. */
export function failed(calls: WireCall[], reason: string): WireCall[] {
  return calls.map((call) => ({ ...call, halted: `the response did not succeed (${quote(reason)})` }));
}
