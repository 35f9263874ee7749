// JSON as text, where a parsed value would lose the digits of a long number. The scanner takes any depth.

import { createScanner } from "jsonc-parser";
import { getOwn, isContainer, isObject } from "../../src/base/json.js";

/** Where a value stands in a text. */
export interface Span {
  start: number;
  end: number;
}

/** Visits the tokens of a text, without its spacing and comments. `first` is a token's first character. */
function eachToken(json: string, visit: (first: string, start: number, end: number) => void): void {
  const scanner = createScanner(json, true);
  for (scanner.scan(); scanner.getTokenOffset() < json.length; scanner.scan()) {
    const start = scanner.getTokenOffset();
    visit(json.charAt(start), start, scanner.getPosition());
  }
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

/** The JSON text of `value`. What it still shares with `parsed` is copied from `json`, so no number there is rounded. */
export function respell(value: unknown, parsed: unknown, json: string | undefined): string {
  if (json !== undefined && value === parsed) return json;
  if (json === undefined || !isContainer(value) || !isContainer(parsed)) return JSON.stringify(value);
  const parts = partsOf(json);
  const earlier = parsed as Record<string, unknown>;
  const spell = (child: unknown, key: string): string => respell(child, getOwn(earlier, key), parts.get(key));
  if (!isObject(value)) return `[${value.map((child, index) => spell(child, String(index)))}]`;
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  return `{${entries.map(([key, child]) => `${JSON.stringify(key)}:${spell(child, key)}`)}}`;
}
