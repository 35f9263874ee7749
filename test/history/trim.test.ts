import { createToolset } from "toolwire";
import { repairHistory, trimHistory } from "toolwire/history";
import {
  anthropic,
  bedrockConverse,
  gemini,
  geminiInteractions,
  ollamaChat,
  openaiChat,
  openaiResponses,
} from "toolwire/providers";
import { fakeResponse } from "toolwire/testing";
import { describe, expect, it } from "vitest";
import { PNG, png } from "../support/images.js";
import { createRandom } from "../support/random.js";
import { HISTORY_KEY } from "./judge/view.js";
import { refusals } from "./judge.js";
import { calls, results, says, spell, user } from "./spell.js";
import { codesOf, TOOLS } from "./support.js";

const length = (text) => text.length;
const size = (history) => history.reduce((sum, entry) => sum + JSON.stringify(entry).length, 0);
const trimTo = (maxTokens, history, toolset) => trimHistory(history, toolset, { maxTokens, countTokens: length });
const claude = (model?) => createToolset(TOOLS, anthropic({ model }));
const loop = (id, text = id.padEnd(1000, "."), rest = {}) => [
  { ...calls({ id, name: "get_weather", args: {} }), thinks: true },
  results({ id, name: "get_weather", text, ...rest }),
];
const loops = (count) => Array.from({ length: count }, (_, at) => loop(`r${at}`)).flat();

it("gives back a history within the budget as it is, even a broken one", () => {
  const given = spell("anthropic", [user("Half \ud83d"), calls({ id: "a", name: "get_weather", args: {} })]);
  const { history, notes } = trimTo(size(given), given, claude());
  expect([history.map((entry, at) => entry === given[at]), notes]).toEqual([[true, true], []]);
});

it("shortens the oldest results first, and no more than it must", () => {
  const given = spell("anthropic", [user("Go."), ...loops(10)]);
  const { history, notes } = trimTo(size(given) - 1, given, claude("claude-sonnet-4-5"));
  const isWhole = history.filter((_, at) => at > 0 && at % 2 === 0).map((entry) => size([entry]) > 1000);
  expect([history.length, isWhole.toSorted()]).toEqual([given.length, isWhole]);
  expect([isWhole[0], isWhole.at(-2), size(history) <= size(given) / 2]).toEqual([false, true, true]);
  expect(new Set(notes.map(({ code }) => code))).toEqual(new Set(["as-text"]));
  expect(JSON.stringify(history).split("SECRET").length).toBe(JSON.stringify(given).split("SECRET").length);
});

it("keeps only the thinking before its first change, where the model binds it", () => {
  const given = spell("anthropic", [user("Go."), ...loops(10)]);
  const { history } = trimTo(size(given) - 1, given, claude());
  expect(history.flatMap(({ content }, at) => (content[0].type === "thinking" ? at : []))).toEqual([1]);
});

it("keeps system messages, the user's first and latest, and the newest turn, and says if that is too much", () => {
  const system = (text) => ({ kind: "system", text });
  const steps = [
    system("Be brief."),
    user("First."),
    ...loop("a"),
    says("Done."),
    user("Second."),
    system("In French."),
    ...loop("b"),
    says("Fait."),
    user("Latest."),
    ...loop("c"),
    ...loop("d"),
  ];
  const given = spell("chat", steps);
  const { history, notes } = trimTo(10, given, createToolset(TOOLS, openaiChat()));
  expect(history).toEqual([0, 1, 6, 10, 13, 14].map((at) => given[at]));
  expect(codesOf(notes).at(-1)).toBe("14 next-request");
});

it("does not take what step told the model for the user's request", async () => {
  const toolset = createToolset(TOOLS, openaiChat());
  const leak = await toolset.step(
    fakeResponse(toolset, { text: '<tool_call>{"name": "get_weather"}</tool_call>' }),
    () => ({}),
  );
  const given = [
    ...spell("chat", [user("First."), says("Done."), user("The task.")]),
    ...leak.items,
    ...spell("chat", loops(3)),
  ];
  expect(JSON.stringify(trimTo(10, given, toolset).history)).toContain("The task.");
});

