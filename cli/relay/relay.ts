import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { isBlank } from "../../src/base/json.js";
import { clip, messageOf, oneLine, quote } from "../../src/base/text.js";
import { Guard, type GuardSettings } from "../../src/mcp/guard/guard.js";
import { count, type Terminal } from "../command/terminal.js";
import { Child } from "../stdio/child.js";
import { launchOf, logTo } from "../stdio/stdio.js";
import { drained, readStreamLines } from "../stdio/streams.js";
import { messagesOn, type PendingMessage, type Send } from "./line.js";
import { OpenRequests } from "./open-requests.js";

/** How long the server may still take at the end of the input, to start and to answer. */
const LAST_ANSWER_MILLISECONDS = 5_000;

const NEWLINE = Buffer.from("\n");

/** Stands between the terminal's streams and a server until either ends, and gives the exit code. */
export async function relay(command: string[], settings: GuardSettings, terminal: Terminal): Promise<number> {
  const name = quote(command[0] ?? "");
  const server = await Child.start(launchOf(command), logTo(terminal)).catch((error: unknown) => {
    throw new Error(`Cannot start the server ${name}: ${messageOf(error)}`);
  });
  const { stdin, stdout } = terminal.streams;
  const requests = new OpenRequests();
  const guard = new Guard<PendingMessage>(
    {
      pass: (message, pending) => pending.pass(message),
      ask: (request) => sendTo(server.stdin)(JSON.stringify(request)),
      answer(reply, pending) {
        pending.answer(reply);
        requests.toClient(reply);
      },
      onError: (error) => terminal.error(`toolwire: ${clip(oneLine(messageOf(error)), 500)}`),
    },
    settings,
  );

  async function read(
    side: string,
    input: Readable,
    onward: Writable,
    back: Writable,
    take: (pending: PendingMessage) => void,
  ) {
    for await (const line of readStreamLines(input)) {
      const backlog = back.writableLength;
      const messages = messagesOn(line, sendTo(onward), sendTo(back));
      messages.forEach(take);
      if (messages.length === 0 && !isBlank(line.toString()))
        terminal.warn(`toolwire: not passed on from the ${side}, as it is not JSON-RPC: ${clip(line.toString(), 500)}`);
      // A slow reader holds up the writer, as in a pipe. The other direction goes on, or the two could wait for each other.
      if (back.writableLength > backlog) await drained(back);
      await drained(onward);
    }
    return side;
  }

  let hasSpoken = false;
  const serverEnded = read("server", server.stdout, stdout, server.stdin, ({ message, pass, drop }) => {
    hasSpoken = true;
    requests.toClient(message);
    const onward = guard.fromServer(message);
    if (onward) pass(onward);
    else drop();
  });
  const clientEnded = read("client", stdin, server.stdin, stdout, (pending) => {
    requests.fromClient(pending.message);
    guard.fromClient(pending.message, pending);
  });

  let first: string;
  try {
    first = await Promise.race([serverEnded, clientEnded]);
    const patience = Promise.race([serverEnded, outOfPatience(stdout)]);
    await Promise.race([requests.answered(), patience]);
    if (!hasSpoken) {
      // Only its exit code can show whether it did start.
      server.stdin.end();
      await patience;
    }
  } finally {
    guard.close();
    await server.stop();
  }

  if (first === "client" && requests.count === 0 && !server.hasFailed) return 0;
  const ending = server.ending ?? "was stopped";
  if (!hasSpoken) throw new Error(`Cannot start the server ${name}: it ${ending} before it answered.`);
  const unanswered = requests.count > 0 ? `, with ${count(requests.count, "request")} unanswered` : "";
  terminal.error(`toolwire: the server ${name} ${ending}${unanswered}.`);
  return 1;
}

/** The server cannot answer while the host is slow to read, so the time starts again whenever that has held it up. */
async function outOfPatience(stdout: Writable): Promise<void> {
  let wasHeldUp: boolean;
  const note = (): void => {
    wasHeldUp = true;
  };
  stdout.on("drain", note);
  do {
    wasHeldUp = false;
    await delay(LAST_ANSWER_MILLISECONDS);
  } while (wasHeldUp || stdout.writableNeedDrain);
  stdout.off("drain", note);
}

function sendTo(output: Writable): Send {
  return (line) => void output.write(Buffer.concat([Buffer.from(line), NEWLINE]));
}
