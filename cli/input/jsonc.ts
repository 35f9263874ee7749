import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

/** What shows, in its first lines, that a text is not meant as JSON. */
const OTHER_FORMATS: [sign: RegExp, what: string][] = [
  [/\0/, "a binary file, or UTF-16 with no byte-order mark"],
  [/^data: ?[[{]|^event: ?[\w.]+$/m, "an event stream"],
  [/^\s*HTTP\/\d/, "an HTTP response with its headers"],
  [/^\[?\d{4}-\d\d-\d\d[T ]\d\d:/, "a text log with a time on each line"],
  [/^\s*</, "HTML or XML"],
  [/^\s*```/, "Markdown"],
  [/^[\w-]+ = /m, "TOML"],
  [/^(?:#.*\r?\n|\s)*(?:---|(?:- +)?[\w"'*/.-]+:(?:\s|$))/, "YAML"],
  [/^"?\w+"?(?:[,;\t]"?\w+"?)+\r?\n/, "CSV"],
  [/^[\s[]*\{\s*'/, "Python or JavaScript, with single quotes"],
];

const CAUSES: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: "keys and strings need double quotes, and other words must be true, false or null",
  InvalidNumberFormat: "the number is malformed",
  PropertyNameExpected: "a key is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing",
  CloseBraceExpected: 'a "}" is missing',
  CloseBracketExpected: 'a "]" is missing',
  EndOfFileExpected: "more follows the first value. If there are several, as in JSON Lines, jq -s joins them",
  InvalidCommentToken: "the comment is malformed",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a string is not closed",
  UnexpectedEndOfNumber: "a number is cut short",
  InvalidUnicode: "\\u needs four hex digits, and a backslash in a path is written \\\\",
  InvalidEscapeCharacter: "a backslash in a string is written \\\\",
  InvalidCharacter: "a string holds a raw tab or other control character",
  "<unknown ParseErrorCode>": "it cannot be parsed",
};

/** JSON that may have comments and trailing commas. A throw gives the line and the cause, and never quotes the text. */
export function parseJson(text: string): unknown {
  try {
    // It takes any depth, where the tolerant parser recurses.
    return JSON.parse(text);
  } catch {
    // The clone has ordinary prototypes, and keeps a key named `__proto__`, which the library's `parse` loses.
    return structuredClone(getNodeValue(parseJsonTree(text)));
  }
}

/** As `parseJson`, with each value's place in the text. */
export function parseJsonTree(text: string): Node {
  if (text.trim() === "") throw new Error("it is empty.");
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return tree as Node;
  requireNoOtherFormat(text);
  const where = text.includes("\n") ? `on line ${lineAt(text, first.offset)}` : `at character ${first.offset + 1}`;
  throw new Error(`it is not valid JSON ${where}: ${CAUSES[printParseErrorCode(first.error)]}.`);
}

/** Throws, naming the format, if the first lines show another one. */
export function requireNoOtherFormat(text: string): void {
  const [, what] = OTHER_FORMATS.find(([sign]) => sign.test(text.slice(0, 500))) ?? [];
  if (what) throw new Error(`it looks like ${what}, and only JSON is read.`);
}

/** The line of an offset in the text, counted from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}
