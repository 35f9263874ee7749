import { describe, expect, it } from "vitest";
import { echoed, tool } from "../mcp/support.js";
import { commandClient, deepSchemaText, echoServer, scratchFile } from "./support.js";

const proxied = (server, ...flags) => ["proxy", ...flags, "--", ...server];

describe("toolwire proxy", () => {
  it.each([["gemini"], ["gemini", "--dialect", "openapi"]].map((flags) => [flags]))(
    "lists in the dialect of %j, and decodes the calls",
    async (flags) => {
      const tools = [null, { name: "bad", inputSchema: "none" }, tool("a.b", { $top: { type: "integer" }, all: true })];
      const deep = `{"name":"deep","inputSchema":{"type":"object"},"outputSchema":${deepSchemaText(20_000)}}`;
      const file = scratchFile(`[${deep},${JSON.stringify(tools).slice(1)}`);
      const client = await commandClient(proxied(echoServer(file), "--provider", ...flags), { sdk: "v1" });
      const listed = (await client.listTools()).tools;
      expect(listed).toMatchObject([
        { name: "a.b", inputSchema: { type: "object", properties: { top: { type: "integer" } } } },
      ]);
      expect(echoed(await client.callTool({ name: "a.b", arguments: { top: "3" } }))).toEqual({ $top: 3 });
    },
  );

  it("does not widen for OpenAI", async () => {
    const tools = [tool("get", { tags: { type: "array" } })];
    const client = await commandClient(proxied(echoServer(scratchFile(tools)), "--provider", "openai-chat"));
    expect((await client.listTools()).tools[0].inputSchema.properties).toEqual({ tags: { type: "array", items: {} } });
  });

  it.each([
    ["--offer-null", undefined],
    ["--strict", ["limit"]],
  ])("offers null with %s, and logs each change, refusal and refused name", async (flag, required) => {
    const [tools, log] = [[tool("get.all", { limit: { type: "integer" } })], []];
    const argv = proxied(echoServer(scratchFile(tools)), "--provider", "openai-chat", flag);
    const client = await commandClient(argv, { log });
    const [{ inputSchema }] = (await client.listTools()).tools;
    expect([inputSchema.properties.limit.type, inputSchema.required]).toEqual([["integer", "null"], required]);
    expect(echoed(await client.callTool({ name: "get.all", arguments: { limit: null } }))).toEqual({});
    await client.callTool({ name: "get.all", arguments: { limit: "many" } });
    expect(log).toEqual([
      expect.stringContaining("[name-refused]"),
      "toolwire: get.all /limit: null-dropped\n",
      expect.stringMatching(/^toolwire: get.all: refused, .*\/limit.*\n$/),
    ]);
  });
});
