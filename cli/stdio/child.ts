import { type ChildProcessWithoutNullStreams, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { PassThrough, type Readable, type Writable } from "node:stream";
import spawn from "cross-spawn";
import type { Terminal } from "../command/terminal.js";
import { drained, MAX_LOG_BYTES, readStreamLines, within } from "./streams.js";

/** How to start a stdio server. */
export interface Launch {
  /** The program, and then its arguments. */
  command: readonly string[];
  /** Its whole environment. By default this process's own, where a lone server finds its tokens. */
  env?: Record<string, string | undefined>;
  cwd?: string | undefined;
}

/** Takes a line of a server's stderr. The next one waits for it. */
export type Log = (line: string) => Promise<void>;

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

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** From the end of a server's input to SIGTERM, as in the MCP SDKs. */
const EXIT_MILLISECONDS = 2_000;
/** From SIGTERM to SIGKILL. Less than the two seconds after which an SDK host kills this process outright. */
const GRACE_MILLISECONDS = 1_000;
const HAS_GROUPS = process.platform !== "win32";
/** No handler runs on SIGKILL, but pipes close. This waits for that, and then ends the group `$0`. */
const WATCHDOG = 'read _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';

/**
 * A server's process. It leads a process group, which holds all that it starts, such as the real server behind `npx`.
 * The group ends when the server does, and when this process does.
 */
export class Child {
  static readonly #running = new Set<Child>();

  readonly stdin: Writable;
  /** It ends with the server, even if another process still holds the pipe. */
  readonly stdout: Readable;
  readonly #process: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<void>;
  #wasStopped = false;

  /** Rejects if the program cannot be run. */
  static async start({ command: [program = "", ...args], env, cwd }: Launch, log: Log): Promise<Child> {
    const options = { env, cwd, detached: HAS_GROUPS, windowsHide: true };
    const started = spawn(program, args, options) as ChildProcessWithoutNullStreams;
    await once(started, "spawn");
    return new Child(started, log);
  }

  private constructor(started: ChildProcessWithoutNullStreams, log: Log) {
    this.#process = started;
    // A server that has closed its input is of no more use. If it has ended, that says more than the failed write.
    this.stdin = started.stdin.on("error", () => void this.stop());
    const output = started.stdout.pipe(new PassThrough());
    this.stdout = output;
    this.#ended = this.#supervise(output, forward(started.stderr, log));
  }

  /** How it ended, if it has, and not by a signal from here. */
  get ending(): string | undefined {
    const { exitCode, signalCode } = this.#process;
    if (this.#wasStopped) return undefined;
    if (signalCode) return `was ended by ${signalCode}`;
    return exitCode === null ? undefined : `exited with code ${exitCode}`;
  }

  get hasFailed(): boolean {
    return this.ending !== undefined && this.#process.exitCode !== 0;
  }

  /** Ends its input, and then uses force if need be. */
  async stop(): Promise<void> {
    this.stdin.end();
    await within(EXIT_MILLISECONDS, this.#ended);
    await this.#terminate();
  }

  async #terminate(): Promise<void> {
    this.#wasStopped ||= this.ending === undefined;
    this.#signal("SIGTERM");
    await within(GRACE_MILLISECONDS, this.#ended);
    this.#signal("SIGKILL");
    await this.#ended;
  }

  async #supervise(output: PassThrough, logged: Promise<void>): Promise<void> {
    const { pid, stdout, stderr } = this.#process;
    const watchdog = HAS_GROUPS
      ? spawn("/bin/sh", ["-c", WATCHDOG, String(pid)], { detached: true, stdio: ["pipe", "ignore", "ignore"] })
      : undefined;
    // An image with no shell does without.
    watchdog?.on("error", () => {});
    if (Child.#running.add(this).size === 1) Child.#watchOwnEnd("on");
    const closed = new Promise((done) => this.#process.on("close", done));
    // On Windows, a program that does not exist gives an error in place of an exit.
    await once(this.#process, "exit").catch(() => {});

    // Its last words are taken out of the pipe whether the reader is ready or not, since the pipe is about to go.
    stdout.unpipe(output).on("data", (chunk) => output.write(chunk));
    stdout.resume();
    this.#signal("SIGTERM");
    await within(GRACE_MILLISECONDS, Promise.all([closed, logged]));
    this.#signal("SIGKILL");
    for (const pipe of [stdout, stderr]) pipe.destroy();
    output.end();
    watchdog?.kill("SIGKILL");
    Child.#running.delete(this);
    if (Child.#running.size === 0) Child.#watchOwnEnd("off");
  }

  #signal(signal: NodeJS.Signals): void {
    // The id of a process that has ended may be given to another.
    if (!Child.#running.has(this)) return;
    const { pid, exitCode } = this.#process;
    try {
      if (HAS_GROUPS) process.kill(-Number(pid), signal);
      else if (exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    } catch {
      // Nothing is left of the group.
    }
  }

  static #watchOwnEnd(toggle: "on" | "off"): void {
    for (const signal of SIGNALS) process[toggle](signal, Child.#interrupt);
    process[toggle]("exit", Child.#killAll);
  }

  static async #interrupt(signal: (typeof SIGNALS)[number]): Promise<void> {
    await within(GRACE_MILLISECONDS, Promise.all([...Child.#running].map((child) => child.#terminate())));
    process.exit(128 + constants.signals[signal]);
  }

  static #killAll(): void {
    for (const child of Child.#running) child.#signal("SIGKILL");
  }
}

async function forward(stderr: Readable, log: Log): Promise<void> {
  try {
    for await (const line of readStreamLines(stderr, () => MAX_LOG_BYTES)) await log(line.toString());
  } catch {
    // The pipe was closed from here, while a process that left the group still held it.
  }
}
