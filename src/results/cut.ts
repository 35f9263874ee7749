import { isBlank } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import type { Content } from "./content.js";
import { cutJson } from "./cut-json.js";
import { commonCap, shareOut } from "./shares.js";

/** A cap that is not given does not apply. */
export type TextLimits = Pick<Limits, "resultCharacters" | "turnCharacters">;

/** Writes the call that reads what a cut left out. */
export type Remedy = (offset?: number) => string;

/** One turn's results, within the cap on each and the cap on all. Media stay where they are. */
export function cutResults(results: Content[][], limits: TextLimits): Content[][] {
  return planCuts(results, limits).map(({ cut }) => cut());
}

/** For each result, its `whole` text if it is too long, and the way to cut it. */
export function planCuts(
  results: Content[][],
  { resultCharacters = Infinity, turnCharacters = Infinity }: TextLimits,
): { whole?: string; cut(remedy?: Remedy): Content[] }[] {
  const textsOf = (content: Content[]): string[] => content.map((piece) => (typeof piece === "string" ? piece : ""));
  const lengths = results.map((content) => Math.min(lengthOf(textsOf(content)), resultCharacters));
  const limit = Math.min(resultCharacters, commonCap(lengths, turnCharacters));
  return results.map((content) => {
    const texts = textsOf(content);
    if (lengthOf(texts) <= limit) return { cut: () => content };
    const cut = (remedy?: Remedy): Content[] =>
      cutTexts(texts, limit, remedy)
        .map((text, index) => (typeof content[index] === "object" ? content[index] : text))
        .filter((piece) => !isBlank(piece));
    return { whole: joined(texts), cut };
  });
}

/** With a line break between each two, as most APIs get them. */
export function lengthOf(texts: readonly string[]): number {
  return Math.max(
    0,
    texts.reduce((sum, text) => sum + (text ? text.length + 1 : 0), -1),
  );
}

function joined(texts: readonly string[]): string {
  return texts.filter(Boolean).join("\n");
}

/**
 * Gives a text for each of one result's, empty where nothing is left, and after JSON one more that says what is missing.
 * Such a mark counts, so it is all that a tiny limit keeps.
 */
export function cutTexts(texts: readonly string[], limit: number, remedy?: Remedy): readonly string[] {
  if (lengthOf(texts) <= limit) return texts;
  return cutAroundJson(texts, Math.floor(limit), remedy) ?? cutMiddle(texts, Math.floor(limit), remedy);
}

function cutAroundJson(texts: readonly string[], limit: number, remedy?: Remedy): string[] | undefined {
  const opening = `[… cut from ${lengthOf(texts)} characters`;
  const closing = remedy ? `. ${remedy()} has it all, by offset, query or pointer …]` : " …]";
  const markRoom = opening.length + closing.length + Math.min(400, Math.floor(limit / 3));
  const lengths = texts.map((text) => (text ? text.length + 1 : 0));
  const shares = shareOut(lengths, limit - markRoom, false);
  const dropped = texts.slice(shares.length).filter(Boolean).length;
  const losses = dropped > 0 ? [`the last ${dropped} blocks of text are left out`] : [];
  let hasJson = false;
  const kept = texts.map((text, index) => {
    const room = (shares[index] ?? 0) - 1;
    if (room <= 0) return "";
    const json = cutJson(text, room, losses);
    hasJson ||= json !== undefined;
    return json ?? (text.length <= room ? text : joined(cutMiddle([text], room)));
  });
  let mark = opening;
  for (const [index, loss] of losses.entries()) {
    const fits = mark.length + loss.length + closing.length + "; ; and more".length <= markRoom;
    if (fits || index > 0) mark += `${index > 0 ? ";" : ":"} ${fits ? loss : "and more"}`;
    if (!fits) break;
  }
  kept.push(mark + closing);
  return hasJson && lengthOf(kept) <= limit ? kept : undefined;
}

function cutMiddle(texts: readonly string[], limit: number, remedy?: Remedy): string[] {
  const whole = joined(texts);
  const { length } = whole;
  const mark = (offset: number, missing: number): string => {
    return `\n[… ${missing} of ${length} characters left out${remedy ? `: ${remedy(offset)}` : ""} …]\n`;
  };
  const room = Math.max(0, limit - mark(length, length).length - 1);
  const characters = new Intl.Segmenter().segment(whole);
  const from = characters.containing(Math.ceil(room / 2))?.index ?? 0;
  const last = characters.containing(length - Math.floor(room / 2) - 1);
  const to = last ? last.index + last.segment.length : length;

  let next = 0;
  return texts.map((text) => {
    if (!text) return text;
    const start = next;
    next += text.length + 1;
    const [head, tail] = [text.slice(0, Math.max(0, from - start)), text.slice(Math.max(0, to - start))];
    // `join` copies, where `+` would keep the whole text alive for as long as the history.
    return [head, start <= from && from < next ? mark(from, to - from) : "", tail].join("");
  });
}
