import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { Secrets } from "../../cli/config/secrets.js";
import { RemoteServer } from "../../cli/remote/remote.js";

export const JSON_TYPE = { "content-type": "application/json" };
export const EVENTS = { "content-type": "text/event-stream" };
export const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, serverInfo: { name: "mock", version: "1" } };
export const answerTo = (id, result) => JSON.stringify({ jsonrpc: "2.0", id, result });

/** A server on loopback. `seen` has every request. */
export async function listen(handle) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { method: verb, url: path, headers } = request;
    const message = body.startsWith("{") ? JSON.parse(body) : {};
    const received = { verb, path, headers, body, ...message, response };
    seen.push(received);
    await handle(received, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, url: `${origin}/mcp`, seen };
}

/** A client that speaks in lines. An answer has its `line`, and `heard` has all else. */
export function clientOf(url: string, rest = {}) {
  const server = new RemoteServer({ url, headers: [], ...rest }, new Secrets());
  const stop = () => server.stop();
  onTestFinished(stop);
  const [waiting, heard] = [new Map(), []];
  createInterface({ input: server.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    if (!message.method && waiting.has(message.id)) waiting.get(message.id)({ ...message, line });
    else heard.push(message);
    waiting.delete(message.id);
  });
  let next = 0;
  const notify = (method, params?) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", method, params })}\n`);
  /** `params` may be JSON text. */
  const request = (method, params = {}) =>
    new Promise((resolve) => {
      waiting.set(++next, resolve);
      const json = typeof params === "string" ? params : JSON.stringify(params);
      server.stdin.write(`{"jsonrpc":"2.0","id":${next},"method":"${method}","params":${json}}\n`);
    });
  const greet = () => {
    const answer = request("initialize");
    notify("notifications/initialized");
    return answer;
  };
  return { request, notify, greet, heard, stop, call: (name) => request("tools/call", { name }) };
}
