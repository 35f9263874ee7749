import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { isObject, type JsonObject } from "../../src/base/json.js";
import { parseOrUndefined } from "../../src/base/json-text.js";
import { messageOf } from "../../src/base/text.js";
import { INTERNAL_ERROR } from "../../src/mcp/guard/message.js";
import type { Terminal } from "../command/terminal.js";
import { Child, type Launch, type Log } from "./child.js";
import { drained, readStreamLines } from "./streams.js";

/** A model that hears only of a failure would repeat a write. */
export const MALFORMED_ANSWER = "its answer is not valid MCP, though it may have done what was asked.";

/** A client's transport to a `Child`. The SDK's own cannot start a process group, and keeps the exit code to itself. */
export class StdioServer implements Transport {
  onmessage: Transport["onmessage"];
  onclose: Transport["onclose"];
  /** Hears of each line on stdout that is no message. */
  onstray: ((line: string) => void) | undefined;
  readonly #launch: Launch;
  readonly #log: Log;
  #starting: Promise<Child> | undefined;
  #child: Child | undefined;
  #reading: Promise<void> | undefined;

  constructor(launch: Launch, log: Log) {
    this.#launch = launch;
    this.#log = log;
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

  /** How the process ended, if it did so by itself. */
  get ending(): string | undefined {
    return this.#child?.ending;
  }

  async #read(child: Child): Promise<void> {
    try {
      for await (const line of readStreamLines(child.stdout)) {
        const text = line.toString();
        const message = parse(text);
        if (message) this.onmessage?.(message);
        else if (text.trim()) {
          this.onstray?.(text);
          await this.#log(text);
        }
      }
    } catch (error) {
      await this.#log(`Its output cannot be read: ${messageOf(error)}`);
    }
    await child.stop();
    this.onclose?.();
  }
}

/** Gives nothing for a line that is no message, since servers do print their logs among them. */
function parse(line: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(line);
  } catch {
    const value = parseOrUndefined(line);
    const { jsonrpc, id, method } = isObject(value) ? value : ({} as JsonObject);
    if (!jsonrpc || method || (typeof id !== "number" && typeof id !== "string")) return undefined;
    // Otherwise its request would wait for ever.
    return { jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message: MALFORMED_ANSWER } };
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
