import { isContainer, type JsonObject } from "../base/json.js";
import { wellFormed } from "../base/text.js";

/** Deeper than any arguments that are kept, and shallow enough for `JSON.stringify`. */
const MAX_DEPTH = 512;

/**
 * The value without what fails any request: half a surrogate pair, and nesting that cannot be serialized. Where it has
 * neither, this gives the very value.
 */
export function sendable(value: unknown, depth = 0): unknown {
  if (typeof value === "string") return value.isWellFormed() ? value : wellFormed(value);
  if (!isContainer(value) || ArrayBuffer.isView(value)) return value;
  if (depth > MAX_DEPTH) return null;
  let entries: [string, unknown][] | undefined;
  for (const [at, key] of Object.keys(value).entries()) {
    const given = (value as JsonObject)[key];
    const member = sendable(given, depth + 1);
    if (Object.is(member, given) && key.isWellFormed()) continue;
    entries ??= Object.entries(value);
    entries[at] = [wellFormed(key), member];
  }
  if (!entries) return value;
  return Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(entries);
}
