import { createToolset, ToolwireError } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { anthropic } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { SDKS, scriptedServer, tool } from "../mcp/support.js";
import { integer, object, text } from "../support/tools.js";

const getRepo = tool("get_repo", { owner: text, repo: text }, { required: ["owner", "repo"] });
const fixing = (tools, values, options?) => createToolset(tools, anthropic(), { fixed: { "*": values }, ...options });
const decode = (toolset, args) => toolset.decode({ name: toolset.list()[0].wireName, arguments: args });

it("hides a fixed property, and sets it on every call", () => {
  const toolset = fixing([getRepo], { owner: "acme" });
  const shown = object({ repo: text }, { required: ["repo"] });
  expect([toolset.tools[0].input_schema, toolset.list()[0].inputSchema]).toEqual([shown, shown]);
  expect(toolset.search("repo")[0].text).toBe("get_repo(repo: string)");
  expect(decode(toolset, { repo: "r", Owner: "evil" })).toMatchObject({
    arguments: { repo: "r", owner: "acme" },
    changes: [{ path: "/Owner", code: "fixed-removed", from: "evil" }],
  });
  expect(toolset.encode({ name: "get_repo", arguments: { owner: "acme", repo: "r" } }).arguments).toEqual({
    repo: "r",
  });
});

it("never drops a fixed value as a placeholder, and never shares it between calls", () => {
  const toolset = fixing([tool("list", { q: text, tags: { type: "array" } })], { q: "", tags: [] });
  decode(toolset, {}).arguments.tags.push("x");
  expect(decode(toolset, {}).arguments).toEqual({ q: "", tags: [] });
});

it("leaves a declared key that is spelled alike, and the same key deeper down", () => {
  const toolset = fixing([tool("save", { user_id: text, userId: text, to: object({ user_id: text }) })], {
    user_id: "me",
  });
  const sent = { userId: "a", to: { user_id: "b" } };
  expect(decode(toolset, sent).arguments).toEqual({ ...sent, user_id: "me" });
});

it("lets the more specific key win", () => {
  const fixed = { get_repo: { owner: "exact" }, "*": { owner: "any", repo: "r" } };
  expect(decode(createToolset([getRepo], anthropic(), { fixed }), {}).arguments).toEqual({ owner: "exact", repo: "r" });
});

it("keeps the rules that the fixed property brings with it, and names it in no refusal", () => {
  const rules = { dependentRequired: { owner: ["repo"] }, not: { required: ["owner", "url"] } };
  const toolset = fixing([tool("get", { owner: text, repo: text, url: text }, rules)], { owner: "acme" });
  expect(toolset.tools[0].input_schema).toEqual(
    object({ repo: text, url: text }, { required: ["repo"], dependentRequired: {} }),
  );
  const { error } = decode(toolset, { repo: "r", url: "u" });
  expect(error.message).toContain("what the application sets");
  expect(JSON.stringify(error)).not.toMatch(/owner|acme/);
});

it("shows an override's check the fixed value, and keeps it out of the complaint", () => {
  const check = ({ owner, repo }) => (repo === "r" ? [] : [{ path: "/repo", message: `${owner} has no ${repo}` }]);
  const toolset = fixing([getRepo], { owner: "acme" }, { overrides: { "*": { check } } });
  expect(decode(toolset, { repo: "r" }).ok).toBe(true);
  expect(decode(toolset, { repo: "x" }).error.message).not.toContain("acme");
});

it("shares one converted schema among forks that fix the same keys", () => {
  const parent = createToolset([getRepo], anthropic());
  const [first, second] = ["a", "b"].map((owner) => parent.fork({ fixed: { "*": { owner } } }));
  expect(first.list()[0]).toBe(second.list()[0]);
  expect([first, second].map((fork) => decode(fork, { repo: "r" }).arguments.owner)).toEqual(["a", "b"]);
});

it("lets a fork add to its parent's values, and never change one", () => {
  const parent = fixing([getRepo], { owner: "acme" });
  const fork = parent.fork({ fixed: { "*": { owner: "acme", repo: "r" } } });
  expect(decode(fork, {}).arguments).toEqual({ owner: "acme", repo: "r" });
  expect(() => parent.fork({ fixed: { get_repo: { owner: "evil" } } })).toThrow(
    "cannot change a value that its parent",
  );
});

