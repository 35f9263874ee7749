import { createToolset, ToolwireError } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { SDKS, scriptedServer, tool } from "../mcp/support.js";
import { responseWith } from "../support/profiles.js";

const reading = (name) => ({ ...tool(name), annotations: { readOnlyHint: true } });
const tools = { git: [reading("get_repo"), reading("get_me"), tool("delete_repo")], vault: [tool("read_repo_secret")] };
const open = (options, profile = anthropic()) => createToolset(tools, profile, options);
const names = (toolset) => toolset.list().map(({ wireName }) => wireName);
const asking = (name, args = {}) => responseWith("anthropic", [{ name, arguments: args }]);
const readOnly = ({ annotations }) => annotations?.readOnlyHint;

describe("allow", () => {
  it.each([[["git/get_*"]], [readOnly]])("%j decides what is listed and offered", (allow) => {
    const toolset = open({ allow });
    expect(names(toolset)).toEqual(["git__get_repo", "git__get_me"]);
    expect(toolset.tools.map(({ name }) => name)).toEqual(names(toolset));
  });

  it("answers for a forbidden tool as for one that does not exist", () => {
    const bare = createToolset({ git: tools.git.slice(0, 2) }, anthropic());
    const sent = { name: "git__delete_repo", arguments: {} };
    expect(open({ allow: readOnly }).decode(sent)).toEqual(bare.decode(sent));
  });

  it("keeps a forbidden tool from other, also under the name that it had before an override", async () => {
    const other = vi.fn(() => ({ content: [] }));
    const toolset = open({ allow: readOnly, overrides: { delete_repo: { wireName: "destroy" } } });
    for (const name of ["destroy", "functions.destroy", "git__delete_repo", "my_own"]) {
      await toolset.dispatch(asking(name), vi.fn(), { other });
    }
    expect(other.mock.calls.map(([{ name }]) => name)).toEqual(["my_own"]);
  });

  it("gives no place among the hits, and no word of its server", async () => {
    const toolset = open({ allow: ["get_me"], search: { pinned: ["delete_repo"], loaded: ["git__get_repo"] } });
    expect(toolset.search("get repo", { limit: 1 }).map(({ name }) => name)).toEqual(["get_me"]);
    const replies = await toolset.dispatch(asking("tool_search", { query: "zebra" }), vi.fn());
    expect(JSON.stringify([toolset.tools, replies, toolset.load(["*_repo"])])).not.toMatch(/vault|_repo/);
  });

  it("counts only allowed tools against a provider's limit", () => {
    const many = Array.from({ length: 200 }, (_, index) => tool(`t${index}`));
    expect(createToolset(many, openaiChat(), { allow: ["t19*"] }).tools).toHaveLength(11);
  });

  it("only narrows in a fork, and ignores later edits of the list", () => {
    const allow = ["git/*"];
    const parent = open({ allow });
    allow.push("*");
    expect(names(parent.fork({ allow: ["*_repo*"] }).fork({ allow: () => true }))).toEqual([
      "git__get_repo",
      "git__delete_repo",
    ]);
    expect(names(parent.fork({ allow: [] }).fork())).toEqual([]);
  });

  it("holds for tools that a refresh brings", async () => {
    const listed = [reading("get_a")];
    const { client } = await scriptedServer(SDKS[1], { list: () => ({ tools: listed }) });
    const parent = await connectToolset({ s: client }, anthropic(), { allow: ["*_a", "*_b"] });
    const fork = parent.fork({ allow: readOnly });
    const [stored] = fork.calls(asking("s__get_a"));
    listed.splice(0, 1, tool("get_a"), reading("get_b"), reading("get_c"));
    await parent.refresh();
    expect([names(parent), names(fork)]).toEqual([["s__get_a", "s__get_b"], ["s__get_b"]]);
    expect((await fork.run(stored)).result).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('no tool named "s__get_a"') }],
    });
  });

  it.each([["git/*"], [null], [[1]], [async () => false]])("throws for %s", (allow) => {
    const mistake = expect.objectContaining({
      constructor: ToolwireError,
      code: "invalid-option",
      message: expect.stringMatching(/^allow\b/),
    });
    expect(() => open({ allow })).toThrow(mistake);
    expect(() => open({}).fork({ allow })).toThrow(mistake);
  });

  it("notes a key that matches nothing", () => {
    expect(open({ allow: ["gti/*"] }).notes).toMatchObject([{ tool: "gti/*", code: "option-unmatched" }]);
  });
});

describe("an override's wireName", () => {
  it("is the name in both directions, beside its description", () => {
    const toolset = open({ overrides: { "git/get_me": { wireName: "whoami", description: "Who is signed in." } } });
    expect(toolset.tools[1]).toMatchObject({ name: "whoami", description: "Who is signed in." });
    expect(toolset.encode({ server: "git", name: "get_me", arguments: {} }).name).toBe("whoami");
    expect(toolset.decode({ name: "whoami" })).toMatchObject({ ok: true, server: "git", name: "get_me" });
    expect(toolset.notes).toEqual([]);
  });

  it.each(["who am I", "tool_search", "", "git__get_repo", "git__delete_repo"])("throws for %j", (wireName) => {
    expect(() => open({ overrides: { get_me: { wireName } } })).toThrow(/wireName/);
  });
});

it("leaves out, with a note, a tool that is for an app's own interface, or that only runs as a task", () => {
  const toolset = createToolset(
    [
      { ...tool("redraw"), _meta: { ui: { visibility: ["app"] } } },
      { ...tool("show"), _meta: { ui: { visibility: ["app", "model"] } }, execution: { taskSupport: "optional" } },
      { ...tool("research"), execution: { taskSupport: "required" } },
    ],
    anthropic(),
  );
  expect(names(toolset)).toEqual(["show"]);
  expect(toolset.notes.map(({ code }) => code)).toEqual(["tool-app-only", "tool-task-only"]);
  expect(toolset.decode({ name: "redraw" }).error.code).toBe("unknown-tool");
});

it("lets a fork forget, with no note, what its parent had loaded and it may not use", () => {
  const parent = createToolset([tool("get_a"), tool("wipe")], anthropic(), { search: { loaded: ["wipe", "get_a"] } });
  const fork = parent.fork({ allow: ["get_*"] });
  expect([fork.loaded, fork.notes]).toEqual([["get_a"], []]);
});

it("does not run a tool that a refresh makes app-only, though native search keeps its definition", async () => {
  const listed = [tool("get_a")];
  const { client, seen } = await scriptedServer(SDKS[0], { list: () => ({ tools: listed }) });
  const toolset = await connectToolset({ s: client }, anthropic(), { search: { native: true } });
  listed[0] = { ...listed[0], _meta: { ui: { visibility: ["app"] } } };
  await toolset.refresh();
  expect(JSON.stringify(await toolset.dispatch(asking("s__get_a")))).toContain("no tool named");
  expect(seen.map(({ method }) => method)).not.toContain("tools/call");
});
