// JSON as text, where a parsed value would lose the digits of a long number. The scanner takes any depth.

import { getOwn, isContainer, isObject, type JsonObject } from "../../src/base/json.js";
import { firstRoundedNumber } from "../../src/base/json-text.js";

/** Where a value stands in a text. */
export interface Span {
  start: number;
  end: number;
}

/** Visits the tokens of a text, without its spacing and comments. `first` is a token's first character. */
function eachToken(json: string, visit: (first: string, start: number, end: number) => void): void {
  // Not jsonc-parser's scanner, which builds each string's value: for a long one, at twenty times the cost of parsing.
  const pattern = /\/\/[^\r\n]*|\/\*.*?\*\/|[^\s[\]{}:,"/]+|\S/gs;
  for (let match = pattern.exec(json); match; match = pattern.exec(json)) {
    const first = json.charAt(match.index);
    if (first === '"') pattern.lastIndex = endOfString(json, match.index);
    if (first !== "/") visit(first, match.index, pattern.lastIndex);
  }
}

function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end >= 0; end = json.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (json[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end + 1;
  }
  return json.length;
}

/** The place of each element or property of a valid array or object, by index or key. */
export function spansOf(json: string): Map<string, Span> {
  const spans = new Map<string, Span>();
  let depth = 0;
  let key: string | undefined;
  let span: Span | undefined;
  eachToken(json, (first, start, end) => {
    if (depth === 1 && ":,]}".includes(first)) {
      if (span && first === ":") key = JSON.parse(json.slice(span.start, span.end));
      else if (span) spans.set(key ?? String(spans.size), span);
      span = undefined;
    } else if (depth > 0) span = { start: span?.start ?? start, end };
    if ("[{".includes(first)) depth++;
    if ("]}".includes(first)) depth--;
  });
  return spans;
}

/** The text of each element or property of a valid array or object, by index or key. */
export function partsOf(json: string): Map<string, string> {
  const parts = new Map<string, string>();
  for (const [key, { start, end }] of spansOf(json)) parts.set(key, json.slice(start, end));
  return parts;
}

/** Plain JSON on one line, with no comment or trailing comma, and each value in its own spelling. */
export function compact(json: string): string {
  const tokens: string[] = [];
  eachToken(json, (first, start, end) => {
    if ("]}".includes(first) && tokens.at(-1) === ",") tokens.pop();
    tokens.push(json.slice(start, end));
  });
  return tokens.join("");
}

/** Enumerable, so that a copy made by spreading has it too. */
const SOURCE = Symbol("source");
type Marked = { [SOURCE]?: { parsed: unknown; json: string } };

/**
 * Marks a parsed value and its children with their texts, so that `respell` finds them wherever they are moved to.
 * Further down, only what holds a long number is marked, as far as the schema of a tool in a list.
 */
export function keepSpelling(parsed: unknown, json: string, depth = 0): void {
  if (!isContainer(parsed)) return;
  (parsed as Marked)[SOURCE] = { parsed, json };
  if (depth > 3 || (depth > 0 && firstRoundedNumber(json) === undefined)) return;
  for (const [key, part] of partsOf(json)) keepSpelling(getOwn(parsed as JsonObject, key), part, depth + 1);
}

/** The JSON text of `value`. What it still shares with `parsed` is copied from `json`, so no number there is rounded. */
export function respell(value: unknown, original?: unknown, text?: string): string {
  const { parsed, json } = (isContainer(value) && (value as Marked)[SOURCE]) || { parsed: original, json: text };
  if (json !== undefined && value === parsed) return json;
  if (!isContainer(value)) return JSON.stringify(value ?? null);
  const parts = json !== undefined && isContainer(parsed) ? partsOf(json) : undefined;
  const spell = (child: unknown, key: string): string =>
    respell(child, parts && getOwn(parsed as JsonObject, key), parts?.get(key));
  if (!isObject(value)) return `[${value.map((child, index) => spell(child, String(index)))}]`;
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  return `{${entries.map(([key, child]) => `${JSON.stringify(key)}:${spell(child, key)}`)}}`;
}
