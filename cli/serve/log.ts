import { describeNote, type Note, type NoteCode } from "../../src/base/notes.js";
import { clip, oneLine } from "../../src/base/text.js";
import { joinNames } from "../../src/tool/names.js";
import type { Terminal } from "../command/terminal.js";
import { Secrets } from "../config/secrets.js";
import { type Log, logTo } from "../stdio/child.js";

/** These tell how a schema was converted, which `toolwire convert` shows. Hundreds of them would bury the rest. */
const ROUTINE: NoteCode[] = ["constraint-described", "union-merged", "key-renamed", "enum-respelled", "not-widened"];

/** The gateway's stderr. All that goes there passes through here, so that no secret does. */
export class GatewayLog {
  readonly secrets = new Secrets();
  readonly #terminal: Terminal;
  readonly #isQuiet: boolean;
  readonly #said = new Set<string>();

  /** A quiet one shows only what the servers write. */
  constructor(terminal: Terminal, { isQuiet = false } = {}) {
    this.#isQuiet = isQuiet;
    this.#terminal = terminal;
  }

  /** A server's words in the line have been through `quote`. */
  readonly say = (line: string): void => {
    if (!this.#isQuiet) this.#terminal.say(`toolwire: ${clip(oneLine(this.secrets.hideLong(line)), 1_000)}`);
  };

  /** A server's words as one short line, with no secret in it. */
  readonly quote = (text: string): string => clip(oneLine(this.secrets.hide(text)), 2_000);

  /** For a server's own stderr. */
  of(server: string): Log {
    return logTo(this.#terminal, (line) => `[${server}] ${this.secrets.hide(line)}`);
  }

  /** For what is found anew each time that the tools are listed. */
  sayOnce(line: string): void {
    if (!this.#said.has(line)) this.say(line);
    this.#said.add(line);
  }

  notes(notes: readonly Note[]): void {
    for (const note of notes) {
      if (ROUTINE.includes(note.code)) continue;
      this.sayOnce(`${describeNote({ ...note, tool: joinNames(note.server, note.tool) })} [${note.code}]`);
    }
  }
}
