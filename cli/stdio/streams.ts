import type { Readable, Writable } from "node:stream";

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** The longest line of a log that is kept whole. */
export const MAX_LOG_BYTES = 2 ** 20;
/** What is kept of each end of a line that is too long. */
const END_BYTES = 2_048;

/**
 * Each line as the bytes that came, without its ending. It reads no further than it is asked to, where `readline`
 * would run a thousand lines ahead, however long they are. Of a line that is longer than `limitFor` says, given its
 * first bytes, only the two ends are kept.
 */
export async function* readStreamLines(
  input: Readable,
  limitFor = (_start: Buffer): number => Infinity,
): AsyncGenerator<Buffer> {
  let [parts, length, isCut]: [Buffer[], number, boolean] = [[], 0, false];
  const add = (part: Buffer): void => {
    parts.push(part);
    length += part.length;
    if (!isCut && length <= limitFor(parts[0] as Buffer)) return;
    const whole = Buffer.concat(parts);
    parts = [Buffer.from(whole.subarray(0, END_BYTES)), Buffer.from(whole.subarray(-END_BYTES))];
    isCut = true;
  };
  const takeLine = (): Buffer => {
    const line = isCut ? joinEnds(parts.map(String), length) : Buffer.concat(parts);
    [parts, length, isCut] = [[], 0, false];
    return line.at(-1) === CARRIAGE_RETURN ? line.subarray(0, -1) : line;
  };
  for await (let chunk of input as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED)) {
      add(chunk.subarray(0, end));
      chunk = chunk.subarray(end + 1);
      yield takeLine();
    }
    if (chunk.length > 0) add(chunk);
  }
  if (parts.length > 0) yield takeLine();
}

/** A word at the cut goes too, since half a secret would not be recognised. The tab keeps the line from being JSON. */
function joinEnds([head = "", tail = ""]: string[], length: number): Buffer {
  const [start, end] = [head.replace(/[^\s"]*$/, ""), tail.replace(/^[^\s"]*/, "")];
  return Buffer.from(`${start}\t[… a line of ${length} bytes …] ${end}`);
}

/** Waits until a slow reader has caught up, or has gone. */
export async function drained(output: Writable): Promise<void> {
  if (output.writableNeedDrain) await new Promise((done) => output.write("", done));
}

/** Waits for `work`, but no longer than this, and then gives nothing. It leaves no timer behind. */
export function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<undefined>((done) => {
    timer = setTimeout(done, milliseconds, undefined);
  });
  return Promise.race([work, deadline]).finally(() => clearTimeout(timer));
}
