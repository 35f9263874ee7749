import { createToolset } from "toolwire";
import { moveHistory } from "toolwire/history";
import { openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { calls, results, says, spell, user } from "./spell.js";
import { codesOf, repair, TOOLS, toolsetOf } from "./support.js";

const weather = (id) => ({ id, name: "get_weather", args: {} });
const NO_RESULT = expect.stringContaining("No result was recorded");

function repairOn(profile, history) {
  const toolset = createToolset(TOOLS, profile);
  return moveHistory(history, { from: toolset, to: toolset });
}

it("takes forks of one toolset for that toolset, and so keeps the reasoning", () => {
  const given = spell("anthropic", [
    user("Go."),
    { ...calls(weather("a")), thinks: true },
    results({ id: "a", text: "Warm." }),
  ]);
  const from = toolsetOf("Anthropic");
  for (const to of [from.fork(), from.fork({ allow: ["get_*"] })]) {
    expect(moveHistory(given, { from, to })).toEqual({ history: given, notes: [] });
  }
});

it.each([
  ["Anthropic", "anthropic", { toolset_name: "browser" }],
  ["Responses", "responses", { caller: { type: "program", caller_id: "p" } }],
])("repeats in an invented result what %s wants repeated", (label, api, echo) => {
  const [turn] = spell(api, [calls(weather("a"))]);
  Object.assign(turn.content?.[0] ?? turn, echo);
  const [, reply] = repair([turn], label).history;
  expect(reply.content?.[0] ?? reply).toMatchObject(echo);
});

it.each([Uint8Array, Buffer])("gives Converse back the bytes of a %o that went through JSON", (Bytes) => {
  const historyWith = (bytes) => {
    const image = { image: { format: "png", source: { bytes } } };
    const toolUse = { toolUseId: "a", name: "own", input: { image: { source: { bytes: { 0: 1 } } } } };
    return [
      { role: "user", content: [image] },
      { role: "assistant", content: [{ reasoningContent: { redactedContent: bytes } }, { toolUse }] },
      { role: "user", content: [{ toolResult: { toolUseId: "a", content: [{ text: "Here." }, image] } }] },
    ];
  };
  const { history, notes } = repair(JSON.parse(JSON.stringify(historyWith(Bytes.from([1, 2])))), "Converse");
  expect(history).toStrictEqual(historyWith(Uint8Array.of(1, 2)));
  expect(codesOf(notes)).toEqual(["0 changed", "1 changed", "2 changed"]);
  for (const sound of [history, historyWith("AQI=")]) expect(repair(sound, "Converse").notes).toEqual([]);
});

it("answers an open call, and keeps the turn's thinking and the other result as they were", () => {
  const given = spell("anthropic", [
    user("Go."),
    { ...calls(weather("a"), weather("b")), thinks: true },
    results({ id: "b", text: "Warm." }),
  ]);
  given[2].content[0].cache_control = { type: "ephemeral" };
  const { history, notes } = repair(given, "Anthropic");
  const invented = {
    type: "tool_result",
    tool_use_id: "a",
    is_error: true,
    content: [{ type: "text", text: NO_RESULT }],
  };
  expect(history).toEqual([given[0], given[1], { role: "user", content: [invented, given[2].content[0]] }]);
  expect(codesOf(notes)).toEqual(["1 invented", "2 changed"]);
});

it("turns the results that a trimmed history begins with into text that says what it is", () => {
  const { history, notes } = repair(spell("chat", [results({ id: "a", text: "Warm." })]), "Chat");
  expect(history).toEqual([
    {
      role: "user",
      content: [
        { type: "text", text: expect.stringContaining("not the user's") },
        { type: "text", text: "Warm." },
      ],
    },
  ]);
  expect(codesOf(notes)).toEqual(["0 as-text"]);
});

it("merges Gemini's chunks before a call, and keeps the signature on its part", () => {
  const given = spell("gemini", [
    user("Go."),
    says("Well."),
    calls(weather()),
    results({ name: "get_weather", text: "Warm." }),
  ]);
  expect(repair(given, "Gemini").history).toEqual([
    given[0],
    { role: "model", parts: [...given[1].parts, ...given[2].parts] },
    given[3],
  ]);
});

describe("on Chat", () => {
  it("drops an empty list of calls, and a message with nothing in it", () => {
    const given = [
      { role: "assistant", content: "Hi.", tool_calls: [], name: "bot" },
      { role: "assistant", content: null },
    ];
    const { history, notes } = repair(given, "Chat");
    expect([history, codesOf(notes)]).toEqual([
      [{ role: "assistant", content: "Hi.", name: "bot" }],
      ["0 changed", "1 dropped"],
    ]);
  });

  it("drops reasoning and the SDK's null refusal only for a host that refuses them", () => {
    const given = spell("chat", [says("Hi.", { thinks: true })]);
    expect(repair(given, "Kimi")).toEqual({ history: given, notes: [] });
    const { history, notes } = repair(given, "DeepSeek on Groq");
    expect([history, codesOf(notes)]).toEqual([[{ role: "assistant", content: "Hi." }], ["0 dropped", "0 dropped"]]);
  });

  it.each([
    [{ family: "kimi" }, true],
    [{ family: "qwen", host: "vllm" }, true],
    [{ host: "vllm" }, true],
    [{ family: "mistral", host: "vllm" }, false],
    [{ host: "azure" }, false],
  ])("keeps a long id wherever it is not refused: %j", (options, isKept) => {
    const id = `chatcmpl-tool-${"0".repeat(32)}`;
    const given = spell("chat", [calls(weather(id)), results({ id, text: "Warm." })]);
    expect(repairOn(openaiChat(options), given).history[1].tool_call_id === id).toBe(isKept);
  });

  it("keeps the text and the reasoning of messages that it merges", () => {
    const given = spell("chat", [
      calls(weather("a")),
      says("Wait.", { thinks: true }),
      results({ id: "a", text: "Warm." }),
    ]);
    expect(repair(given, "Chat").history).toEqual([
      { ...given[0], content: "Wait.", reasoning_content: "SECRET" },
      given[2],
    ]);
  });
});

describe("on Responses", () => {
  it("lets a result come late", () => {
    const given = spell("responses", [
      calls(weather("a")),
      user("Well?"),
      says("Soon."),
      results({ id: "a", text: "Warm." }),
    ]);
    expect(repair(given, "Responses")).toEqual({ history: given, notes: [] });
  });

  it("drops reasoning that leads nowhere, and an item's repeated id", () => {
    const [reasoning, message] = spell("responses", [says("Hi.", { thinks: true })]);
    const { history, notes } = repair([reasoning, message, message, { ...reasoning, id: "rs_9" }], "Responses");
    expect([history, codesOf(notes)]).toEqual([
      [reasoning, message, { ...message, id: undefined }],
      ["2 dropped", "3 dropped"],
    ]);
  });

  it("drops an application's own ids, with the reasoning that they were tied to and its other ties", () => {
    const given = spell("responses", [
      user("Go."),
      { ...calls(weather("a"), weather("b")), thinks: true },
      results({ id: "a", text: "Warm." }, { id: "b", text: "Cold." }),
    ]);
    [given[0].id, given[2].id] = ["5b1f", "a"];
    const withoutIds = given.filter(({ type }) => type !== "reasoning").map((item) => ({ ...item, id: undefined }));
    expect(repair(given, "Responses").history).toEqual(withoutIds);
    expect(repairOn(openaiResponses({ host: "vllm" }), given)).toEqual({ history: given, notes: [] });
  });

  it("answers a custom tool in its own kind", () => {
    const call = { type: "custom_tool_call", call_id: "a", name: "shell", input: "ls" };
    expect(repair([call], "Responses").history).toEqual([
      call,
      { type: "custom_tool_call_output", call_id: "a", output: NO_RESULT },
    ]);
  });
});
