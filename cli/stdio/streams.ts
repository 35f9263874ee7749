import type { Readable, Writable } from "node:stream";

const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/**
 * Each line as the bytes that came, without its ending. It reads no further than it is asked to, where `readline`
 * would run a thousand lines ahead, however long they are.
 */
export async function* readStreamLines(input: Readable): AsyncGenerator<Buffer> {
  const parts: Buffer[] = [];
  const takeLine = (): Buffer => {
    const line = Buffer.concat(parts.splice(0));
    return line.at(-1) === CARRIAGE_RETURN ? line.subarray(0, -1) : line;
  };
  for await (let chunk of input as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED)) {
      parts.push(chunk.subarray(0, end));
      chunk = chunk.subarray(end + 1);
      yield takeLine();
    }
    if (chunk.length > 0) parts.push(chunk);
  }
  if (parts.length > 0) yield takeLine();
}

/** Waits until a slow reader has caught up, or has gone. */
export async function drained(output: Writable): Promise<void> {
  if (output.writableNeedDrain) await new Promise((done) => output.write("", done));
}

/** Waits for `work`, but no longer than this. It leaves no timer behind. */
export async function within(milliseconds: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise((done) => {
    timer = setTimeout(done, milliseconds);
  });
  await Promise.race([work, deadline]).finally(() => clearTimeout(timer));
}
