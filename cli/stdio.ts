import type { Writable } from "node:stream";
import {
  deserializeMessage,
  type JSONRPCMessage,
  SdkError,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { messageOf } from "../src/base/text.js";
import { Child, type Launch, type Log } from "./child.js";
import { drained, readStreamLines } from "./streams.js";
import type { Terminal } from "./terminal.js";

/** A client's transport to a `Child`. The SDK's own cannot start a process group, and keeps the exit code to itself. */
export class StdioServer implements Transport {
  onmessage: Transport["onmessage"];
  onclose: Transport["onclose"];
  readonly #launch: Launch;
  readonly #log: Log;
  readonly #onward: Writable | undefined;
  #starting: Promise<Child> | undefined;
  #child: Child | undefined;
  #reading: Promise<void> | undefined;

  /** The server is read no faster than `onward` is, where its messages end up. */
  constructor(launch: Launch, log: Log, onward?: Writable) {
    this.#launch = launch;
    this.#log = log;
    this.#onward = onward;
  }

  async start(): Promise<void> {
    this.#starting = Child.start(this.#launch, this.#log);
    this.#child = await this.#starting;
    this.#reading = this.#read(this.#child);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const { stdin } = this.#child as Child;
    stdin.write(serializeMessage(message));
    await drained(stdin);
  }

  async close(): Promise<void> {
    const child = await this.#starting?.catch(() => undefined);
    await child?.stop();
    await this.#reading;
  }

  /** Of a server that has ended, the SDK says only "Connection closed". */
  explain(error: unknown): string {
    const ending = this.#child?.ending;
    return ending && error instanceof SdkError ? `the process ${ending}.` : messageOf(error);
  }

  async #read(child: Child): Promise<void> {
    try {
      for await (const line of readStreamLines(child.stdout)) {
        const text = line.toString();
        const message = parse(text);
        if (message) this.onmessage?.(message);
        else if (text.trim()) await this.#log(text);
        if (this.#onward) await drained(this.#onward);
      }
    } catch (error) {
      await this.#log(`Its output cannot be read: ${messageOf(error)}`);
    }
    await child.stop();
    this.onclose?.();
  }
}

/** Servers do print their logs among their messages. */
function parse(line: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(line);
  } catch {
    return undefined;
  }
}

/** The command after `--`. Throws if there is none. */
export function launchOf(command: readonly string[]): Launch {
  if (!command[0]) throw new Error('Give the command that starts the server after "--".');
  return { command };
}

/** Shows a server's log on the terminal, each line as `format` has it. */
export function logTo(terminal: Terminal, format = (line: string): string => line): Log {
  return (line) => {
    terminal.say(format(line).replaceAll("\t", "  "));
    return drained(terminal.streams.stderr);
  };
}
