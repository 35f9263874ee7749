// What JSON text says that its parsed value no longer does: where its strings end, and how its numbers are spelled.

import { MAX_DEPTH } from "./limits.js";

/** A string with its quotes, a number or a bracket. */
interface JsonToken {
  text: string;
  start: number;
}

/** The tokens of text that need not be valid JSON. A string that never ends gives none. */
export function* jsonTokens(json: string): Generator<JsonToken> {
  // One pattern for a whole string would overflow the engine's stack on a long one.
  let opened = -1;
  for (const { 0: text, index } of json.matchAll(/\\.|["[\]{}]|-?\d[\d.eE+-]*/gs)) {
    if (text === '"' && opened >= 0) {
      yield { text: json.slice(opened, index + 1), start: opened };
      opened = -1;
    } else if (text === '"') opened = index;
    else if (opened < 0) yield { text, start: index };
  }
}

/** Whether text that need not be valid JSON opens more than `depth` brackets at once. */
export function nestsDeeperThan(json: string, depth: number): boolean {
  let [open, isInString] = [0, false];
  for (let at = 0; at < json.length && open <= depth; at++) {
    const character = json[at];
    if (character === '"') isInString = !isInString;
    else if (isInString) at += Number(character === "\\");
    else if (character === "[" || character === "{") open++;
    else if (character === "]" || character === "}") open--;
  }
  return open > depth;
}

/** Whether long text is past any limit on depth. Parsing megabytes of `[` would take seconds to find that out. */
export function isFarTooDeep(json: string): boolean {
  return json.length > 10_000 && nestsDeeperThan(json, MAX_DEPTH);
}

/** The value, or `undefined` for text that is not JSON. */
export function parseOrUndefined(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Fifteen digits always survive, unless the exponent is out of range. */
const MAY_BE_ROUNDED = /[\d.]{16}|\d[eE][+-]?\d{3}/;

/** The first number in JSON text that loses a digit when it is parsed, as the text spells it. */
export function firstRoundedNumber(json: string): string | undefined {
  if (!MAY_BE_ROUNDED.test(json)) return undefined;
  for (const { text } of jsonTokens(json)) {
    if (/^-?\d/.test(text) && digitsOf(text) !== digitsOf(String(Number(text)))) return text;
  }
  return undefined;
}

function digitsOf(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/[eE].*|\./g, ""))?.[0] ?? (number.includes("Inf") ? number : "");
}
