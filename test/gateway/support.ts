import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import { run } from "../../cli/run/run.js";
import { commandClient, scratchFile } from "../cli/support.js";
import { echo, INFO, listen } from "../mcp/support.js";
import { inProject } from "../support/project.js";

/** A 2026-07-28 server on loopback that lists `tools` as they are at the time. It gives the entry for a config file. */
export async function httpServer(tools, call = ({ arguments: args }, _context) => echo(args)) {
  const handler = createMcpHandler(() => {
    const server = new Server(INFO, { capabilities: { tools: { listChanged: true } } });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", ({ params }, context) => call(params, context.mcpReq));
    return server;
  });
  return { entry: { url: await listen(handler.fetch) }, handler };
}

/** A 2025 server on loopback with no SDK, which can list anything. `intercept` may answer a request in its stead. */
export async function plainServer(tools, intercept = (_message, _request) => undefined) {
  let sessions = 0;
  const url = await listen(async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 405 });
    const message = await request.json();
    const { id, method, params } = message;
    const response = await intercept(message, request);
    if (response) return response;
    const reply = (result, headers?) => Response.json({ jsonrpc: "2.0", id, result }, { headers });
    if (method === "initialize") {
      const hello = { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: INFO };
      return reply(hello, { "mcp-session-id": String(++sessions) });
    }
    if (method === "tools/list") return reply({ tools });
    return method === "tools/call" ? reply(echo(params.arguments)) : new Response(null, { status: id ? 400 : 202 });
  });
  return { url };
}

/** A host of the gateway, which runs in this process. */
export async function gateway(mcpServers, flags: string[] = [], options = {}) {
  const [log, announced, heard] = [[], [], []];
  const prepare = (client) => {
    client.fallbackNotificationHandler = async (notification) => {
      announced.push(notification.method);
      heard.push(notification);
    };
    options.prepare?.(client);
  };
  const argv = ["serve", "--config", scratchFile({ mcpServers }), ...flags];
  const client = await commandClient(argv, { ...options, log, prepare });
  const list = async () => (await client.listTools()).tools;
  return {
    client,
    announced,
    heard,
    list,
    names: async () => (await list()).map(({ name }) => name),
    call: (name, args = {}, callOptions?) => client.callTool({ name, arguments: args }, callOptions),
    log: () => log.join(""),
  };
}

export const textOf = ({ content }) => content.map(({ text }) => text).join("\n");

export const PATIENCE = { timeout: 60_000 };
export const MODERN = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
export const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** The entry of a server in `fixtures`. */
export const fixtureServer = (file, ...args) => ({
  command: process.execPath,
  args: [inProject(`test/gateway/fixtures/${file}.mjs`), ...args],
});

/** The entry of a server that does as it is told, and a way to see the lines that it got. Results may be given as values. */
export function puppet({ answers = {}, ...script } = {}) {
  const log = scratchFile("");
  const texts = Object.entries(answers).map(([method, result]) => [
    method,
    typeof result === "string" ? result : JSON.stringify(result),
  ]);
  const entry = fixtureServer("puppet", JSON.stringify({ ...script, answers: Object.fromEntries(texts), log }));
  const got = (method) =>
    readFileSync(log, "utf8")
      .split("\n")
      .filter((line) => line.includes(`"method":"${method}"`));
  return { entry, got };
}

/** The result of `initialize`. */
export const hello = (capabilities, rest = {}) => ({
  protocolVersion: "2025-11-25",
  capabilities,
  serverInfo: INFO,
  ...rest,
});

/** The command line that puts `serve` or `proxy` in front of one server, and what that does to a tool's name. */
export const ROADS = {
  serve: (entry) => ({ argv: ["serve", "--config", scratchFile({ mcpServers: { s: entry } })], prefix: "s__" }),
  proxy: ({ command, args, url }) => ({
    argv: url ? ["proxy", "--url", url] : ["proxy", "--", command, ...args],
    prefix: "",
  }),
};

/** A host with no SDK, which gets each answer as the line that came. */
export function rawHost(argv: string[]) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const [waiting, heard, log] = [new Map(), [], []];
  const ended = run(argv, { stdin, stdout, stderr: stderr.on("data", (text) => log.push(String(text))) });
  onTestFinished(async () => {
    stdin.end();
    await ended;
  });
  createInterface({ input: stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.method) heard.push(message);
    else waiting.get(String([message].flat()[0].id))?.({ line, ...message });
  });
  let lastId = 0;
  const write = (line, id?) =>
    new Promise((done) => {
      waiting.set(String(id), done);
      stdin.write(`${line}\n`);
    });
  const ask = (method, params = {}) => write(JSON.stringify({ jsonrpc: "2.0", id: ++lastId, method, params }), lastId);
  const tell = (method, params?) => void write(JSON.stringify({ jsonrpc: "2.0", method, params }));
  async function greet(capabilities = {}) {
    const { result } = await ask("initialize", { protocolVersion: "2025-11-25", capabilities, clientInfo: INFO });
    tell("notifications/initialized");
    return result;
  }
  return { write, ask, tell, greet, heard, ended, lastId: () => lastId, log: () => log.join("") };
}
