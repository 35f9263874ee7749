import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

/** Each line as the bytes that came, without its ending. Latin-1 keeps them all, whether they are UTF-8 or not. */
export async function* readLines(input: Readable): AsyncGenerator<Buffer> {
  for await (const line of createInterface({ input: input.setEncoding("latin1"), crlfDelay: Infinity })) {
    yield Buffer.from(line, "latin1");
  }
}
