import type { Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { SUBSCRIPTION_ID_META_KEY } from "@modelcontextprotocol/client";
import { isBlank, valueAt } from "../../src/base/json.js";
import { clip, messageOf, oneLine } from "../../src/base/text.js";
import { Guard, type GuardSettings } from "../../src/mcp/guard/guard.js";
import { count, type Terminal } from "../command/terminal.js";
import type { Secrets } from "../config/secrets.js";
import { partsOf } from "../input/json-text.js";
import { LAST_ANSWER_MILLISECONDS, MAX_REQUEST_BYTES, messagesOn, type PendingMessage, sendTo } from "../relay/line.js";
import { Link, type Server } from "../relay/link.js";
import { LIST_CHANGED, Pace } from "../relay/pace.js";
import { drained, readStreamLines } from "../stdio/streams.js";
import { HostView } from "./host-view.js";

/** Stands between the terminal's streams and a server until either ends, and gives the exit code. */
export async function relay(
  { server, name, secrets }: { server: Server; name: string; secrets: Secrets },
  settings: GuardSettings,
  terminal: Terminal,
): Promise<number> {
  const { stdin, stdout } = terminal.streams;
  const [toHost, toServer] = [sendTo(stdout), sendTo(server.stdin)];
  const warnOf = (side: string, line: string): void =>
    terminal.warn(`toolwire: not passed on from the ${side}, as it is not JSON-RPC: ${clip(secrets.hide(line), 500)}`);
  const view = new HostView((line) => terminal.warn(`toolwire: ${clip(line, 1_000)}`));
  const pace = new Pace();
  /** The ids of the guard's own requests. */
  const own = new Set<unknown>();
  let hasSpoken = false;
  /** Most hosts drop a batch, and go on waiting. One that sends them can read them. */
  let takesBatches = false;

  const guard = new Guard<PendingMessage>(
    {
      pass: (message, pending) => pending.pass(message),
      ask(message) {
        own.add(message.id);
        link.send(message);
      },
      answer(reply, pending) {
        pending.answer(reply);
        link.settle(reply.id);
      },
      onError: (error) => terminal.error(`toolwire: ${clip(oneLine(messageOf(error)), 500)}`),
    },
    settings,
  );
  const link: Link = new Link(server, {
    host: stdout,
    onward(line) {
      if (takesBatches || !isBatch(line)) return toHost(line);
      for (const part of partsOf(line.toString()).values()) if (part.startsWith("{")) toHost(part);
    },
    secrets,
    log: (line) => warnOf("server", line),
    take(pending, request) {
      const { message, text } = pending;
      hasSpoken = true;
      own.delete(request?.id);
      const onward = guard.fromServer(message);
      if (!onward) return pending.drop();
      if (!LIST_CHANGED.test(message.method ?? "")) return view.pass(onward, pending, request);
      pending.drop();
      // Each subscription has notifications of its own.
      const subscription = valueAt(message, ["params", "_meta", SUBSCRIPTION_ID_META_KEY]);
      void pace.run(`${message.method} ${JSON.stringify(subscription)}`, () => toHost(text));
    },
  });

  async function readHost(): Promise<"client"> {
    for await (const line of readStreamLines(stdin, () => MAX_REQUEST_BYTES)) {
      const backlog = stdout.writableLength;
      const messages = messagesOn(line, toServer, toHost);
      takesBatches ||= messages.length > 0 && isBatch(line);
      for (const pending of messages) {
        link.expect(pending);
        guard.fromClient(pending.message, pending);
      }
      if (messages.length === 0 && !isBlank(line.toString())) warnOf("client", line.toString());
      if (stdout.writableLength > backlog) await drained(stdout);
      await drained(server.stdin);
    }
    return "client";
  }

  let first: unknown;
  try {
    first = await Promise.race([link.ended, readHost()]);
    // Stopping the server under a request could leave a write half done.
    const patience = Promise.race([link.ended, outOfPatience(stdout)]);
    await Promise.race([link.idle(), patience]);
    if (!hasSpoken) {
      // Only its exit code can show whether it did start.
      server.stdin.end();
      await patience;
    }
  } finally {
    guard.close();
    await server.stop();
  }

  const unanswered = link.open.filter(
    ({ message }) => !own.has(message.id) && message.method !== "subscriptions/listen",
  );
  if (first === "client" && unanswered.length === 0 && !server.hasFailed) return 0;
  const ending = server.ending ?? "was stopped";
  if (!hasSpoken) throw new Error(`Cannot start the server ${name}: it ${ending} before it answered.`);
  link.abandon(unanswered, `the server ${ending} before it answered`);
  const left = unanswered.length > 0 ? `, with ${count(unanswered.length, "request")} unanswered` : "";
  terminal.error(`toolwire: the server ${name} ${ending}${left}.`);
  return 1;
}

function isBatch(line: Buffer | string): boolean {
  return /^\s*\[/.test(line.slice(0, 100).toString());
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
