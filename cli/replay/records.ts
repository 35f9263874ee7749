import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { isObject } from "../../src/base/json.js";
import { parseOrUndefined } from "../../src/base/json-text.js";
import { decodeText } from "../input/files.js";
import { parseJson, requireNoOtherFormat } from "../input/jsonc.js";

/** One JSON value of a log, and the line where its text starts. */
export interface LogRecord {
  line: number;
  text: string;
  value: unknown;
}

/** How many lines may pass before one starts as JSON does. */
const HEAD_LINES = 50;
const NO_CONTENT = /^\s*(?:\/\/.*)?$/;
/** An array of objects, an indented object or a comment. */
const OPENS_DOCUMENT = /^\s*(?:\[\s*(?:\{|\/[/*]|$)|\{\s*(?:\/[/*]|$)|\/\*)|[[{]\s*$/;

/** JSON Lines as a stream, or else one JSON document, read whole. `read` throws for a bad line, which costs only itself. */
export async function* readRecords(input: Readable): AsyncGenerator<{ line: number; read(): LogRecord | undefined }> {
  const lines = readLines(input);
  const head = await readHead(lines);
  const texts = head.map((raw) => new TextDecoder().decode(bytesOf(raw)));
  const first = texts.find((text) => !NO_CONTENT.test(text)) ?? "";

  if (OPENS_DOCUMENT.test(first) && parseOrUndefined(first.replace(/\s*\/\/[^"]*$/, "")) === undefined) {
    for await (const raw of lines) head.push(raw);
    const text = head.map((raw) => decodeText(bytesOf(raw))).join("\n");
    const record = { line: 1, text, value: parseJson(text) };
    return yield { line: 1, read: () => record };
  }
  // A log may well open with a banner, so one good line is enough to go on.
  if (!isObject(parseOrUndefined(texts.at(-1) ?? ""))) requireNoOtherFormat(texts.join("\n"));
  let count = 0;
  for (const part of [head, lines]) {
    for await (const raw of part) {
      const line = ++count;
      yield { line, read: () => recordOn(line, decodeText(bytesOf(raw))) };
    }
  }
}

/** The lines in Latin-1, which keeps every byte, whether they are UTF-8 or not. */
function readLines(input: Readable): AsyncIterableIterator<string> {
  const bytes = Readable.from(asUtf8(input), { objectMode: false });
  return createInterface({ input: bytes.setEncoding("latin1"), crlfDelay: Infinity })[Symbol.asyncIterator]();
}

function bytesOf(raw: string): Buffer {
  return Buffer.from(raw, "latin1");
}

/** Up to the first line that starts an object. */
async function readHead(lines: AsyncIterator<string>): Promise<string[]> {
  const head: string[] = [];
  for (let next = await lines.next(); !next.done; next = await lines.next()) {
    if (head.push(next.value) === HEAD_LINES || /^\s*\{/.test(bytesOf(next.value.slice(0, 100)).toString())) break;
  }
  return head;
}

function recordOn(line: number, text: string): LogRecord | undefined {
  return NO_CONTENT.test(text) ? undefined : { line, text, value: parseJson(text) };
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
