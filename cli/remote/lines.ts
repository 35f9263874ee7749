import { PassThrough } from "node:stream";
import { isJSONRPCResponse, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { errorReply, INTERNAL_ERROR } from "../../src/mcp/guard/message.js";
import type { Secrets } from "../config/secrets.js";
import type { Child } from "../stdio/child.js";
import { MALFORMED_ANSWER } from "../stdio/stdio.js";
import { drained, readStreamLines, within } from "../stdio/streams.js";
import type { Remote } from "./http.js";
import { RemoteServer } from "./remote.js";

/** How long the last messages may take after the end of the input. */
const LAST_MESSAGE_MILLISECONDS = 1_000;

/** A remote server in the shape of a stdio server, with JSON lines both ways. It ends when its input does. */
export function remoteProcess(
  remote: Remote,
  secrets?: Pick<Secrets, "add">,
): Pick<Child, "stdin" | "stdout" | "stop" | "ending" | "hasFailed"> {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const deliver = async (text: string): Promise<void> => {
    if (stdout.writable) stdout.write(`${text}\n`);
    await drained(stdout);
  };
  const server = new RemoteServer(remote, deliver, secrets);
  const run = async (): Promise<void> => {
    const open = new Set<Promise<unknown>>();
    for await (const line of readStreamLines(stdin)) {
      const sent: Promise<unknown> = server.send(line.toString()).finally(() => open.delete(sent));
      open.add(sent);
    }
    await within(LAST_MESSAGE_MILLISECONDS, Promise.all(open));
    await server.close();
    stdout.end();
  };
  const ended = run();
  const stop = (): Promise<void> => {
    stdin.end();
    return ended;
  };
  // As with a process that has ended, to write to it fails.
  return { stdin: stdin.on("error", () => {}), stdout, ending: undefined, hasFailed: false, stop };
}

/** A remote server as a transport for the SDK's client. */
export function openRemote(remote: Remote): Transport {
  const server = new RemoteServer(remote, async (text) => {
    const message = JSON.parse(text);
    // The client would ignore a malformed answer, and wait for ever.
    const isMalformed = !message.method && !isJSONRPCResponse(message);
    transport.onmessage?.(isMalformed ? errorReply(message.id, INTERNAL_ERROR, MALFORMED_ANSWER) : message);
  });
  const transport: Transport = {
    async start() {},
    send: async (message: JSONRPCMessage) => void server.send(JSON.stringify(message)),
    async close() {
      await server.close();
      transport.onclose?.();
    },
  };
  return transport;
}
