// What can be made of a server's output where a line is not one JSON-RPC message.

import { isObject } from "../../src/base/json.js";
import { parseOrUndefined } from "../../src/base/json-text.js";

/** Outside a string, JSON has a comma between two objects. Inside one, the quote would be escaped. */
const BETWEEN_OBJECTS = /(?<=\})\s*(?=\{\s*"\w)/;
const MESSAGE_START = /\{\s*["'](?:jsonrpc|id|result|error)["']\s*:/;
/** The first of these keys tells an answer from a request that a server has copied to its log. */
const KIND = /["'](method|result|error)["']\s*:/;
const ID = String.raw`["']id["']\s*:\s*["']?([^\s"',}]+)["']?`;
const VERSION = String.raw`["']jsonrpc["']\s*:\s*["']2\.0["']`;
/** The id of a message that cannot be parsed, where it stands before or after all that is nested. */
const ID_AT_AN_END = new RegExp(String.raw`^\{\s*(?:${VERSION}\s*,\s*)?${ID}|${ID}\s*(?:,\s*${VERSION}\s*)?\}\s*$`);

/** An answer's id, and its JSON unless that is broken. */
interface Answer {
  id: string;
  json?: string;
}

/** The parts of a line on which objects follow each other, as when two threads write at once. */
export function splitObjects(line: string): string[] {
  return line.split(BETWEEN_OBJECTS);
}

/** An answer may stand among prints that had no line break, or be no JSON, as when it holds `NaN`. */
export function answerIn(text: string): Answer | undefined {
  const rest = text.slice(Math.max(0, text.search(MESSAGE_START)));
  const json = rest.slice(0, rest.lastIndexOf("}") + 1);
  const value = parseOrUndefined(json);
  if (isObject(value)) return "jsonrpc" in value && !value.method ? { id: String(value.id), json } : undefined;
  const kind = KIND.exec(rest)?.[1];
  const isAnswer = kind !== "method" && (rest.includes("jsonrpc") || (kind && text.startsWith('{"')));
  const [, first, last] = (isAnswer && ID_AT_AN_END.exec(rest)) || [];
  const id = first ?? last;
  return id === undefined ? undefined : { id };
}
