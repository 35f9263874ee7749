import { Readable } from "node:stream";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { isObject } from "../../src/base/json.js";
import { parseOrUndefined } from "../../src/base/json-text.js";
import { messageOf } from "../../src/base/text.js";
import { decodeText } from "../files.js";
import { parseJson, requireNoOtherFormat } from "../jsonc.js";
import { readLines } from "./lines.js";

/** One JSON value of a log, and the line where its text starts. */
export interface LogRecord {
  line: number;
  text: string;
  value: unknown;
}

/** A line that holds no JSON. */
export interface BadLine {
  line: number;
  fault: string;
}

/** How many lines may pass before one starts as JSON does. */
const HEAD_LINES = 50;
const NO_CONTENT = /^\s*(?:\/\/.*)?$/;
/** An array of objects, an indented object or a comment. */
const OPENS_DOCUMENT = /^\s*(?:\[\s*(?:\{|\/[/*]|$)|\{\s*(?:\/[/*]|$)|\/\*)|[[{]\s*$/;

/** JSON Lines as a stream, where a bad line costs only itself, or else one JSON document, read whole. */
export async function* readRecords(input: Readable): AsyncGenerator<LogRecord | BadLine> {
  const lines = readLines(Readable.from(asUtf8(input), { objectMode: false }));
  const head = await readHead(lines);
  const texts = head.map((bytes) => new TextDecoder().decode(bytes));
  const first = texts.find((text) => !NO_CONTENT.test(text)) ?? "";

  if (OPENS_DOCUMENT.test(first) && parseOrUndefined(first.replace(/\s*\/\/[^"]*$/, "")) === undefined) {
    for await (const bytes of lines) head.push(bytes);
    const text = head.map(decodeText).join("\n");
    yield { line: 1, text, value: parseJson(text) };
    return;
  }
  // A log may well open with a banner, so one good line is enough to go on.
  if (!isObject(parseOrUndefined(texts.at(-1) ?? ""))) requireNoOtherFormat(texts.join("\n"));
  let line = 0;
  for (const part of [head, lines]) for await (const bytes of part) yield* recordOn(++line, bytes);
}

/** Up to the first line that starts an object. */
async function readHead(lines: AsyncIterator<Buffer>): Promise<Buffer[]> {
  const head: Buffer[] = [];
  for (let next = await lines.next(); !next.done; next = await lines.next()) {
    if (head.push(next.value) === HEAD_LINES || /^\s*\{/.test(next.value.toString("utf8", 0, 100))) break;
  }
  return head;
}

function recordOn(line: number, bytes: Buffer): (LogRecord | BadLine)[] {
  try {
    const text = decodeText(bytes);
    return NO_CONTENT.test(text) ? [] : [{ line, text, value: parseJson(text) }];
  } catch (error) {
    return [{ line, fault: messageOf(error) }];
  }
}

/** UTF-16 cannot be split into lines as bytes. UTF-8 can, and so its faults are found line by line. */
async function* asUtf8(input: Readable): AsyncGenerator<Buffer | string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of input) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8", { fatal: true });
    yield decoder.encoding === "utf-8" ? chunk : decoder.decode(chunk, { stream: true });
  }
  if (decoder) yield decoder.decode();
}
