import { createServer } from "node:http";
import { Readable } from "node:stream";
import { Client as ClientV2, InMemoryTransport as InMemoryV2 } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport as InMemoryV1 } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer as ServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport as HttpV1 } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import {
  WebStandardStreamableHTTPServerTransport as HttpV2,
  McpServer as ServerV2,
} from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { z } from "zod";

export const INFO = { name: "test", version: "1" };
export const SDKS = [
  { sdk: "v1", Client: ClientV1, Server: ServerV1, InMemory: InMemoryV1, Http: HttpV1 },
  { sdk: "v2", Client: ClientV2, Server: ServerV2, InMemory: InMemoryV2, Http: HttpV2 },
];

export const echo = (args) => ({ content: [{ type: "text", text: JSON.stringify(args) }] });
export const echoed = (result) => (result.isError ? result.content[0].text : JSON.parse(result.content[0].text));
export const tool = (name, properties = {}, others = {}) => ({
  name,
  inputSchema: { type: "object", properties, ...others },
});

export function ticketServer(Server) {
  const server = new Server(INFO);
  const inputSchema = z.object({ title: z.string(), points: z.number().int().optional() });
  server.registerTool("create_ticket", { inputSchema }, echo);
  return server;
}

/** A client of a server with no SDK, which can answer anything. `seen` is every message that the server got. */
export async function scriptedServer(
  { Client, InMemory },
  { list, call = (params) => echo(params), wrap = (end) => end },
) {
  const [clientEnd, bare] = InMemory.createLinkedPair();
  const serverEnd = wrap(bare);
  const seen = [];
  const handlers = {
    initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: INFO }),
    "tools/list": list,
    "tools/call": call,
  };
  serverEnd.onmessage = async (message) => {
    seen.push(message);
    const { id, method, params = {} } = message;
    if (id === undefined || method === undefined) return;
    try {
      await serverEnd.send({ jsonrpc: "2.0", id, result: await handlers[method](params) });
    } catch (error) {
      await serverEnd.send({ jsonrpc: "2.0", id, error: { code: -32603, message: error.message } });
    }
  };
  await serverEnd.start();
  const client = new Client(INFO);
  await client.connect(clientEnd);
  onTestFinished(() => client.close());
  return { client, seen, serverEnd };
}

/** Serves a `fetch` handler on a free loopback port, and gives its URL. */
export async function listen(handle: (request: Request) => Promise<Response>) {
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = method === "POST" ? Readable.toWeb(incoming) : undefined;
    // Since 2026-07-28, a client cancels a request by hanging up.
    const hungUp = new AbortController();
    outgoing.on("close", () => outgoing.writableFinished || hungUp.abort());
    const response = await handle(new Request(url, { method, headers, body, duplex: "half", signal: hungUp.signal }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
    if (response.body) Readable.fromWeb(response.body).pipe(outgoing);
    else outgoing.end();
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  onTestFinished(() => void server.close().closeAllConnections());
  return url;
}

export function deferred() {
  let resolve: (value?: unknown) => void;
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
