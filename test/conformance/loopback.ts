// The suite speaks only HTTP, and calls fixed names. This puts a stdio server on loopback, and hides the gateway's prefix.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const VERSION = "io.modelcontextprotocol/protocolVersion";
const SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId";
const STATUSES = { "-32601": 404, "-32602": 400, "-32020": 400, "-32021": 400, "-32022": 400 };

function emit(response, message) {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
}

const reply = (response, status, message) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(message));

/** One process. Each request gets an id of its own, since scenarios that share a process use the same ones. */
function start([command, ...args]: string[], prefix: string, isModern: boolean) {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"] });
  const open = new Map();
  let lastId = 0;
  const write = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  child.stdin.on("error", () => {});
  onTestFinished(() => void child.kill());

  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    const subscription = message.params?._meta?.[SUBSCRIPTION];
    const latest = [...open.values()].findLast(({ method }) => method !== "subscriptions/listen");
    const { id, response } = (message.method && !subscription ? latest : open.get(subscription ?? message.id)) ?? {};
    if (!response) return;
    if (subscription) message.params._meta[SUBSCRIPTION] = id;
    if (message.method) return emit(response, message);
    open.delete(message.id);
    for (const entry of message.result?.tools ?? message.result?.prompts ?? [])
      entry.name = entry.name.slice(prefix.length);
    if (isModern && !response.headersSent)
      return reply(response, STATUSES[message.error?.code] ?? 200, { ...message, id });
    emit(response, { ...message, id });
    response.end();
  });

  return {
    stop: () => child.stdin.end(),
    take(message, response) {
      const { id, method, params } = message;
      if (id === undefined || !method) {
        write(message);
        return response.writeHead(202).end();
      }
      if (method === "tools/call" || method === "prompts/get") params.name = prefix + params.name;
      if (params?.ref?.name) params.ref.name = prefix + params.ref.name;
      const requestId = ++lastId;
      open.set(requestId, { id, method, response });
      response.on(
        "close",
        () =>
          open.delete(requestId) && write({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } }),
      );
      write({ ...message, id: requestId });
    },
  };
}

/** Gives the URL. An older revision gets a process for each `initialize`, and 2026-07-28 shares one. */
export async function onLoopback(command: string[], revision: string, prefix = "") {
  const shared = revision >= "2026" && start(command, prefix, true);
  const sessions = new Map();
  const server = createServer(async (request, response) => {
    const {
      host,
      origin = `http://${host}`,
      "mcp-protocol-version": version,
      "mcp-session-id": sessionId,
    } = request.headers;
    if (![`http://${host}`, origin].every((url) => /^http:\/\/(127\.0\.0\.1|localhost)(:\d+)?$/.test(url)))
      return response.writeHead(403).end();
    if (request.method === "DELETE") sessions.get(sessionId)?.stop();
    if (request.method !== "POST") return response.writeHead(request.method === "DELETE" ? 200 : 405).end();
    const message = await json(request);
    const claimed = message.params?._meta?.[VERSION];
    if (shared && claimed && claimed !== version)
      return reply(response, 400, {
        jsonrpc: "2.0",
        id: message.id,
        error: { code: -32020, message: "Header mismatch" },
      });
    if (shared) return shared.take(message, response);
    const id = message.method === "initialize" ? randomUUID() : sessionId;
    if (message.method === "initialize") {
      // Scenarios run one after another, and not all of them end their sessions.
      for (const earlier of sessions.values()) earlier.stop();
      sessions.set(id, start(command, prefix, false));
    }
    if (!sessions.has(id)) return response.writeHead(404).end();
    sessions.get(id).take(message, response.setHeader("mcp-session-id", id));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  if (shared) {
    // A valid request settles the revision of a stdio server, and some scenarios wait less than a start takes.
    const _meta = { [VERSION]: revision, "io.modelcontextprotocol/clientCapabilities": {} };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 0, method: "tools/list", params: { _meta } });
    await fetch(url, { method: "POST", headers: { "mcp-protocol-version": revision }, body }).then((answer) =>
      answer.text(),
    );
  }
  return url;
}
