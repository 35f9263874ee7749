import { createToolset } from "toolwire";
import { moveHistory } from "toolwire/history";
import { anthropic, bedrockConverse, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { object, text } from "../support/tools.js";
import { transcriptOf } from "./judge.js";
import { calls, results, says, spell, user } from "./spell.js";
import { codesOf, move, PLAIN, TOOLS, toolsetOf } from "./support.js";

const loop = (name, args, id = "a") => [user("Go."), calls({ id, name, args }), results({ id, name, text: "Done." })];

it("moves a loop from Claude to strict GPT, with the arguments as GPT would write them", () => {
  const steps = loop("save_issue", { id: 7, assignee: null, fields: { size: 3 } }, "toolu_1");
  Object.assign(steps[1], { text: "Saving.", thinks: true });
  expect(move(spell("anthropic", steps), "Anthropic", "Responses strict")).toEqual({
    history: [
      { role: "user", content: "Go." },
      { role: "assistant", content: "Saving." },
      {
        type: "function_call",
        call_id: "toolu_1",
        name: "save_issue",
        arguments: '{"id":7,"assignee":{"set_null":true},"fields":"{\\"size\\":3}"}',
      },
      { type: "function_call_output", call_id: "toolu_1", output: "Done." },
    ],
    notes: [{ index: 1, code: "dropped", message: expect.stringContaining('"thinking"') }],
  });
});

it("never shows Claude a null that only meant 'not set', and says to switch thinking off", () => {
  const steps = loop("save_issue", { id: 7, assignee: null, fields: null });
  const { history, notes } = move(spell("chat", steps), "Chat strict", "Anthropic");
  expect(history[1].content).toEqual([{ type: "tool_use", id: "a", name: "save_issue", input: { id: 7 } }]);
  expect(notes).toEqual([
    { index: 1, code: "next-request", message: expect.stringContaining("Switch `thinking` off") },
  ]);
});

it.each([
  ["Claude behind Chat", openaiChat({ model: "anthropic/claude-sonnet-4.5" }), true],
  ["Claude behind Responses", openaiResponses({ family: "claude" }), true],
  ["Claude on Converse", bedrockConverse({ family: "claude" }), true],
  ["an ARN on Converse", bedrockConverse({ model: "arn:aws:bedrock:x" }), true],
  ["Nova", bedrockConverse({ family: "nova" }), false],
  ["GPT", openaiChat(), false],
])("the advice on thinking follows the model: %s", (_, profile, isAdvised) => {
  const given = spell("chat", loop("get_weather", {}));
  const { notes } = moveHistory(given, { from: toolsetOf("Chat"), to: createToolset(TOOLS, profile) });
  expect(codesOf(notes)).toEqual(isAdvised ? ["1 next-request"] : []);
});

describe("a call", () => {
  const moved = (name, args, to = toolsetOf("Chat"), from = toolsetOf("Gemini on Chat")) => {
    const { history, notes } = moveHistory(spell("chat", loop(name, args)), { from, to });
    const [call] = transcriptOf("chat", history).calls;
    return [call.name, call.args, ...codesOf(notes)];
  };

  it.each([
    ["with a placeholder shows what its tool got", "list_issues", { level: "" }, ["list_issues", {}, "1 changed"]],
    ["that is refused keeps what it said", "save_issue", { id: "x" }, ["save_issue", { id: "x" }, "1 kept"]],
    ["to an unknown tool keeps it too", "my.tool", { a: null }, ["my_tool", { a: null }, "1 kept", "1 changed"]],
    ["keeps broken text in an object", "save_issue", '{"id', ["save_issue", { invalid_arguments: '{"id' }, "1 kept"]],
  ])("%s", (_, name, args, expected) => expect(moved(name, args)).toEqual(expected));

  it("follows a tool to its new wire name", () => {
    const to = createToolset(TOOLS, openaiChat(), { overrides: { get_weather: { wireName: "weather" } } });
    expect(moved("get_weather", { city: "Oslo" }, to)).toEqual(["weather", { city: "Oslo" }]);
  });

  const repos = [
    { name: "get_repo", inputSchema: object({ owner: text, repo: text }, { required: ["owner", "repo"] }) },
  ];
  const fixing = (owner) => createToolset(repos, openaiChat(), owner && { fixed: { "*": { owner } } });

  it.each([
    ["acme", undefined, { repo: "a" }],
    ["acme", "other", { repo: "a" }],
    [undefined, "other", { owner: "mine", repo: "a" }],
  ])("never shows a fixed value, from %s to %s", (from, to, args) => {
    expect(moved("get_repo", args, fixing(to), fixing(from)).slice(0, 2)).toEqual(["get_repo", { repo: "a" }]);
  });

  it("to a tool that the new toolset does not allow keeps what it said, and loads nothing", () => {
    const to = createToolset(TOOLS, openaiChat(), { search: {}, allow: ["get_*"] });
    expect(moved("save_issue", { id: 7 }, to)).toEqual(["save_issue", { id: 7 }, "1 kept"]);
    expect(to.loaded).toEqual([]);
  });

  it("in another group of tools is not taken for the toolset's", () => {
    const given = spell("responses", loop("list_issues", { release: null }));
    given[1].namespace = "crm";
    const [call] = transcriptOf("chat", move(given, "Responses", "Chat").history).calls;
    expect(call).toMatchObject({ name: "crm_list_issues", args: { release: null } });
  });
});

describe("ids", () => {
  const idsIn = (history) => history.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));

  it("that Kimi repeats are paired turn by turn", () => {
    const call = (city) => calls({ id: "functions.get_weather:0", name: "get_weather", args: { city } });
    const answer = (text) => results({ id: "functions.get_weather:0", text });
    const given = spell("chat", [user("Go."), call("Oslo"), user("No, Rome."), call("Rome"), answer("Warm.")]);
    const { calls: moved } = transcriptOf("anthropic", move(given, "Kimi", "Anthropic").history);
    expect(moved.map(({ args, result }) => [args.city, result])).toEqual([
      ["Oslo", "No result was recorded for this call. It may or may not have run."],
      ["Rome", "Warm."],
    ]);
  });

  it("take the form of the family", () => {
    const given = spell("anthropic", loop("get_weather", {}, "toolu_01A"));
    expect(idsIn(move(given, "Anthropic", "Mistral").history)).toEqual([expect.stringMatching(/^[a-z\d]{9}$/i)]);
    expect(idsIn(move(given, "Anthropic", "Kimi").history)).toEqual(["functions.get_weather:0"]);
  });

  it("are made for Gemini's calls, whose results are paired by name and order", () => {
    const [weather, issues] = ["get_weather", "list_issues"].map((name) => ({ name, args: {} }));
    const answers = results({ ...issues, text: "issues" }, { ...weather, text: "one" }, { ...weather, text: "two" });
    const { history } = move(
      spell("gemini", [user("Go."), calls(weather, issues, weather), answers]),
      "Gemini",
      "Chat",
    );
    expect(transcriptOf("chat", history).calls.map(({ result }) => result)).toEqual(["one", "issues", "two"]);
  });
});

