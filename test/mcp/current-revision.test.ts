import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { connectToolset } from "toolwire/mcp";
import { openaiChat } from "toolwire/providers";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { responseWith } from "../support/profiles.js";
import { deferred, echo, INFO, listen } from "./support.js";

const header = (schema, name) => schema.meta({ "x-mcp-header": name });
const inputSchema = z.object({
  region: header(z.string(), "Region"),
  tenant: header(z.string(), "Tenant"),
  page: z.object({ size: header(z.number().int(), "Size") }),
});

async function connect(names, options = {}) {
  const handler = createMcpHandler(() => {
    const server = new McpServer(INFO);
    for (const name of names) server.registerTool(name, { inputSchema }, echo);
    return server;
  });
  const requests = [];
  const url = await listen((request) => {
    requests.push(Object.fromEntries(request.headers));
    return handler.fetch(request);
  });
  const client = new Client(INFO, { versionNegotiation: { mode: { pin: "2026-07-28" } }, ...options });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  onTestFinished(() => client.close());
  return { client, handler, requests };
}

describe("on MCP 2026-07-28", () => {
  it("an argument reaches its header as the server gets it: mended, nested or fixed", async () => {
    const { client, requests } = await connect(["get"]);
    const toolset = await connectToolset({ s: client }, openaiChat({ strict: true }), {
      fixed: { get: { tenant: "t1" } },
    });
    const call = { name: "s__get", arguments: { Region: "eu", page: { size: "5" } } };
    const [{ content }] = await toolset.dispatch(responseWith("openai-chat", [call]));
    expect(JSON.parse(content)).toEqual({ region: "eu", tenant: "t1", page: { size: 5 } });
    expect(requests.at(-1)).toMatchObject({
      "mcp-param-region": "eu",
      "mcp-param-tenant": "t1",
      "mcp-param-size": "5",
    });
  });

  it("the client's listChanged option brings a new tool, as the docs show", async () => {
    const [names, refreshed] = [["old"], deferred()];
    const onChanged = () => refreshed.resolve(toolset.refresh());
    const { client, handler } = await connect(names, {
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } },
    });
    const toolset = await connectToolset({ s: client }, openaiChat());
    names.push("new");
    handler.notify.toolsChanged();
    await refreshed.promise;
    expect(toolset.list().map(({ name }) => name)).toEqual(["new", "old"]);
  });
});
