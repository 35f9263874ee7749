import { describe, expect, it, vi } from "vitest";
import { scratchFile } from "../cli/support.js";
import { deferred, echo, echoed, tool } from "../mcp/support.js";
import { gateway, httpServer, MODERN, plainServer, textOf } from "./support.js";

const GET = { ...tool("get_weather", { days: { type: "integer" } }), description: "The forecast." };
const SAVE = tool("save_note", { title: { type: "string" }, "dry-run": { type: "boolean" } }, { required: ["title"] });
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const CHANGED = "notifications/tools/list_changed";

describe("toolwire serve", () => {
  it.each([{ sdk: "v1" }, MODERN])("stands for an old and a current server, to the host %j", async (host) => {
    const _meta = { mine: 1, ui: { resourceUri: "ui://map" } };
    const shown = { ...GET, title: "Weather", annotations: { readOnlyHint: true }, _meta };
    const servers = { old: await plainServer([shown]), now: (await httpServer([SAVE])).entry };
    const { list, call, log } = await gateway(servers, [], host);
    expect(await list()).toEqual([
      { ...shown, name: "old__get_weather" },
      { ...SAVE, name: "now__save_note" },
    ]);
    expect(echoed(await call("old__get_weather", { days: "" }))).toEqual({});
    expect(echoed(await call("now__save_note", { title: "T", dry_run: true }))).toEqual({
      title: "T",
      "dry-run": true,
    });
    expect(echoed(await call("now__save_note", {}))).toContain("/title");
    expect(echoed(await call("now__nope"))).toContain("no tool named");
    expect(log()).toMatch(
      /old__get_weather \/days: blank-dropped\n.*now__save_note \/dry-run: .*\n.*save_note: refused, .*title/,
    );
  });

  it("takes a view's call by the server's own name for a tool, unless two servers could be meant", async () => {
    const show = { ...tool("show"), _meta: { ui: { resourceUri: "ui://map" } } };
    const { call } = await gateway({
      a: await plainServer([show, GET]),
      b: await plainServer([show]),
      plain: await plainServer([SAVE]),
    });
    expect(echoed(await call("get_weather", { days: 1 }))).toEqual({ days: 1 });
    for (const name of ["show", "save_note"]) expect(textOf(await call(name))).toContain("no tool named");
  });

  it("reads arguments that come as null, or as JSON text", async () => {
    const { call } = await gateway({ s: await plainServer([GET]) });
    expect(echoed(await call("s__get_weather", null))).toEqual({});
    expect(echoed(await call("s__get_weather", '{"days":3}'))).toEqual({ days: 3 });
  });

  it("lists a provider's wire schemas, and tells the model of a null that was not offered", async () => {
    const servers = { s: await plainServer([SAVE]) };
    const padded = { title: "T", "dry-run": null };
    const strict = await gateway(servers, ["--provider", "openai-responses", "--strict"]);
    const [{ inputSchema }] = await strict.list();
    expect([inputSchema.required, inputSchema.properties["dry-run"].type]).toEqual([
      Object.keys(padded),
      ["boolean", "null"],
    ]);
    expect(textOf(await strict.call("s__save_note", padded))).toBe('{"title":"T"}');
    expect(textOf(await (await gateway(servers)).call("s__save_note", padded))).toMatch(/^{"title":"T"}\n.*dry-run/);
  });

  it("lists more tools than the provider takes, with a warning", async () => {
    const tools = Array.from({ length: 129 }, (_, index) => tool(`get_${index}`));
    const { names, log } = await gateway({ s: await plainServer(tools) }, ["--provider", "openai-chat"]);
    expect([(await names()).length, log()]).toEqual([129, expect.stringContaining("takes 128 tools")]);
  });

  it("lists what a host can read of malformed tools", async () => {
    const sound = { ...tool("sound"), outputSchema: { $schema: DRAFT_7, type: "object", required: ["a"] } };
    const tools = [
      null,
      { name: "untyped", inputSchema: { properties: { a: { type: "string" } } }, annotations: "none" },
      { ...tool("open", { a: true }), outputSchema: 7, description: 7 },
      { ...tool("dangling"), outputSchema: { type: "object", properties: { a: { $ref: "#/$defs/gone" } } } },
      sound,
    ];
    const { list, log } = await gateway({ s: await plainServer(tools) }, [], { sdk: "v1" });
    expect(await list()).toEqual([
      tool("s__untyped", { a: { type: "string" } }),
      tool("s__open", { a: {} }),
      tool("s__dangling"),
      { ...sound, name: "s__sound", outputSchema: { type: "object", required: ["a"] } },
    ]);
    expect(log()).toContain("s__untyped: its annotations is malformed");
  });

  it("serves only what is allowed, under overrides", async () => {
    const overrides = scratchFile({ "s/get_weather": { properties: { "/days": { empty: "absent" } } } });
    const flags = ["--allow", "s/get_*", "--overrides", overrides];
    const { names, call } = await gateway({ s: await plainServer([GET, SAVE]) }, flags);
    expect([await names(), echoed(await call("s__get_weather", { days: 0 }))]).toEqual([["s__get_weather"], {}]);
    expect(echoed(await call("s__save_note", { title: "T" }))).toContain("no tool named");
  });

  it("never serves what is denied, on any road", async () => {
    const flags = ["--allow", "s/*", "--deny", "save_*", "--deny", "s__drop", "--deny", "s/typo"];
    const servers = { s: await plainServer([GET, SAVE, tool("drop")]) };
    const [all, pair] = [await gateway(servers, flags), await gateway(servers, [...flags, "--search-pair"])];
    const inner = { name: "s__save_note", arguments: { title: "T" } };
    expect(await all.names()).toEqual(["s__get_weather"]);
    expect(textOf(await all.call(inner.name, inner.arguments))).toContain("no tool named");
    expect(textOf(await pair.call("tool_call", inner))).toContain("no tool named");
    expect(textOf(await pair.call("tool_search", { query: "save note" }))).not.toContain(inner.name);
    expect(all.log().match(/--deny.*/g)).toEqual(['--deny "s/typo" matches no tool.']);
  });

  it("shortens a long result, and so promises no structured one", async () => {
    const text = `start${"x".repeat(5_000)}end`;
    const answer = () => ({ content: [{ type: "text", text }], structuredContent: { text } });
    const { entry } = await httpServer([{ ...GET, outputSchema: { type: "object" } }], answer);
    const { list, call } = await gateway({ s: entry }, ["--result-characters", "200"]);
    expect((await list())[0]).not.toHaveProperty("outputSchema");
    const result = await call("s__get_weather");
    expect([textOf(result).length <= 200, result.structuredContent]).toEqual([true, undefined]);
    expect(textOf(result)).toMatch(/^start.*left out.*end$/s);
  });

  it("passes on progress, a cancellation and a change of the list", async () => {
    const [tools, cancelled] = [[GET], deferred()];
    const { entry, handler } = await httpServer(tools, async (_params, { signal, notify, _meta }) => {
      signal.addEventListener("abort", cancelled.resolve);
      await notify({
        method: "notifications/progress",
        params: { progressToken: _meta.progressToken, progress: 1, total: 2 },
      });
      await cancelled.promise;
      return echo({});
    });
    const { names, call, announced } = await gateway({ s: entry });
    await names();
    const controller = new AbortController();
    const onprogress = (progress) => controller.abort(JSON.stringify(progress));
    await expect(
      call("s__get_weather", {}, { signal: controller.signal, onprogress, timeout: 10_000 }),
    ).rejects.toThrow('"progress":1,"total":2');
    await cancelled.promise;

    tools.push(SAVE);
    handler.notify.toolsChanged();
    await vi.waitFor(() => expect(announced).toEqual([CHANGED]), { timeout: 10_000 });
    expect(await names()).toEqual(["s__get_weather", "s__save_note"]);
  });
});

