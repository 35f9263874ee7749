import { RE2JS } from "re2js";

/** A compiled pattern. */
interface Matcher {
  /** `undefined` where no answer can be had within the bound. Tests that are given one `spent` share that bound. */
  test(text: string, spent?: { steps?: number }): boolean | undefined;
  alwaysDecides: boolean;
}

const ESCAPE = String.raw`\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\[upP]\{[\w=]+\}|\\u\w{4}|\\x\w\w|\\c[a-zA-Z]|\\.`;
/** One escape, whole character class, count or opening of a lookahead, or else one character. */
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\.|[^\]\\])*\]|\{\d+,?\d*\}|\(\?[=!]|.`, "gsu");
const CLASS_TOKEN = new RegExp(String.raw`${ESCAPE}|\[`, "gs");

// A pattern's size is its length with every count written out. Matching takes at most that many steps a character.
const SMALL_SIZE = 300;
const MAX_SIZE = 20_000;
const MAX_STEPS = 10_000_000;
/** Compiling takes about as long as matching this many characters. */
const COMPILING = 20;
/** The highest count that RE2 takes. */
const MAX_COUNT = 1_000;

/** Of Python, Go, Java and PCRE. Outside Unicode mode it would be read as plain letters, and refuse valid text. */
const FOREIGN_SYNTAX = /\\(?![bBcdDfknrsStuvwWx])[a-zA-Z]|\\[ux]\{|\[:[a-z]+:\]|\{,\d+\}/;

// RE2's `\s` is ASCII only, and its `.` stops at a line feed alone.
const SPACES = String.raw`\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`;
const NON_SPACES = [
  String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}`,
  String.raw`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`,
].join("");
const DOT = String.raw`[^\n\r\x{2028}\x{2029}]`;
const EVERYTHING = String.raw`\x00-\x{10ffff}`;
/** RE2 knows Unicode's categories by their short names alone. */
const CATEGORIES = new Map(
  Object.entries({ Letter: "L", Uppercase_Letter: "Lu", Lowercase_Letter: "Ll", Number: "N", digit: "Nd" }),
);

function compiles(source: string, flags: string): boolean {
  try {
    return Boolean(new RegExp(source, flags));
  } catch {
    return false;
  }
}

/** Whether it compiles with the `u` flag, as JSON Schema asks. */
export function isUnicodePattern(source: string): boolean {
  return compiles(source, "u");
}

/** The pattern, respelled for Unicode mode where that is possible, or `undefined` if it is not ECMAScript. */
export function readPattern(written: string): string | undefined {
  const source = written.replace(/\p{Surrogate}/gu, (half) => JSON.stringify(half).slice(1, -1));
  if (isUnicodePattern(source)) return source;
  if (!compiles(source, "")) return undefined;
  const respelled = source.replace(TOKEN, (token) =>
    token.startsWith("[")
      ? token.replace(CLASS_TOKEN, (inner) => dropNeedlessEscape(inner, "-"))
      : dropNeedlessEscape(token),
  );
  if (isUnicodePattern(respelled)) return respelled;
  return FOREIGN_SYNTAX.test(source.replaceAll("\\\\", "")) ? undefined : source;
}

function dropNeedlessEscape(token: string, alsoNeeded = ""): string {
  const escaped = /^\\([^a-zA-Z0-9^$\\.*+?()[\]{}|/])$/.exec(token)?.[1];
  return escaped === undefined || escaped === alsoNeeded ? token : escaped;
}

/** Runs on RE2, in linear time. The native engine backtracks, so one pattern could freeze the process there. */
export function compilePattern(source: string): Matcher {
  const tokens = source.match(TOKEN) ?? [];
  const size = sizeOf(tokens);
  let run = size <= SMALL_SIZE ? compileTokens(tokens) : undefined;
  if (run) return { test: run, alwaysDecides: run !== undecided };
  const test: Matcher["test"] = (text, spent = {}) => {
    const steps = (spent.steps ?? 0) + size * (text.length + COMPILING);
    if (size > MAX_SIZE || steps > MAX_STEPS) return undefined;
    spent.steps = steps;
    run ??= compileTokens(tokens);
    return run(text);
  };
  return { test, alwaysDecides: false };
}

function undecided(): undefined {}

/** RE2 has no lookaround. But `^(?=a)(?!b)c`, its usual use, is three patterns that each start where the text does. */
function compileTokens(tokens: string[]): Matcher["test"] {
  const pieces = topLevel(tokens);
  const isLookahead = ([first]: string[] = []): boolean => first === "(?=" || first === "(?!";
  const lookaheads: string[][] = [];
  if (tokens[0] === "^" && !pieces.some(([first]) => first === "|")) {
    while (isLookahead(pieces[1])) lookaheads.push(...pieces.splice(1, 1));
  }
  try {
    const parts = [pieces.flat(), ...lookaheads.map((group) => ["^", "(", ...group.slice(1)])];
    const programs = parts.map((part) => RE2JS.compile(withLowCounts(part.map(toRe2)).join("")));
    return (text) => programs.every((program, at) => program.test(text) !== (lookaheads[at - 1]?.[0] === "(?!"));
  } catch {
    return undecided;
  }
}

/** Each outermost group's tokens together, and every other token by itself. */
function topLevel(tokens: string[]): string[][] {
  const pieces: string[][] = [];
  let depth = 0;
  for (const token of tokens) {
    if (depth === 0) pieces.push([]);
    pieces.at(-1)?.push(token);
    depth += Number(token.startsWith("(")) - Number(token === ")");
  }
  return pieces;
}

function sizeOf(tokens: string[]): number {
  const groupStarts: number[] = [];
  let [size, lastStart] = [0, 0];
  for (const token of tokens) {
    if (token.startsWith("(")) groupStarts.push(size);
    const repeats = Number(/^\{(?:\d+,)?(\d+),?\}$/.exec(token)?.[1] ?? 0);
    if (repeats > 0) size = Math.min(lastStart + (size - lastStart) * repeats, MAX_SIZE + 1);
    else lastStart = token === ")" ? (groupStarts.pop() ?? 0) : size++;
  }
  return size;
}

/** `a{1,1500}` becomes `a{1,1000}|a{1000}a{1,500}`. A group with so high a count is left for RE2 to refuse. */
function withLowCounts(tokens: string[]): string[] {
  const repeat = (atom: string, least: number, most: number): string =>
    most <= MAX_COUNT
      ? `${atom}{${least},${most}}`
      : `(?:${repeat(atom, least, MAX_COUNT)}|${atom}{${MAX_COUNT}}${repeat(atom, 1, most - MAX_COUNT)})`;
  const spelled: string[] = [];
  for (const token of tokens) {
    const [, least, most] = /^\{(\d{1,3}),(\d{4,})\}$/.exec(token) ?? [];
    if (most === undefined || spelled.at(-1) === ")") spelled.push(token);
    // With a count of its own, a `?` after it still means "lazy".
    else spelled.push(`(?:${repeat(spelled.pop() ?? "", Number(least), Number(most))}){1}`);
  }
  return spelled;
}

function toRe2(token: string): string {
  if (token === ".") return DOT;
  // RE2 reads a count with a leading zero as plain text.
  if (token.startsWith("{")) return token.replace(/\b0+\B/g, "");
  if (token === "[]") return `[^${EVERYTHING}]`;
  if (token === "[^]") return `[${EVERYTHING}]`;
  if (token.startsWith("[")) return `[${token.slice(1).replace(CLASS_TOKEN, toRe2InClass)}`;
  return token === "\\s" || token === "\\S" ? `[${toRe2InClass(token)}]` : toRe2Escape(token);
}

function toRe2InClass(token: string): string {
  if (token === "\\s") return SPACES;
  if (token === "\\S") return NON_SPACES;
  if (token === "\\b") return "\\x08";
  return token === "[" ? "\\[" : toRe2Escape(token);
}

function toRe2Escape(token: string): string {
  if (/^\\[1-9]/.test(token)) throw new SyntaxError("RE2 would read this backreference as an octal escape.");
  const [, opening, name] = /^(\\[pP]\{)(?:Script=|sc=|General_Category=|gc=)?(\w+)\}$/.exec(token) ?? [];
  if (name) return `${opening}${CATEGORIES.get(name) ?? name}}`;
  if (token.startsWith("\\u{")) return `\\x${token.slice(2)}`;
  if (token.startsWith("\\u")) return `\\x{${JSON.parse(`"${token}"`).codePointAt(0).toString(16)}}`;
  return token.startsWith("\\c") ? `\\x{${(token.charCodeAt(2) % 32).toString(16)}}` : token;
}