it("counts an image as pixels and not as text, and makes room where there are too many", () => {
  const image = (data) => ({ type: "image", source: { type: "base64", media_type: "image/png", data } });
  const large = [{ role: "user", content: [image(PNG + "A".repeat(400_000))] }];
  expect(trimHistory(large, claude(), { maxTokens: 2000 })).toEqual({ history: large, notes: [] });
  const given = spell("anthropic", [user("Go."), ...loops(21)]);
  for (const [at, { content }] of given.entries())
    if (at > 0 && at % 2 === 0) content[0].content = [image(png(2560, at))];
  const kept = JSON.stringify(trimHistory(given, claude(), { maxTokens: 1e6 }).history);
  expect([kept.split('"image"').length - 1, kept.includes(png(2560, 42))]).toEqual([10, true]);
});

it("counts a screenshot and a generated image as pixels too", () => {
  const data = png(1, 1, 300_000);
  const given = [
    { type: "image_generation_call", id: "ig_1", status: "completed", result: data },
    { type: "computer_call", call_id: "a", action: { type: "screenshot" } },
    { type: "computer_call_output", call_id: "a", output: { image_url: `data:image/png;base64,${data}` } },
  ];
  const fits = (maxTokens) =>
    trimHistory(given, createToolset(TOOLS, openaiResponses()), { maxTokens }).notes.length === 0;
  expect([3000, 4000].map(fits)).toEqual([false, true]);
});

it("counts a fetched PDF as a file, and redacted reasoning as its base64", () => {
  const source = { type: "base64", media_type: "application/pdf", data: "A".repeat(400_000) };
  const fetched = {
    type: "web_fetch_tool_result",
    tool_use_id: "s",
    content: { content: { type: "document", source } },
  };
  const redacted = (Bytes) => ({ reasoningContent: { redactedContent: Bytes.from(new Uint8Array(12_000)) } });
  const converse = createToolset(TOOLS, bedrockConverse({ family: "claude" }));
  for (const [block, toolset] of [
    [fetched, claude()],
    [redacted(Uint8Array), converse],
    [redacted(Buffer), converse],
  ]) {
    const fits = (maxTokens) =>
      trimHistory([{ role: "assistant", content: [block] }], toolset, { maxTokens }).notes.length === 0;
    expect([3900, 4200].map(fits)).toEqual([false, true]);
  }
});

it("drops a stored call's result only together with the reference to that call", () => {
  const turn = (call_id) => [
    { type: "item_reference", id: `ctc_${call_id}` },
    { type: "custom_tool_call_output", call_id, output: ".".repeat(1000) },
  ];
  const asks = { role: "user", content: "Go." };
  const { history } = trimTo(2000, [asks, ...turn("a"), ...turn("b")], createToolset(TOOLS, openaiResponses()));
  expect(history).toEqual([asks, ...turn("b")]);
});

it("leaves a history within the budget alone, though one of its images is too large", () => {
  const image = (data) => ({ type: "image", source: { type: "base64", media_type: "image/png", data } });
  const given = [PNG, PNG, PNG, png(9000)].flatMap((data) => [
    { role: "user", content: [image(data)] },
    { role: "assistant", content: "Seen." },
  ]);
  expect(trimHistory(given, claude(), { maxTokens: 1e6 })).toEqual({ history: given, notes: [] });
});

it("drops the oldest of many messages that the newest turn answers", () => {
  const said = Array.from({ length: 200 }, (_, at) => user(`Message ${at}.`));
  const given = spell("chat", [...said, says("Noted.")]);
  const { history } = trimTo(1000, given, createToolset(TOOLS, openaiChat()));
  expect(size(history)).toBeLessThan(1000);
  expect(history).toEqual([given[0], ...given.slice(1 - history.length)]);
});