describe("system messages", () => {
  const given = spell("chat", [
    { kind: "system", text: "Be brief." },
    user("Hi."),
    { kind: "system", text: "In French." },
  ]);

  it("come back as `system` where the list has no place for them", () => {
    const { history, system, notes } = move(given, "Chat", "Gemini");
    expect([history, system, codesOf(notes)]).toEqual([
      [{ role: "user", parts: [{ text: "Hi." }] }],
      "Be brief.\n\nIn French.",
      ["2 changed"],
    ]);
  });

  it("are the user's where they follow Mistral's turn or a result", () => {
    const system = { kind: "system", text: "In French." };
    const late = spell("chat", [system, ...loop("get_weather", {}), system, says("Oui."), system, system]);
    const roles = move(late, "Chat", "Mistral").history.map(({ role }) => role);
    expect(roles.join(" ")).toBe("system user assistant tool assistant user assistant user system");
  });

  it("stay where they are otherwise", () =>
    expect(move(given, "Chat", "Responses")).toEqual({ history: given, notes: [] }));
});

it("makes up no message after the model's last word, and says where one is needed", () => {
  const given = spell("chat", [user("Hi."), says("Hello.")]);
  expect(
    PLAIN.map(({ label }) => move(given, "Chat", label)).map(({ history, notes }) => [
      history.length,
      ...codesOf(notes),
    ]),
  ).toEqual([[2], [2], [2, "1 next-request"], [2, "1 next-request"], [2, "1 next-request"]]);
});

it("says that Converse needs a tool beside old calls", () => {
  const to = toolsetOf("Converse").fork({ allow: [] });
  const { notes } = moveHistory(spell("chat", loop("get_weather", {})), { from: toolsetOf("Chat"), to });
  expect(notes.at(-1).message).toMatch(/^Offer a tool/);
});

it("moves an empty history", () => {
  expect(moveHistory([], { from: toolsetOf("Chat"), to: createToolset([], anthropic()) })).toEqual({
    history: [],
    notes: [],
  });
});
