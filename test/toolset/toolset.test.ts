import { createToolset, ToolwireError } from "toolwire";
import { anthropic, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { responseWith } from "../support/profiles.js";
import { integer, object, text } from "../support/tools.js";

const list = {
  name: "list_issues",
  inputSchema: object({ owner: { type: ["string", "null"] }, page: integer }),
  annotations: { readOnlyHint: true },
};
const save = { name: "save_issue", inputSchema: object({ id: text }, { required: ["id"] }) };
const toolset = createToolset({ tracker: [list, save] }, openaiChat());
const said = (words) => ({ content: [{ type: "text", text: words }] });
const saving = (...ids) =>
  responseWith(
    "openai-chat",
    ids.map((id) => ({ name: "tracker__save_issue", arguments: { id } })),
  );
const texts = (replies) => replies.map(({ content }) => content);

describe("decode", () => {
  it("gives a call in the server's names, as plain JSON", () => {
    expect(
      toolset.decode({ id: "c1", name: "tracker__list_issues", arguments: '{"owner":null,"page":2}' }),
    ).toStrictEqual({
      id: "c1",
      wireName: "tracker__list_issues",
      ok: true,
      server: "tracker",
      name: "list_issues",
      arguments: { page: 2 },
      changes: [{ path: "/owner", code: "null-dropped", from: null }],
      annotations: { readOnlyHint: true },
      fingerprint: toolset.list()[0].fingerprint,
    });
  });

  it("shares nothing with the response, which stays in the history", () => {
    const sent = { id: "1", extra: { list: [] } };
    toolset.decode({ name: "tracker__save_issue", arguments: sent }).arguments.extra.list.push(1);
    expect(sent.extra.list).toEqual([]);
  });

  it("guesses no name, and keeps an unknown tool's arguments as sent", () => {
    expect(toolset.decode({ name: "save_issue", arguments: '{"id":null}' })).toMatchObject({
      ok: false,
      arguments: { id: null },
      error: { code: "unknown-tool" },
    });
  });
});

describe("dispatch", () => {
  it("gives every call one reply, in order, and runs only the good ones", async () => {
    const execute = vi.fn(({ arguments: { id } }) =>
      id === "boom" ? Promise.reject(new Error("disk full")) : id === "void" ? undefined : said(id),
    );
    const replies = await toolset.dispatch(saving("a", 7.5, "boom", "void"), execute);
    expect(replies.map(({ tool_call_id }) => tool_call_id)).toEqual(["call_0", "call_1", "call_2", "call_3"]);
    expect(texts(replies)).toEqual([
      "a",
      expect.stringContaining("/id: expected a string, got 7.5"),
      "Error: The tool failed: disk full",
      "(no output)",
    ]);
    expect(execute).toHaveBeenCalledTimes(3);
  });

  it.each([
    [undefined, 1],
    [2, 2],
    [Infinity, 4],
  ])("with concurrency %s runs %i at once", async (concurrency, expected) => {
    let [running, most] = [0, 0];
    const execute = async ({ arguments: { id } }) => {
      most = Math.max(most, ++running);
      for (let turn = 0; turn < 20 - 4 * Number(id); turn++) await null;
      running--;
      return said(id);
    };
    expect(texts(await toolset.dispatch(saving("0", "1", "2", "3"), execute, { concurrency }))).toEqual([
      "0",
      "1",
      "2",
      "3",
    ]);
    expect(most).toBe(expected);
  });

  it("hands on its signal, and answers what has not started as cancelled", async () => {
    const controller = new AbortController();
    const execute = vi.fn((_call, { signal }) => {
      controller.abort();
      return said(String(signal.aborted));
    });
    expect(texts(await toolset.dispatch(saving("a", "b"), execute, { signal: controller.signal }))).toEqual([
      "true",
      expect.stringContaining("cancelled"),
    ]);
    expect(execute).toHaveBeenCalledOnce();
  });

  it("lets other answer unknown tools, but never a broken or cut-off call", async () => {
    const other = vi.fn(() => said("mine"));
    const calls = ['{"a":null}', "{", "{}"].map((sent) => ({ name: "ask_user", arguments: sent }));
    const replies = await toolset.dispatch(responseWith("openai-chat", calls, "length"), vi.fn(), { other });
    expect(texts(replies)).toEqual([
      "mine",
      expect.stringContaining("not valid JSON"),
      expect.stringContaining("cut off"),
    ]);
    expect(other.mock.calls).toEqual([[{ id: "call_0", name: "ask_user", arguments: { a: null } }, {}]]);
  });
});

it("lets calls wait for approval as JSON, and a given result always wins", async () => {
  const [approved, declined, refused, answered] = JSON.parse(
    JSON.stringify(toolset.calls(saving("a", "b", true, true))),
  );
  const outcomes = [
    await toolset.run(approved, () => said("done")),
    { call: declined },
    await toolset.run(refused, vi.fn()),
    { call: answered, result: said("by hand") },
  ];
  expect(texts(toolset.reply(outcomes))).toEqual([
    "done",
    expect.stringContaining("declined"),
    `Error: ${refused.error.message}`,
    "by hand",
  ]);
});

describe("overrides", () => {
  it("let the more specific win, field by field", () => {
    const overrides = {
      "*": { kind: "write", properties: { "/page": { blank: "value" } } },
      list_issues: { kind: "read", properties: { "/owner": { null: "absent", blank: "value" } } },
      "a/list_issues": { kind: undefined, properties: { "/owner": { null: "value" } } },
    };
    const both = createToolset({ a: [list], b: [list] }, anthropic(), { overrides });
    const gets = (name, args) => both.decode({ name, arguments: args }).arguments;
    expect([gets("a__list_issues", { owner: null }), gets("b__list_issues", { owner: null })]).toEqual([
      { owner: null },
      {},
    ]);
    expect([gets("a__list_issues", { owner: "" }), gets("a__list_issues", { page: "" })]).toEqual([
      { owner: "" },
      undefined,
    ]);
  });

  it("get a note where they match nothing", () => {
    const rule = { null: "absent" };
    const overrides = {
      "other/save_issue": {},
      save_issue: { properties: { "/owner": rule } },
      "*": { properties: { "/page": rule, "/none": rule } },
    };
    expect(
      createToolset({ tracker: [list, save] }, anthropic(), { overrides }).notes.map(({ tool, code, path }) => [
        tool,
        code,
        path,
      ]),
    ).toEqual([
      ["other/save_issue", "option-unmatched", undefined],
      ["save_issue", "option-unmatched", "/owner"],
      ["*", "option-unmatched", "/none"],
    ]);
  });
});

it("keeps the first of two tools with one name", () => {
  const { tools, notes } = createToolset([{ ...save, description: "first" }, save], anthropic());
  expect([tools.map(({ description }) => description), notes[0].code]).toEqual([["first"], "tool-duplicate"]);
});

const numbered = (count) => Array.from({ length: count }, (_, at) => ({ ...save, name: `tool_${at}` }));

it("notes a count that only some of Gemini's documents allow", () => {
  expect([128, 129].map((count) => createToolset(numbered(count), gemini()).notes.map(({ code }) => code))).toEqual([
    [],
    ["tool-limit"],
  ]);
});

it.each([
  ["too-many-tools", /128/, () => createToolset(numbered(129), openaiChat())],
  ["too-many-tools", /512/, () => createToolset(numbered(513), gemini())],
  ["invalid-option", /profile/, () => createToolset([], anthropic)],
  ["invalid-option", /must be an array/, () => createToolset({ tracker: { tools: [] } }, anthropic())],
  ["invalid-option", /no field "overides"/, () => createToolset([], anthropic(), { overides: {} })],
  ["invalid-option", /Pass {} for the defaults/, () => createToolset([], anthropic(), { search: true })],
  ["invalid-option", /kind must be/, () => createToolset([], anthropic(), { overrides: { a: { kind: "delete" } } })],
  [
    "invalid-option",
    /JSON Pointer/,
    () => createToolset([], anthropic(), { overrides: { a: { properties: { id: {} } } } }),
  ],
  ["invalid-option", /256 at most/, () => createToolset([], anthropic(), { limits: { argumentDepth: 1e6 } })],
  ["invalid-option", /dialect/, () => gemini({ dialect: "proto" })],
  ["invalid-option", /strict/, () => openaiResponses({ strict: "yes" })],
  ["invalid-option", /reply takes/, () => toolset.reply([{}])],
  ["invalid-option", /encode takes/, () => toolset.encode()],
  ["invalid-response", /choices/, () => toolset.calls(responseWith("anthropic", []))],
  ["invalid-response", /chunk/, () => toolset.calls({ choices: [{ delta: {} }] })],
  ["unknown-tool", /on server "other"/, () => toolset.encode({ server: "other", name: "save_issue", arguments: {} })],
])("a caller's mistake throws %s: %s", (code, message, mistake) => {
  expect(mistake).toThrow(ToolwireError);
  expect(mistake).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
});
