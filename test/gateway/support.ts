import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { commandClient, scratchFile } from "../cli/support.js";
import { echo, INFO, listen } from "../mcp/support.js";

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
  const [log, announced] = [[], []];
  const prepare = (client) => {
    client.fallbackNotificationHandler = async ({ method }) => announced.push(method);
  };
  const argv = ["serve", "--config", scratchFile({ mcpServers }), ...flags];
  const client = await commandClient(argv, { log, prepare, ...options });
  const list = async () => (await client.listTools()).tools;
  return {
    client,
    announced,
    list,
    names: async () => (await list()).map(({ name }) => name),
    call: (name, args = {}, callOptions?) => client.callTool({ name, arguments: args }, callOptions),
    log: () => log.join(""),
  };
}

export const textOf = ({ content }) => content.map(({ text }) => text).join("\n");