it("keeps a provider's summary, and a program with all its calls", () => {
  const said = (...content) => ({ role: "assistant", content });
  const fromProgram = (id) => [
    {
      type: "tool_use",
      id,
      name: "get_weather",
      input: {},
      caller: { type: "code_execution_20260120", tool_id: "srv" },
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "x".repeat(1000) }] },
  ];
  const [[first, firstResult], [second, secondResult]] = ["p1", "p2"].map(fromProgram);
  const summary = said({ type: "compaction", content: "So far." });
  const program = [
    said({ type: "server_tool_use", id: "srv", name: "code_execution", input: {} }, first),
    firstResult,
    said(second),
    secondResult,
  ];
  const [opening, next] = spell("anthropic", [user("Go."), user("On.")]);
  const given = [opening, summary, next, ...spell("anthropic", loops(3)), ...program];
  expect(trimTo(10, given, claude()).history).toEqual([opening, summary, next, ...program]);

  const items = [
    { role: "user", content: "Go." },
    { type: "compaction", encrypted_content: "e" },
    ...spell("responses", [user("On."), ...loops(3)]),
  ];
  expect(trimTo(10, items, createToolset(TOOLS, openaiResponses())).history).toContain(items[1]);
});

it.each([
  undefined,
  {},
  { maxTokens: 0 },
  { maxTokens: "9" },
  { maxTokens: 9, keep: 1 },
  { maxTokens: 9, countTokens: async () => 1 },
])("throws for the options %j", (options) =>
  expect(() => trimHistory(spell("anthropic", [user("Go.")]), claude(), options)).toThrow(
    expect.objectContaining({ code: "invalid-option" }),
  ),
);

describe.each([
  { api: "anthropic", profile: anthropic(), defines: (name) => `"tool_name":"${name}"` },
  { api: "responses", profile: openaiResponses(), defines: (name) => `{"type":"function","name":"${name}"` },
  { api: "converse", profile: bedrockConverse({ family: "claude" }), defines: (name) => `\\n${name}(` },
  { api: "chat", model: "mistral-nemo", profile: openaiChat({ family: "mistral" }) },
  { api: "chat", profile: openaiChat() },
  { api: "gemini", profile: gemini() },
  { api: "ollama", profile: ollamaChat({ images: true }) },
  { api: "interactions", profile: geminiInteractions() },
])("a long run on $api", ({ api, model, profile, defines }) => {
  const asks = (text) => {
    if (api === "interactions") return [{ type: "user_input", content: [{ type: "text", text }] }];
    return spell(api === "ollama" ? "chat" : api, [user(text)]);
  };

  it("stays accepted and within its budget, is seldom trimmed, and defines every tool that it calls", async () => {
    const toolset = createToolset(TOOLS, profile, { search: {} });
    const { pick, chance, below } = createRandom(23);
    const execute = () => ({
      content: [
        { type: "text", text: "x".repeat(below(1500)) },
        ...(chance(0.1) ? [{ type: "image", mimeType: "image/png", data: PNG }] : []),
      ],
    });
    let [history, trims, name] = [asks("First."), 0, undefined];
    for (let turn = 0; turn < 80; turn++) {
      const isSearch = !name || chance(0.1);
      if (isSearch) name = pick(["get_weather", "list_issues"]);
      const call = isSearch ? { name: "tool_search", arguments: { query: name } } : { name };
      const isAnswer = !isSearch && chance(0.15);
      const step = await toolset.step(
        fakeResponse(toolset, { text: "Well. ".repeat(40), calls: isAnswer ? [] : [call] }),
        execute,
      );
      const trimmed = trimHistory([...history, ...step.items, ...(isAnswer ? asks("More.") : [])], toolset, {
        maxTokens: 5000,
      });
      history = trimmed.history;
      expect(repairHistory(history, toolset).notes).toEqual([]);
      if (trimmed.notes.length === 0) continue;
      trims++;
      const text = JSON.stringify(history);
      expect([text.length < 4 * 5000, text.includes("First.")]).toEqual([true, true]);
      if (defines && !isAnswer) expect(text).toContain(defines(name));
      expect(
        refusals(
          { api, model, ...(model && { vendor: "other" }) },
          { tools: toolset.tools, [HISTORY_KEY[api]]: history },
        ),
      ).toEqual([]);
    }
    expect(trims).toBeGreaterThan(3);
    expect(trims).toBeLessThan(16);
  });
});
