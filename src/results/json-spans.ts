// JSON is cut and read as text, since parsing it would round big integers, respell numbers and reorder keys.

import { parseOrUndefined } from "../base/json-text.js";

/** A stretch of a text. */
export interface Span {
  start: number;
  end: number;
}

/** A value in an array or an object. `label` is an object's key as it is spelled, with its colon. */
export interface Member extends Span {
  label: string;
}

/** Nothing deeper is looked into, so that no stack overflows. */
export const MAX_DEPTH = 128;

/** How many stretches of one text are tried as JSON. A log may have a million lines in brackets. */
const MAX_DOCUMENTS = 8;

const LINE_OPENING = /^\ufeff?[ \t]*["[{]/gm;

/** Finds JSON values in a text, by where they stand. */
export class JsonSpans {
  /** Where large values end, so that going down into one does not scan it again at each level. */
  readonly #ends = new Map<number, number>();

  constructor(readonly text: string) {}

  /** The valid arrays, objects and strings that have their lines to themselves, the longest first. */
  *documents(): Generator<Span> {
    const found: Span[] = [];
    for (let start = this.#find(LINE_OPENING, 0); start < this.text.length; ) {
      const end = this.#endOf(start);
      if (/^[\r\n]?$/.test(this.text.charAt(this.#find(/[^ \t]/g, end)))) found.push({ start, end });
      start = this.#find(LINE_OPENING, end);
    }
    for (const span of found.sort((a, b) => b.end - b.start - (a.end - a.start)).slice(0, MAX_DOCUMENTS)) {
      if (parseOrUndefined(this.text.slice(span.start, span.end)) !== undefined) yield span;
    }
  }

  /** What a valid array or object holds. Any other value holds nothing. */
  *members({ start, end }: Span): Generator<Member> {
    const opening = this.text[start];
    if (opening !== "[" && opening !== "{") return;
    for (let at = this.#find(/\S/g, start + 1); at < end - 1; ) {
      const label = opening === "{" ? `${this.text.slice(at, this.#endOf(at))}:` : "";
      if (label) at = this.#find(/[^\s:]/g, at + label.length);
      const member = { label, start: at, end: this.#endOf(at) };
      yield member;
      at = this.#find(/[^\s,]/g, member.end);
    }
  }

  /** Where the next match has its last character, or else the text's end. */
  #find(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex - 1 : this.text.length;
  }

  #endOf(start: number): number {
    const { text } = this;
    if (!'"[{'.includes(text.charAt(start))) return this.#find(/[\s,\]}]/g, start);
    const known = this.#ends.get(start);
    if (known) return known;
    const opened: number[] = [];
    let depth = 0;
    let at = start;
    do {
      const character = text[at++];
      if (character === '"') {
        while (at < text.length && text[at] !== '"' && text[at] !== "\n") at += text[at] === "\\" ? 2 : 1;
        at++;
      } else if (character === "[" || character === "{") opened[Math.min(depth++, MAX_DEPTH)] = at - 1;
      else if (character === "]" || character === "}") {
        const from = opened[--depth] ?? at;
        if (depth < MAX_DEPTH && at - from > 1000) this.#ends.set(from, at);
      }
    } while (depth > 0 && at < text.length);
    return at;
  }
}

/** The key of a member in a JSON Pointer. */
export function keyOf({ label }: Member, index: number): string {
  return label ? JSON.parse(label.slice(0, -1)) : String(index);
}
