import { PassThrough } from "node:stream";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioServerTransport as StdioV1 } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { guardTransport } from "toolwire/mcp";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { deepArgumentsText, deepSchemaText } from "../cli/support.js";
import { deferred, echo, echoed, INFO, listen, SDKS, scriptedServer, ticketServer, tool } from "./support.js";

const MODERN = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
const GET = tool("get", { limit: { type: "integer" } });

async function connected(transport, options?, Kind = Client) {
  const client = new Kind(INFO, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

/** The client never lists the tools. */
async function expectGuarded(client) {
  const send = (args) => client.callTool({ name: "create_ticket", arguments: args });
  const results = await Promise.all(
    [{ title: "T", points: "" }, { title: "T", points: "3" }, { points: null }].map(send),
  );
  expect(results.slice(0, 2).map(echoed)).toEqual([{ title: "T" }, { title: "T", points: 3 }]);
  expect(results[2].isError).toBe(true);
  expect(echoed(results[2])).toMatch(/^The tool was not run.*\n- \/title/);
}

/** Both ends of a stdio connection. The server's transport reads and writes any two streams, so it serves for both. */
function pipes(Stdio) {
  const [up, down] = [new PassThrough(), new PassThrough()];
  return [new StdioServerTransport(down, up), new Stdio(up, down)];
}

describe.each(SDKS)("guardTransport, on a $sdk server", (sdk) => {
  const { Server, InMemory, Http } = sdk;

  it("guards in memory, and follows a change of the list", async () => {
    const [clientEnd, serverEnd] = InMemory.createLinkedPair();
    const server = ticketServer(Server);
    const changing = server.registerTool("get", { inputSchema: z.object({ limit: z.string().optional() }) }, echo);
    await server.connect(guardTransport(serverEnd));
    const client = await connected(clientEnd, {}, sdk.Client);
    await expectGuarded(client);
    const get = async () => echoed(await client.callTool({ name: "get", arguments: { limit: "4" } }));
    expect(await get()).toEqual({ limit: "4" });
    const shape = { limit: z.number().optional() };
    changing.update({ paramsSchema: sdk.sdk === "v1" ? shape : z.object(shape) });
    expect(await get()).toEqual({ limit: 4 });
  });

  it("guards stdio", async () => {
    const [clientEnd, serverEnd] = pipes(sdk.sdk === "v1" ? StdioV1 : StdioServerTransport);
    await ticketServer(Server).connect(guardTransport(serverEnd));
    await expectGuarded(await connected(clientEnd));
  });

  it("guards Streamable HTTP with a session", async () => {
    const transport = guardTransport(new Http({ sessionIdGenerator: () => "session" }));
    await ticketServer(Server).connect(transport);
    const url = await listen((request) => transport.handleRequest(request));
    await expectGuarded(await connected(new StreamableHTTPClientTransport(new URL(url))));
    expect([transport.sessionId, transport instanceof Http]).toEqual(["session", true]);
  });

  it("guards stateless Streamable HTTP", async () => {
    const url = await listen(async (request) => {
      const transport = new Http({ sessionIdGenerator: undefined, enableJsonResponse: true });
      await ticketServer(Server).connect(guardTransport(transport));
      return transport.handleRequest(request);
    });
    await expectGuarded(await connected(new StreamableHTTPClientTransport(new URL(url))));
  });
});

describe("guardTransport, on revision 2026-07-28", () => {
  it("guards serveStdio, and sees a change that nobody subscribed to", async () => {
    const [clientEnd, serverEnd] = pipes(StdioServerTransport);
    const server = ticketServer(McpServer);
    const changing = server.registerTool("get", { inputSchema: z.object({ limit: z.string() }) }, echo);
    serveStdio(() => server, { transport: guardTransport(serverEnd) });
    const client = await connected(clientEnd, MODERN);
    await expectGuarded(client);
    changing.update({ paramsSchema: z.object({ limit: z.number() }) });
    expect(echoed(await client.callTool({ name: "get", arguments: { limit: "4" } }))).toEqual({ limit: 4 });
  });

  it.each([{}, MODERN])("guards createMcpHandler, for a client with %j", async (options) => {
    const handler = createMcpHandler(() => {
      const server = ticketServer(McpServer);
      const connect = server.server.connect.bind(server.server);
      server.server.connect = (transport) => connect(guardTransport(transport));
      return server;
    });
    await expectGuarded(
      await connected(new StreamableHTTPClientTransport(new URL(await listen(handler.fetch))), options),
    );
  });
});

describe("guardTransport", () => {
  async function guarded(script, options?) {
    const scripted = await scriptedServer(SDKS[1], { ...script, wrap: (end) => guardTransport(end, options) });
    const errors = [];
    scripted.serverEnd.onerror = (error) => errors.push(error.message);
    const send = async (name, args, callOptions?) => {
      const got = echoed(await scripted.client.callTool({ name, arguments: args }, callOptions));
      return got.arguments ?? got;
    };
    const methods = () => scripted.seen.slice(2).map(({ method }) => method);
    return { ...scripted, errors, send, methods };
  }

  it("reads every page, once", async () => {
    const list = ({ cursor }) => (cursor === undefined ? { tools: [], nextCursor: "" } : { tools: [GET] });
    const { send, methods } = await guarded({ list });
    expect([await send("get", { limit: "" }), await send("get", { limit: null })]).toEqual([{}, {}]);
    expect(methods()).toEqual(["tools/list", "tools/list", "tools/call", "tools/call"]);
  });

  it("passes unknown and unreadable tools untouched, and says what it cannot guard", async () => {
    const tools = [
      null,
      { name: "bad", inputSchema: null },
      { name: "deep", inputSchema: JSON.parse(deepSchemaText(20_000)) },
      GET,
    ];
    const overrides = { gte: {}, get: { properties: { "/limt": { null: "value" } } } };
    const { send, errors } = await guarded({ list: () => ({ tools }) }, { overrides });
    for (const name of ["bad", "deep", "unlisted"]) expect(await send(name, { limit: "" })).toEqual({ limit: "" });
    expect(await send("get", { limit: "" })).toEqual({});
    const causes = ["not a tool with a name", '"gte" in overrides', "get /limt", "bad: ", "deep: "];
    expect(errors).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  });

  it("passes a call on when the list fails, and asks again next time", async () => {
    const answers = [() => Promise.reject(new Error("out of order")), () => ({ tools: [GET] })];
    const { send, errors } = await guarded({ list: () => answers.shift()() });
    expect([await send("get", { limit: "" }), await send("get", { limit: "" })]).toEqual([{ limit: "" }, {}]);
    expect(errors).toEqual(["toolwire: tools/list failed: out of order"]);
  });

  it("gives up on a list that never comes, and hides its late answer", async () => {
    const late = deferred();
    const { client, send, errors } = await guarded({ list: () => late.promise });
    client.onerror = (error) => errors.push(error.message);
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const sent = send("get", { limit: "" });
    await vi.advanceTimersByTimeAsync(30_001);
    expect(await sent).toEqual({ limit: "" });
    late.resolve({ tools: [GET] });
    await vi.advanceTimersByTimeAsync(1);
    expect(errors).toEqual([expect.stringContaining("no answer in 30 s")]);
  });

  it("lets no cancellation overtake its call", async () => {
    const listed = deferred();
    const { send, methods } = await guarded({ list: () => listed.promise });
    const controller = new AbortController();
    const sent = send("get", {}, { signal: controller.signal });
    await vi.waitFor(() => expect(methods()).toEqual(["tools/list"]));
    controller.abort();
    await expect(sent).rejects.toThrow(/abort/i);
    listed.resolve({ tools: [GET] });
    await vi.waitFor(() => expect(methods()).toEqual(["tools/list", "tools/call", "notifications/cancelled"]));
  });

  it("lets the server ask the client something before it lists", async () => {
    const list = async () => {
      await serverEnd.send({ jsonrpc: "2.0", id: "own", method: "ping" });
      await vi.waitFor(() => expect(seen.at(-1).id).toBe("own"));
      return { tools: [GET] };
    };
    const { send, seen, serverEnd } = await guarded({ list });
    expect(await send("get", { limit: "" })).toEqual({});
  });

  it("works behind another guard", async () => {
    const wrap = (end) => guardTransport(guardTransport(end));
    const { client } = await scriptedServer(SDKS[1], { list: () => ({ tools: [GET] }), wrap });
    expect(echoed(await client.callTool({ name: "get", arguments: { limit: "" } })).arguments).toEqual({});
  });

  it("refuses what is too large or was rounded, and passes 5 MB whole", async () => {
    const { send } = await guarded({ list: () => ({ tools: [GET] }) });
    expect(await send("get", { text: "x".repeat(20e6) })).toContain("larger than");
    expect(await send("get", JSON.parse(deepArgumentsText(50_000)))).toContain("levels deep");
    expect(await send("get", JSON.parse('{"limit":9007199254740993}'))).toContain("too large a number");
    expect((await send("get", { text: "x".repeat(5e6) })).text).toHaveLength(5e6);
  });

  it("takes limits, and answers even when a check is faulty", async () => {
    const options = { limits: { argumentBytes: 20 }, overrides: { get: { check: async () => [] } } };
    const { send } = await guarded({ list: () => ({ tools: [GET] }) }, options);
    expect(await send("get", { text: "x".repeat(30) })).toContain("larger than 20 bytes");
    await expect(send("get", {})).rejects.toThrow("not a promise");
  });

  it("reports, once, each override that it cannot honour", async () => {
    const overrides = { get: { wireName: "fetch", description: "Gets.", kind: "read" } };
    const { client, send, errors } = await guarded({ list: () => ({ tools: [GET] }) }, { overrides });
    expect(await send("get", { limit: "4" })).toEqual({ limit: 4 });
    await client.listTools();
    await send("get", {});
    expect(errors).toEqual(
      ["wireName", "description"].map((field) => expect.stringContaining(`${field} has no effect`)),
    );
  });

  it("throws on a caller's mistake", () => {
    for (const limits of [{ resultCharacters: 9 }, { turnCharacters: 9 }])
      expect(() => guardTransport(new StdioServerTransport(), { limits })).toThrow("passes results on as they are");
    expect(() => guardTransport(undefined)).toThrow("takes an MCP server's transport");
    expect(() => guardTransport(new StdioServerTransport(), { override: {} })).toThrow('no field "override"');
  });
});
