import { RE2JS } from "re2js";

/** A compiled pattern. `isLinear` says that it cannot backtrack. */
export interface Matcher {
  test(text: string): boolean;
  isLinear: boolean;
}

/** One escape, one whole character class, or a dot. */
const TOKEN = /\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u\{\w+\}|\\u\w{4}|\\c[a-zA-Z]|\\.|\[(?:\\.|[^\]\\])*\]|\./gs;
const CLASS_TOKEN = /\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u\{\w+\}|\\u\w{4}|\\c[a-zA-Z]|\\.|\[/gs;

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

/** Matches in linear time wherever RE2 can run the pattern. Otherwise the native engine does, and may backtrack. */
export function compilePattern(source: string): Matcher {
  try {
    const linear = RE2JS.compile(source.replace(TOKEN, toRe2));
    return { test: (text) => linear.test(text), isLinear: true };
  } catch {
    const native = new RegExp(source, isUnicodePattern(source) ? "u" : "");
    return { test: (text) => matchesNatively(native, text), isLinear: false };
  }
}

/** The engine throws on a huge pattern, or when it runs out of room to backtrack. The text is then not known to match. */
function matchesNatively(pattern: RegExp, text: string): boolean {
  try {
    return pattern.test(text);
  } catch {
    return false;
  }
}

function toRe2(token: string): string {
  if (token === ".") return DOT;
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
  if (token.startsWith("\\u{")) return `\\x${token.slice(2)}`;
  if (token.startsWith("\\u")) return `\\x{${JSON.parse(`"${token}"`).codePointAt(0).toString(16)}}`;
  return token.startsWith("\\c") ? `\\x{${(token.charCodeAt(2) % 32).toString(16)}}` : token;
}
