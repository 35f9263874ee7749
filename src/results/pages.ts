// The three ways to read a stored text. Each gives `limit` characters at most, and says where to go on.

import { isBlank, pointerKeys } from "../base/json.js";
import { clip } from "../base/text.js";
import { JsonSpans, keyOf, MAX_DEPTH, type Span } from "./json-spans.js";

/** A longer line, such as all of a compact JSON text, is searched and shown in excerpts that overlap. */
const LONG_LINE = 2000;
const EXCERPT = { length: 600, step: 400 };

/** The text from `offset` on. */
export function pageOf(text: string, offset: number, limit: number): string {
  if (offset === 0 && text.length <= limit && !isBlank(text)) return text;
  const footer = (start: number, end: number, isLast: boolean): string =>
    `\n[characters ${start} to ${end} of ${text.length}; ${isLast ? "the end" : `next offset: ${end}`}]`;
  const room = limit - footer(text.length, text.length, false).length;
  const start = characterStart(text, offset);
  // Under a tiny limit the text matters more than the footer.
  const end = Math.min(text.length, characterStart(text, start + Math.max(2, room >= 2 ? room : limit)));
  return [text.slice(start, end), room >= 2 ? footer(start, end, end === text.length) : ""].join("");
}

function characterStart(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}

/** The lines from `offset` on that hold every word of the query, in any case, each after its own offset. */
export function linesWith(text: string, query: string, offset: number, limit: number): string {
  const footer = (next: number): string => `[more lines match; next offset: ${next}]`;
  const lines: string[] = [];
  let room = limit - footer(text.length).length - 1;
  const searched = folded(text);
  // Python writes JSON with an escape for each character outside ASCII.
  const words = [...new Set(query.trim().split(/\s+/))].map((word) =>
    searched.includes(folded(word)) ? folded(word) : folded(escaped(word)),
  );
  for (const { start, end } of matches(searched, words, offset)) {
    const from = characterStart(text, start);
    const line = `${from}: ${text.slice(from, characterStart(text, end))}`;
    if (line.length > room && lines.length > 0) return clip([...lines, footer(start)].join("\n"), limit);
    lines.push(clip(line, Math.max(room, 12)));
    room -= line.length + 1;
  }
  return clip(lines.join("\n") || "No line holds every word of the query.", limit);
}

/** In lower case, with each character in its place: "İ" alone would become two. */
function folded(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
}

function escaped(word: string): string {
  return word.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function* matches(text: string, words: string[], offset: number): Generator<Span> {
  const holdsAll = (part: string): boolean => words.every((word) => part.includes(word));
  const longest = words.reduce((a, b) => (b.length > a.length ? b : a));
  for (let end = offset, at = text.indexOf(longest, end); at >= 0; at = text.indexOf(longest, end)) {
    const start = Math.max(offset, text.lastIndexOf("\n", at) + 1);
    end = text.indexOf("\n", at);
    if (end < 0) end = text.length;
    const line = text.slice(start, end);
    if (!holdsAll(line)) continue;
    if (line.length <= LONG_LINE) yield { start, end };
    else
      for (const from of excerpts(line))
        yield { start: start + from, end: Math.min(end, start + from + EXCERPT.length) };
  }

  /** Those that hold every word or, where the words stand far apart, one for each word. */
  function excerpts(line: string): number[] {
    const starts = Array.from({ length: Math.ceil(line.length / EXCERPT.step) }, (_, index) => index * EXCERPT.step);
    const found = starts.filter((from) => holdsAll(line.slice(from, from + EXCERPT.length)));
    const firsts = (): number[] => words.map((word) => starts[Math.floor(line.indexOf(word) / EXCERPT.step)] ?? 0);
    return found.length > 0 ? found : [...new Set(firsts())].sort((a, b) => a - b);
  }
}

/** What a JSON Pointer leads to, as it is spelled. A string comes as plain text, so that its lines can be searched. */
export function partAt(text: string, pointer: string): string | undefined {
  const keys = pointerKeys(pointer);
  if (!pointer.startsWith("/") || keys.length > MAX_DEPTH) return undefined;
  const json = new JsonSpans(text);
  const child = (parent: Span | undefined, key: string): Span | undefined => {
    let found: Span | undefined;
    let index = 0;
    // Of two like keys the last counts, as in `JSON.parse`.
    for (const member of parent ? json.members(parent) : []) if (keyOf(member, index++) === key) found = member;
    return found;
  };
  for (const document of json.documents()) {
    const span = keys.reduce(child, document);
    const part = span && text.slice(span.start, span.end);
    if (part) return part.startsWith('"') ? JSON.parse(part) : part;
  }
  return undefined;
}
