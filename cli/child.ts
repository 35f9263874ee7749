import { type ChildProcessWithoutNullStreams, spawnSync } from "node:child_process";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { SdkError } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { clip, messageOf, oneLine } from "../src/base/text.js";
import type { Terminal } from "./terminal.js";

/** The SDK ends a connection at 10 MB, which one image in a result can pass. */
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Less than the two seconds after which an SDK host kills this process outright. */
const GRACE_MILLISECONDS = 1_000;

/** A stdio server that ends with this process, however that is asked to end. */
export class ChildServer extends StdioClientTransport {
  #child: ChildProcessWithoutNullStreams | undefined;
  /** The SDK forgets it as soon as `close` begins, which may take seconds. */
  #pid: number | null = null;
  /** Behind a launcher such as `npx`, the server itself is one of these. */
  #descendants: number[] = [];

  constructor([command, ...args]: string[], terminal: Terminal) {
    if (!command) throw new Error('Give the command that starts the server after "--".');
    // The SDK would pass on only a few variables, and servers take their tokens from others.
    super({
      command,
      args,
      env: process.env as Record<string, string>,
      stderr: "pipe",
      maxBufferSize: MAX_MESSAGE_BYTES,
    });
    createInterface({ input: this.stderr as Readable, crlfDelay: Infinity }).on("line", (line) =>
      terminal.say(line.replaceAll("\t", "  ")),
    );
  }

  override async start(): Promise<void> {
    const interrupt = (signal: (typeof SIGNALS)[number]): void => {
      const exit = (): never => process.exit(128 + constants.signals[signal]);
      this.onclose = () => {
        this.#pid = null;
        exit();
      };
      setTimeout(exit, GRACE_MILLISECONDS);
      this.#noteDescendants();
      this.#kill("SIGTERM");
    };
    const killNow = (): void => this.#kill("SIGKILL");
    const { onclose } = this;
    this.onclose = () => {
      this.#pid = null;
      for (const signal of SIGNALS) process.off(signal, interrupt);
      process.off("exit", killNow);
      onclose?.();
    };
    for (const signal of SIGNALS) process.on(signal, interrupt);
    process.on("exit", killNow);
    await super.start();
    this.#pid = this.pid;
    // The SDK knows how to start `npx` on Windows, but keeps the pipes and the exit code to itself.
    this.#child = Reflect.get(this, "_process");
  }

  /** Starts it for a caller that reads and writes the bytes itself. */
  async startRaw(): Promise<Pick<ChildProcessWithoutNullStreams, "stdin" | "stdout">> {
    await this.start();
    const { stdin, stdout } = this.#child as ChildProcessWithoutNullStreams;
    return { stdin, stdout: stdout.removeAllListeners("data") };
  }

  /** How it ended, if it has, and was not stopped from here. */
  get ending(): string | undefined {
    if (!this.#child || this.#child.killed) return undefined;
    const { exitCode, signalCode } = this.#child;
    if (signalCode) return `was ended by ${signalCode}`;
    return exitCode === null ? undefined : `exited with code ${exitCode}`;
  }

  get hasFailed(): boolean {
    return this.ending !== undefined && this.#child?.exitCode !== 0;
  }

  /** Of a server that has ended, the SDK says only "Connection closed". */
  explain(error: unknown): string {
    const isGone = this.ending && error instanceof SdkError;
    return isGone ? `the process ${this.ending}.` : clip(oneLine(messageOf(error)), 1_000);
  }

  /** Asks it to end, and sets no deadline. */
  endInput(): void {
    this.#noteDescendants();
    this.#child?.stdin.end();
  }

  override async close(): Promise<void> {
    this.endInput();
    await super.close();
    this.#kill("SIGKILL");
    this.#descendants = [];
  }

  /** While their parent still lives: afterwards nothing ties them to it. */
  #noteDescendants(): void {
    if (this.#pid === null) return;
    const table = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" }).stdout ?? "";
    const rows = [...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => ({
      pid: Number(pid),
      parent: Number(parent),
    }));
    const family = new Set([this.#pid, ...this.#descendants]);
    for (const member of family) for (const { pid, parent } of rows) if (parent === member) family.add(pid);
    this.#descendants = [...family].slice(1);
  }

  #kill(signal: NodeJS.Signals): void {
    for (const pid of [...(this.#pid === null ? [] : [this.#pid]), ...this.#descendants]) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has ended already.
      }
    }
  }
}
