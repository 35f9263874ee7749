import { getEventListeners } from "node:events";
import { connectToolset } from "toolwire/mcp";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { responseWith } from "../support/profiles.js";
import { deferred, echo, SDKS, scriptedServer, tool } from "./support.js";

const names = (toolset) => toolset.tools.map(({ name }) => name);
const codes = (toolset) => toolset.notes.map(({ server, tool, code }) => [server, tool, code]);
const asking = (name, args = {}) => responseWith("anthropic", [{ name, arguments: args }]);
const textOf = (replies) => replies[0].content[0].content[0].text;
const broken = () => {
  throw new Error("out of order");
};

describe.each(SDKS)("connectToolset, with $sdk clients", (sdk) => {
  const clientOf = async (list, call?) => (await scriptedServer(sdk, { list, call })).client;
  const listing = (...tools) => clientOf(() => ({ tools }));

  it.each([broken, async () => broken()])("takes a change even if onChange fails", async (onChange) => {
    const tools = [tool("one")];
    const toolset = await connectToolset({ a: await clientOf(() => ({ tools })) }, anthropic(), { onChange });
    tools.push(tool("two"));
    await toolset.refresh();
    expect(names(toolset)).toEqual(["a__one", "a__two"]);
  });

  it("sends each call to its own server, normalized", async () => {
    const get = tool("get", { limit: { type: "integer" } });
    const answering = (label) =>
      clientOf(
        () => ({ tools: [get] }),
        (params) => echo([label, params]),
      );
    const toolset = await connectToolset({ a: await answering("A"), b: await answering("B") }, anthropic());
    expect(names(toolset)).toEqual(["a__get", "b__get"]);
    expect(textOf(await toolset.dispatch(asking("b__get", { limit: "" })))).toBe('["B",{"name":"get","arguments":{}}]');
    const { result } = await toolset.fork().run(toolset.decode({ name: "a__get", arguments: { limit: "4" } }));
    expect(result).toEqual(echo(["A", { name: "get", arguments: { limit: 4 } }]));
  });

  it("cancels the call that is running, and none that has ended", async () => {
    const controller = new AbortController();
    const call = ({ name }) => (name === "quick" ? echo(1) : new Promise(() => controller.abort(new Error("stop"))));
    const { client, seen } = await scriptedServer(sdk, {
      list: () => ({ tools: [tool("quick"), tool("slow")] }),
      call,
    });
    const toolset = await connectToolset({ s: client }, anthropic());
    await toolset.dispatch(asking("s__quick"), { signal: controller.signal });
    expect(getEventListeners(controller.signal, "abort")).toEqual([]);
    expect(textOf(await toolset.dispatch(asking("s__slow"), { signal: controller.signal }))).toContain("stop");
    const cancelled = () => seen.filter(({ method }) => method === "notifications/cancelled");
    const slow = seen.find(({ params }) => params?.name === "slow");
    await vi.waitFor(() => expect(cancelled().map(({ params }) => params.requestId)).toEqual([slow.id]));
  });

  it.each([
    [undefined, 59_000, "done"],
    [undefined, 61_000, "timed out"],
    [5_000, 6_000, "timed out"],
    [600_000, 599_000, "done"],
    [Infinity, 86_400_000, "done"],
  ])("with a timeout of %s, answers a call of %d ms as %s", async (timeout, duration, expected) => {
    const call = () => new Promise((done) => setTimeout(done, duration, echo("done")));
    const client = await clientOf(() => ({ tools: [tool("slow")] }), call);
    const toolset = await connectToolset({ s: client }, anthropic(), { timeout });
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const replies = toolset.fork().dispatch(asking("s__slow"));
    await vi.advanceTimersByTimeAsync(duration);
    expect(textOf(await replies)).toContain(expected);
  });

  it("reads every page, and takes an empty cursor", async () => {
    const pages = new Map([
      [undefined, { tools: [tool("one")], nextCursor: "" }],
      ["", { tools: [], nextCursor: "x" }],
      ["x", { tools: [tool("two")], nextCursor: null }],
    ]);
    const toolset = await connectToolset({ s: await clientOf(({ cursor }) => pages.get(cursor)) }, anthropic());
    expect([names(toolset), toolset.notes]).toEqual([["s__one", "s__two"], []]);
  });

  it("stops on cursors that loop or never end", async () => {
    const next = (cursor = "0") => String(Number(cursor) + 1);
    const clients = {
      same: await clientOf(() => ({ tools: [tool("one")], nextCursor: "again" })),
      idle: await clientOf(({ cursor }) => ({ tools: cursor ? [] : [tool("one")], nextCursor: next(cursor) })),
      growing: await clientOf(({ cursor }) => ({ tools: [tool(`t${cursor}`)], nextCursor: next(cursor) })),
    };
    const toolset = await connectToolset(clients, openaiChat());
    expect(toolset.tools.map((entry) => entry.function.name)).toEqual(["same__one", "idle__one"]);
    expect(codes(toolset)).toEqual(Object.keys(clients).map((server) => [server, "*", "cursor-loop"]));
  });

  it("lets neither a failed server nor a malformed tool cost the others", async () => {
    const clients = {
      down: await clientOf(broken),
      odd: await clientOf(() => ({ tools: "none" })),
      mixed: await listing(null, { name: "bad", inputSchema: "none" }, tool("good")),
    };
    const toolset = await connectToolset(clients, anthropic());
    expect(codes(toolset)).toEqual([
      ["mixed", "", "tool-unreadable"],
      ["mixed", "bad", "tool-unreadable"],
      ["down", "*", "list-failed"],
      ["odd", "*", "list-failed"],
    ]);
    expect(toolset.notes[2].message).toContain("out of order");
    expect(textOf(await toolset.dispatch(asking("mixed__good")))).toContain('"name":"good"');
  });

  it("refreshes in place, for forks too, and keeps what is loaded", async () => {
    let tools = [tool("alpha"), tool("beta")];
    const toolset = await connectToolset({ s: await clientOf(() => ({ tools })) }, anthropic(), {
      search: { native: false },
    });
    const fork = toolset.fork();
    await fork.dispatch(asking("tool_search", { query: "beta" }));
    tools = [tool("gamma"), tool("beta", { added: { type: "string" } })];
    await toolset.refresh();
    expect([fork.loaded, toolset.loaded]).toEqual([["s__beta"], []]);
    expect(fork.tools[1].input_schema.properties).toEqual({ added: { type: "string" } });
    expect([fork.search("gamma").length, fork.search("alpha").length]).toEqual([1, 0]);
  });

  it("keeps a server's tools while its list fails", async () => {
    let list = () => ({ tools: [tool("one")] });
    const toolset = await connectToolset({ s: await clientOf(() => list()) }, anthropic());
    list = broken;
    await toolset.refresh();
    expect([names(toolset), codes(toolset)]).toEqual([["s__one"], [["s", "*", "list-failed"]]]);
    list = () => ({ tools: [tool("two")] });
    await toolset.refresh();
    expect([names(toolset), codes(toolset)]).toEqual([["s__two"], []]);
  });

  it("lets no older list win", async () => {
    const slow = deferred();
    const answers = [{ tools: [] }, slow.promise, { tools: [tool("newer")] }];
    const toolset = await connectToolset({ s: await clientOf(() => answers.shift()) }, anthropic());
    const older = toolset.refresh();
    await toolset.refresh();
    slow.resolve({ tools: [tool("older")] });
    await older;
    expect(names(toolset)).toEqual(["s__newer"]);
  });

  it("keeps a vanished tool defined under native search, but neither finds nor sends it", async () => {
    let tools = [tool("alpha"), tool("beta")];
    const { client, seen } = await scriptedServer(sdk, { list: () => ({ tools }) });
    const toolset = await connectToolset({ s: client }, anthropic(), { search: { native: true } });
    const before = toolset.tools;
    tools = [tool("gamma"), tool("beta")];
    await toolset.refresh();
    expect(toolset.tools.slice(0, 3)).toEqual(before);
    expect(names(toolset).at(-1)).toBe("s__gamma");
    expect(toolset.search("alpha")).toEqual([]);
    expect(textOf(await toolset.dispatch(asking("s__alpha")))).toContain("no longer offers");
    expect(seen.filter(({ method }) => method === "tools/call")).toEqual([]);
  });

  it("takes __proto__ as a server's name", async () => {
    const toolset = await connectToolset({ ["__proto__"]: await listing(tool("constructor")) }, anthropic());
    expect(textOf(await toolset.dispatch(asking(names(toolset)[0])))).toContain('"name":"constructor"');
  });

  it("throws on a caller's mistake", async () => {
    const client = await listing(tool("one"));
    await expect(connectToolset(client, anthropic())).rejects.toThrow("one for each server");
    await expect(connectToolset({ s: [tool("one")] }, anthropic())).rejects.toThrow('server "s" must be an MCP Client');
    await expect(connectToolset({ s: client }, anthropic(), { serch: {} })).rejects.toThrow('no field "serch"');
    await expect(connectToolset({ s: client }, anthropic(), { timeout: 0 })).rejects.toThrow("above 0, or Infinity");
    const toolset = await connectToolset({ s: client }, anthropic());
    await expect(toolset.dispatch(asking("s__one"), () => echo(1))).rejects.toThrow("takes no execute");
    await expect(toolset.run(toolset.decode({ name: "s__one" }), () => echo(1))).rejects.toThrow("takes no execute");
  });
});