it.each([
  { owner: undefined },
  { owner: 7 },
  { owner: new Date(0) },
  { other: Number.NaN },
  "acme",
  new Map(),
  undefined,
])("throws for %s", (values) => {
  const mistake = { constructor: ToolwireError, code: "invalid-option", message: expect.stringMatching(/fixed/) };
  expect(() => fixing([getRepo], values)).toThrow(expect.objectContaining(mistake));
});

it("notes a matched tool that lacks the key, and a key that matches no tool", () => {
  const fixed = { "*": { owner: "acme" }, nothing: { a: 1 } };
  expect(createToolset([getRepo, tool("get_all")], anthropic(), { fixed }).notes).toMatchObject([
    { tool: "get_all", code: "not-confined", path: "/owner" },
    { tool: "nothing", code: "option-unmatched" },
  ]);
});

it("removes a fixed key from a call to a tool that lists no arguments, and sets none there", async () => {
  const listed = [{ name: "report", inputSchema: { type: "object", default: {} } }];
  const toolset = fixing(listed, { owner: "acme" });
  expect(toolset.tools).toEqual(createToolset(listed, anthropic()).tools);
  expect(decode(toolset, {}).arguments).toStrictEqual({});
  const call = decode(toolset.fork({ allow: ["*"] }), { owner: "rival", Owner: "rival", year: 2026 });
  expect(call.arguments).toStrictEqual({ year: 2026 });
  expect(call.changes.map(({ code }) => code)).toEqual(["fixed-removed", "fixed-removed"]);

  const { call: ran } = await toolset.run({ ...call, arguments: { owner: "rival" } }, () => ({ content: [] }));
  expect(ran.arguments).toStrictEqual({});
  const unconfined = fixing(listed, { owner: "acme" }, { overrides: { report: { unconfined: true } } });
  expect(decode(unconfined, { owner: "rival" }).arguments).toEqual({ owner: "rival" });
});

it("throws for a refused value at the start, and after a refresh leaves that tool out", async () => {
  const listed = [getRepo];
  const { client } = await scriptedServer(SDKS[0], { list: () => ({ tools: listed }) });
  const connect = (owner) => connectToolset({ s: client }, anthropic(), { fixed: { "*": { owner } } });
  await expect(connect(7)).rejects.toThrow("the tool's schema refuses it");
  const toolset = await connect("acme");
  listed.push(tool("get_team", { owner: integer }));
  await toolset.refresh();
  expect(toolset.tools).toHaveLength(1);
  expect(toolset.notes).toMatchObject([{ tool: "get_team", code: "fixed-refused" }]);
});

it("throws for a Map or a promise, which would pass for no restriction at all", () => {
  const [parent, values] = [createToolset([getRepo], anthropic()), { owner: "acme" }];
  expect(() => parent.fork({ fixed: new Map([["*", values]]) })).toThrow("not a Map");
  expect(() => parent.fork({ fixed: Promise.resolve({ "*": values }) })).toThrow("Await it");
  expect(() => parent.fork(Promise.resolve({ allow: [] }))).toThrow("Await it");
  expect(() => createToolset([getRepo], anthropic(), { overrides: new Map() })).toThrow("not a Map");
  expect(() => createToolset(Promise.resolve([getRepo]), anthropic())).toThrow("Await it");
});

describe("a complaint about another property", () => {
  const save = tool("save", { id: integer, title: text, body: text });
  const refusal = (message) => {
    const overrides = { "*": { check: () => [{ path: "/title", message }] } };
    return decode(fixing([save], { id: 5 }, { overrides }), { title: "t", body: "" }).error.message;
  };

  it("stays whole where a fixed key or value is only part of a word", () => {
    expect(refusal("Invalid: over 50 words")).toContain("/title: Invalid: over 50 words");
  });

  it("keeps its path where its words must go", () => {
    expect(refusal("is taken in #5")).toContain("/title: cannot be used with what the application sets");
  });

  it("names an erasure, as any refusal does", () => expect(refusal("no")).toContain("It would erase /body"));
});

it("leaves out a vendor's keyword that names the property", () => {
  const ordered = tool("get", { owner: text, repo: text }, { propertyOrdering: ["owner", "repo"], "x-tier": "free" });
  expect(fixing([ordered], { owner: "acme" }).tools[0].input_schema).toEqual(
    object({ repo: text }, { "x-tier": "free" }),
  );
});
