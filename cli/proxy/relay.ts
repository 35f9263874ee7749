import type { Readable, Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { isBlank } from "../../src/base/json.js";
import { clip, messageOf, oneLine, quote } from "../../src/base/text.js";
import { Guard, type GuardSettings } from "../../src/mcp/guard/guard.js";
import { Child } from "../child.js";
import { launchOf, logTo } from "../stdio.js";
import { readStreamLines } from "../streams.js";
import { count, type Terminal } from "../terminal.js";
import { convertList } from "./list.js";
import { OpenRequests } from "./open-requests.js";
import { type Parcel, type Send, unpack } from "./parcel.js";

/** How long the server may still take at the end of the input, to start and to answer. */
const LAST_ANSWER_MILLISECONDS = 5_000;

const NEWLINE = Buffer.from("\n");

/** Stands between the terminal's streams and a server until either ends, and gives the exit code. */
export async function relay(
  command: string[],
  settings: GuardSettings,
  convertsList: boolean,
  terminal: Terminal,
): Promise<number> {
  const name = quote(command[0] ?? "");
  const server = await Child.start(launchOf(command), logTo(terminal)).catch((error: unknown) => {
    throw new Error(`Cannot start the server ${name}: ${messageOf(error)}`);
  });
  const [toServer, toClient] = [sendTo(server.stdin), sendTo(terminal.streams.stdout)];
  const requests = new OpenRequests();
  const guard = new Guard<Parcel>(
    {
      pass: (message, parcel) => parcel.pass(message),
      ask: (request) => toServer(JSON.stringify(request)),
      answer(reply, parcel) {
        parcel.answer(reply);
        requests.toClient(reply);
      },
      onError: (error) => terminal.error(`toolwire: ${clip(oneLine(messageOf(error)), 500)}`),
    },
    settings,
  );

  async function read(side: string, input: Readable, onward: Send, back: Send, take: (parcel: Parcel) => void) {
    for await (const line of readStreamLines(input)) {
      const parcels = unpack(line, onward, back);
      parcels.forEach(take);
      if (parcels.length > 0 || isBlank(line.toString())) continue;
      terminal.warn(`toolwire: not passed on from the ${side}, as it is not JSON-RPC: ${clip(line.toString(), 500)}`);
    }
    return side;
  }

  let hasSpoken = false;
  const serverEnded = read("server", server.stdout, toClient, toServer, ({ message, pass, drop }) => {
    hasSpoken = true;
    if (guard.keepsFromClient(message)) drop();
    else pass(requests.toClient(message) === "tools/list" && convertsList ? convertList(message, settings) : message);
  });
  const clientEnded = read("client", terminal.streams.stdin, toServer, toClient, (parcel) => {
    requests.fromClient(parcel.message);
    guard.fromClient(parcel.message, parcel);
  });

  let first: string;
  try {
    first = await Promise.race([serverEnded, clientEnded]);
    const patience = Promise.race([serverEnded, delay(LAST_ANSWER_MILLISECONDS)]);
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

function sendTo(output: Writable): Send {
  return (line) => void output.write(Buffer.concat([Buffer.from(line), NEWLINE]));
}