describe("a server that fails behind the gateway", () => {
  it("costs only its own tools, shows no secret, and is tried again at the next list", async () => {
    let isDown = true;
    const refuse = ({ method }, { headers }) =>
      isDown && method === "initialize" && new Response(`Bad key ${headers.get("key").slice(7)}`, { status: 401 });
    const bad = { ...(await plainServer([SAVE], refuse)), headers: { key: "Bearer 1" } };
    const { names, log, announced } = await gateway({ bad, good: await plainServer([GET]) });
    expect(await names()).toEqual(["good__get_weather"]);
    expect(log()).toContain("(HTTP 401: Bad key ***)");
    expect(log()).toContain("good: 1 tool.");
    isDown = false;
    await names();
    await vi.waitFor(() => expect(announced).toEqual([CHANGED]), { timeout: 10_000 });
    expect(await names()).toEqual(["bad__save_note", "good__get_weather"]);
  });

  it("gets a new session when it has forgotten the old one, and never a call twice otherwise", async () => {
    const calls = [];
    const intercept = ({ method, params }, { headers }) => {
      if (method !== "tools/call") return;
      calls.push(headers.get("mcp-session-id"));
      if (calls.at(-1) === "1") return new Response(null, { status: 404 });
      if (params.arguments.days === 2) return new Response("Oops", { status: 500 });
    };
    const { call } = await gateway({ s: await plainServer([GET], intercept) });
    expect(echoed(await call("s__get_weather", { days: 1 }))).toEqual({ days: 1 });
    expect(echoed(await call("s__get_weather", { days: 2 }))).toContain("HTTP 500");
    expect(calls).toEqual(["1", "2", "2"]);
  });
});

