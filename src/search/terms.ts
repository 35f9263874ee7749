import { stemmer } from "stemmer";
import { STOP_WORDS } from "./stop-words.js";

/** A text has said what it is about long before this. Reading no further keeps a huge one cheap. */
export const MAX_TEXT_LENGTH = 10_000;

/** Chinese and Japanese put no spaces between words, and Korean joins particles to them. */
const UNSPACED_RUN = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー]+)/u;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu;
/** In order: the plural of an acronym (`URLs`), an acronym (`HTTP` in `HTTPServer`), a plain word, a number. */
const WORD_PART = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\p{N}]+|\p{N}+/gu;
/** The stemmer knows only English, and its patterns backtrack on anything much longer than a real word. */
const ENGLISH_WORD = /^[a-z]{1,40}$/;

/** The terms that a text is searched by, repeats included. Tools and queries are read the same way. */
export function termsOf(text: string): string[] {
  return text
    .slice(0, MAX_TEXT_LENGTH)
    .normalize("NFKC")
    .split(UNSPACED_RUN)
    .flatMap((run, position) => (position % 2 === 0 ? stems(run) : charactersAndPairs(run)));
}

/**
 * A term's first four letters. They join what stemming leaves apart: `repo` and `repository`, `finance` and
 * `financial`. A prefix search would work in one direction only, and would count a tool once for each of its words
 * that fits.
 */
export const openingOf = (term: string): string => term.slice(0, 4);

/** A name as a person would write it in a sentence: `list open issues` for `list_OpenIssues`. */
export const spacedOut = (name: string): string => (name.match(WORD) ?? []).flatMap(partsOf).join(" ").toLowerCase();

function stems(text: string): string[] {
  return (text.match(WORD) ?? [])
    .flatMap(wholeAndParts)
    .map((part) => part.toLowerCase())
    .filter((part) => !STOP_WORDS.has(part))
    .map(stemOf);
}

/** The stemmer takes `news` for the plural of `new`, which nearly every tool that creates something says. */
function stemOf(word: string): string {
  return ENGLISH_WORD.test(word) && word !== "news" ? stemmer(word) : word;
}

const partsOf = (word: string): string[] => word.match(WORD_PART) ?? [];

/** The whole is kept beside its parts, so that `github` finds `GitHub`. */
function wholeAndParts(whole: string): string[] {
  const parts = partsOf(whole);
  return parts.length > 1 ? [whole, ...parts] : [whole];
}

/** Overlapping pairs stand in for words. `Intl.Segmenter` would find real ones, but not the same on every runtime. */
function charactersAndPairs(run: string): string[] {
  const characters = [...run];
  return [...characters, ...characters.slice(1).map((character, position) => characters[position] + character)];
}
