// Slips in the argument text as a whole.
//   {}{"a":1}  →  {"a":1};   "{\"a\":1}"  →  {"a":1};   a raw line break in a string  →  \n

import { canonicalJson, isBlank, isEmpty, isObject, type JsonObject } from "../../base/json.js";
import { isFarTooDeep, jsonTokens, parseOrUndefined } from "../../base/json-text.js";

/** The one object that text which is not plainly an object can be read as, or `undefined`. */
export function mendArgumentText(text: string): JsonObject | undefined {
  const value = parseLeniently(text);
  const object = typeof value === "string" ? parseLeniently(value) : value;
  return isObject(object) ? object : undefined;
}

function parseLeniently(text: string): unknown {
  if (!/^\s*["{]/.test(text) || isFarTooDeep(text)) return undefined;
  const escaped = /[\n\r\t]/.test(text) ? escapeRawSpacing(text) : text;
  const end = /\}\s*\{/.test(escaped) ? endOfFirstValue(escaped) : escaped.length;
  if (isBlank(escaped.slice(end))) return parseOrUndefined(escaped);
  // A gateway may stream the empty input that opens a call, or the whole input twice.
  const [first, second] = [escaped.slice(0, end), escaped.slice(end)].map(parseOrUndefined);
  return isObject(first) && isObject(second) && (isEmpty(first) || areSame(first, second)) ? second : undefined;
}

function escapeRawSpacing(json: string): string {
  let [escaped, done] = ["", 0];
  for (const { text, start } of jsonTokens(json)) {
    if (!/[\n\r\t]/.test(text)) continue;
    // After a backslash, a line break may be meant to continue the line, so that is left broken.
    const spelled = text.replace(/\\.|[\n\r\t]/gs, (match) =>
      match.length > 1 ? match : JSON.stringify(match).slice(1, -1),
    );
    escaped += json.slice(done, start) + spelled;
    done = start + text.length;
  }
  return escaped + json.slice(done);
}

function endOfFirstValue(json: string): number {
  let depth = 0;
  for (const { text, start } of jsonTokens(json)) {
    if (text === "{") depth++;
    else if (text === "}" && --depth === 0) return start + 1;
  }
  return json.length;
}

function areSame(first: JsonObject, second: JsonObject): boolean {
  try {
    return canonicalJson(first) === canonicalJson(second);
  } catch {
    return false; // No limit has been applied yet, and it is too deep for the stack.
  }
}