describe("the gateway's search", () => {
  it("answers once the host has listed again", async () => {
    const { client, names, call, log } = await gateway({ s: await plainServer([GET, SAVE]) }, ["--search"]);
    const lists = [await names()];
    client.setNotificationHandler(CHANGED, async () => void lists.push(await names()));
    const reply = textOf(await call("tool_search", { query: "forecast" }));
    expect(lists).toEqual([["tool_search"], ["tool_search", "s__get_weather"]]);
    expect(reply).toContain("s__get_weather");
    expect(reply + log()).not.toContain("--search-pair");
  });

  it("as a pair shows whole schemas, judges the inner call, and never changes the list", async () => {
    const set = tool(
      "get_owner",
      { id: { type: ["string", "null"] }, tags: { type: "array" } },
      { required: ["id", "tags"] },
    );
    const { names, call, announced } = await gateway({ s: await plainServer([GET, set]) }, ["--search-pair"]);
    const through = async (name, args) => echoed(await call("tool_call", { name, arguments: args }));
    expect(await names()).toEqual(["tool_search", "tool_call"]);
    expect(textOf(await call("tool_search", { query: "forecast" }))).toContain(JSON.stringify(GET.inputSchema));
    expect(textOf(await call("tool_search", { query: "zzz" }))).toContain("No tool matches");
    expect(await through("s__get_weather", '{"days":"3"}')).toEqual({ days: 3 });
    expect(await through("s__get_owner", { id: null, tags: [] })).toEqual({ id: null, tags: [] });
    expect(await through("s__get_weather", { days: "soon" })).toContain("/days");
    expect(await call("tool_call", { name: "s__get_weather", days: 3 })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("/days") }],
    });
    expect([announced, await names()]).toEqual([[], ["tool_search", "tool_call"]]);
  });

  it("as a pair takes the arguments as JSON text where the provider has no open object", async () => {
    const flags = ["--search-pair", "--provider", "gemini", "--dialect", "openapi"];
    const { list, call } = await gateway({ s: await plainServer([GET]) }, flags);
    expect((await list())[1].inputSchema.properties.arguments.type).toBe("string");
    expect(echoed(await call("tool_call", { name: "s__get_weather", arguments: '{"days":3}' }))).toEqual({ days: 3 });
  });
});
