import { createToolset } from "toolwire";
import { anthropic } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { responseWith } from "../support/profiles.js";
import { apis, readItems } from "./apis.js";
import { page, stepOn, tools } from "./step-support.js";

const idsOf = (list) => list.map(({ id }) => id);

describe.each(apis)("step on $label", ({ profile, target, reasons, lacks }) => {
  const { cutOff = [], aborted = [], blocked = [], malformed = [], forTools = [], paused = [] } = reasons;
  const step = (calls, reason?, text?) => stepOn(profile, responseWith(target, calls, reason, text));
  const verdict = async (calls, reason) => {
    const { status, ran, items } = await step(calls, reason, "Well");
    expect(readItems(items).replies, reason).toHaveLength(calls.length);
    return [status, ran];
  };

  it("gives the model's turn and then what dispatch gives, and is done at an answer", async () => {
    const response = responseWith(target, [page(1), page("x")], undefined, "Let me look.");
    const { status, items, outcomes, ran } = await stepOn(profile, response);
    const replies = await createToolset(tools, profile).dispatch(response, () => outcomes[0].result);
    expect([status, ran, outcomes.map(({ call }) => call.ok)]).toEqual(["continue", [1], [true, false]]);
    expect(items.slice(-replies.length)).toStrictEqual(replies);
    const said = items.slice(0, -replies.length);
    expect(said.length > 0).toBe(!lacks.history);
    for (const item of said)
      expect(JSON.stringify(response)).toContain(
        JSON.stringify(item.role === "assistant" && !item.tool_calls ? item.content : item),
      );

    const last = await step([], undefined, "Found it.");
    expect([last.status, JSON.stringify(last.items).includes("Found it.")]).toEqual(["done", !lacks.history]);
  });

  it("runs and answers as the ending allows", async () => {
    const two = [page(1), page(2)];
    const expected = [
      [cutOff, ["continue", [1]], "cut-off"],
      [aborted, ["cut-off", []], "cut-off"],
      [blocked, ["blocked", []], "blocked"],
      [malformed, ["continue", []], "continue"],
      [paused, ["continue", [1, 2]], "continue"],
    ];
    for (const [words, withCalls, without] of expected) {
      for (const reason of words) {
        expect(await verdict(two, reason), reason).toEqual(withCalls);
        expect(await verdict([], reason), reason).toEqual([without, []]);
      }
    }
  });

  it.for([...malformed, ...forTools])("tells the model of %s with no call", async (reason) => {
    const { status, items } = await step([], reason);
    expect([status, items.length]).toEqual(["continue", 1]);
    expect(JSON.stringify(items[0])).toMatch(/"user(?:_input)?".*nothing ran/);
  });

  it.skipIf(lacks.text)("tells the model of a call that was left as markup", async () => {
    const { status, items, ran } = await step(
      [],
      undefined,
      '<tool_call>{"name": "get_page", "arguments": {"page": 1}}</tool_call>',
    );
    expect([status, ran]).toEqual(["continue", []]);
    expect(JSON.stringify(items.at(-1))).toMatch(/"user(?:_input)?".*get_page arrived as text/);
  });

  it("leaves an empty turn out", async () => {
    for (const text of [undefined, ""])
      expect(await step([], undefined, text)).toMatchObject({ status: "done", items: [] });
  });

  it("runs a call once that is listed twice under one id, and answers each listing", async () => {
    const response = responseWith(target, [page(1, { id: "a" }), page(1, { id: "a" }), page(2, { id: "a" }), page(1)]);
    const { ran, items } = await stepOn(profile, response);
    const { calls, replies } = readItems(items);
    expect(ran).toEqual([1, 2, 1]);
    expect(replies.map(({ text }) => /run (\d)/.exec(text)[1])).toEqual(["1", "1", "2", "3"]);
    if (!lacks.history)
      expect([new Set(idsOf(calls)).size, calls[0].id, idsOf(replies)]).toEqual([4, "a", idsOf(calls)]);

    const toolset = createToolset(tools, profile);
    let runs = 0;
    const dispatched = await toolset.dispatch(response, () => ({ structuredContent: ++runs }));
    expect([toolset.calls(response).length, runs]).toEqual([3, 3]);
    expect(idsOf(readItems(dispatched).replies)).toEqual(["a", "a", "a", "call_3"]);
  });

  it.skipIf(lacks.history)("never merges calls without ids, and gives them ids where the API needs them", async () => {
    const { ran, items, outcomes } = await step([page(1, { id: undefined }), page(1, { id: undefined })]);
    const { calls, replies } = readItems(items);
    expect([ran, idsOf(replies), outcomes.map(({ call }) => call.id)]).toEqual([[1, 1], idsOf(calls), idsOf(calls)]);
    if (lacks.ids) expect(idsOf(calls)).toEqual([undefined, undefined]);
    else expect([...new Set(idsOf(calls))].join()).toMatch(/^[a-z0-9]{9},[a-z0-9]{9}$/);
  });

  it.skipIf(lacks.history)("replaces arguments that are no object, and names that are illegal", async () => {
    const sent = ['{"page": 1', "[1]", "", '{}{"page": 2}'].map((args) => ({ name: "get_page", arguments: args }));
    const misnamed = ["no such<|tool|>", "", "x".repeat(99), "functions.get_page"].map((name) => page(3, { name }));
    const { ran, items } = await step([...sent, ...misnamed]);
    const { calls, replies } = readItems(items);
    expect(ran).toEqual([2, 3]);
    expect(calls.slice(0, 4).map((call) => call.arguments)).toEqual([{}, {}, {}, { page: 2 }]);
    expect(calls.slice(4).map(({ name }) => name)).toEqual(["no_such_tool_", "_", "x".repeat(64), "get_page"]);
    expect(replies.map(({ name }, at) => name ?? calls[at].name)).toEqual(calls.map(({ name }) => name));
  });

  it("throws on any other library's response", async () => {
    const foreign = [
      ...apis.filter((other) => other.target !== target).map((other) => responseWith(other.target, [page(1)])),
      { content: [{ type: "tool-call", toolName: "get_page" }], finishReason: "tool-calls", steps: [], output: [] },
      { role: "assistant", content: [{ type: "tool-call", toolName: "get_page" }] },
      { content: [{ type: "tool_use", name: "get_page" }], tool_calls: [], response_metadata: {} },
      { output: [{ type: "function_call", callId: "a", name: "get_page" }] },
      { choices: [{ message: { toolCalls: [] }, finishReason: "tool_calls" }] },
      new Error("429"),
      {},
      null,
    ];
    for (const response of foreign) {
      const stepping = createToolset(tools, profile).step(response, () => expect.unreachable());
      await expect(stepping, JSON.stringify(response)).rejects.toMatchObject({ code: "invalid-response" });
    }
  });
});

it("an Anthropic message with null for content, as Ollama sends, is an empty turn", async () => {
  const message = { type: "message", role: "assistant", content: null, stop_reason: "end_turn" };
  expect(await createToolset([], anthropic()).step(message)).toEqual({
    status: "done",
    items: [],
    outcomes: [],
    unanswered: [],
  });
});
