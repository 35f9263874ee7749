import type { Readable, Writable } from "node:stream";
import { describeNote, type Note } from "../../src/base/notes.js";

type Output = Writable & { isTTY?: boolean };

/** The process's own, or a test's. */
export interface Streams {
  stdin: Readable;
  stdout: Output;
  stderr: Output;
}

const COLOURS = { red: 31, yellow: 33 };
type Colour = keyof typeof COLOURS;

/** Spells out what could move a terminal's cursor, end the line or turn the text around. JSON stays the same value. */
export function printable(text: string): string {
  const spell = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, spell);
}

/** The one way out for results and messages, since any of them may hold a server's text. */
export class Terminal {
  readonly streams: Streams;

  constructor(streams: Streams) {
    this.streams = streams;
  }

  /** Text whose line breaks are ours: help, or JSON. */
  print(text: string): void {
    this.streams.stdout.write(`${text.split("\n").map(printable).join("\n")}\n`);
  }

  printLine(line: string, colour?: Colour): void {
    write(this.streams.stdout, line, colour);
  }

  say(line: string): void {
    write(this.streams.stderr, line);
  }

  warn(line: string): void {
    write(this.streams.stderr, line, "yellow");
  }

  error(line: string): void {
    write(this.streams.stderr, line, "red");
  }

  readonly note = (note: Note): void => this.warn(`${describeNote(note)} [${note.code}]`);
}

function write(stream: Output, line: string, colour?: Colour): void {
  const text = printable(line);
  const isColoured = colour && stream.isTTY && !process.env.NO_COLOR;
  stream.write(isColoured ? `\u001b[${COLOURS[colour]}m${text}\u001b[0m\n` : `${text}\n`);
}

/** "1 tool", "2 tools". */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
