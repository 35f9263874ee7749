// What only one API has in a turn.
import { createToolset } from "toolwire";
import {
  anthropic,
  bedrockConverse,
  gemini,
  geminiInteractions,
  geminiLive,
  openaiChat,
  openaiResponses,
} from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { PNG } from "../support/images.js";
import { responseWith } from "../support/profiles.js";
import { readItems } from "./apis.js";
import { page, stepOn, tools } from "./step-support.js";

/** The replies to calls that were stored as JSON on their way. */
function replyLater(profile, response) {
  const toolset = createToolset(tools, profile);
  return toolset.reply(JSON.parse(JSON.stringify(toolset.calls(response))).map((call) => ({ call })));
}

describe("Anthropic", () => {
  const use = (id) => ({ type: "tool_use", id, name: "get_page", input: { page: id.length } });
  const thinking = { type: "thinking", thinking: "", signature: "s" };
  const text = { type: "text", text: "Well" };
  const hosted = (id) => ({ type: "server_tool_use", id, name: "web_search", input: {} });
  const found = { type: "web_search_tool_result", tool_use_id: "paired", content: [] };
  const turnOf = async (content, stop_reason) =>
    (await stepOn(anthropic(), { content, stop_reason })).items[0]?.content;

  it("neither runs nor answers a call before the last fallback, and leaves out what the API refuses there", async () => {
    const fallback = { type: "fallback" };
    const spent = [thinking, { type: "redacted_thinking" }, { type: "connector_text" }, use("a"), hosted("open")];
    const kept = [text, hosted("paired"), found, fallback, thinking, use("bb")];
    const { ran, items } = await stepOn(anthropic(), {
      content: [fallback, ...spent, ...kept],
      stop_reason: "tool_use",
    });
    expect([ran, items[0].content]).toEqual([[2], [fallback, ...kept]]);
    expect(readItems(items).replies).toMatchObject([{ id: "bb" }]);
  });

  it("keeps an open server call only in a turn that goes on, and no thinking that leads to nothing", async () => {
    expect(await turnOf([text, hosted("open")], "pause_turn")).toEqual([text, hosted("open")]);
    expect(await turnOf([text, thinking, hosted("open")], "max_tokens")).toEqual([text]);
    expect(await turnOf([thinking, { type: "text", text: "\n" }], "max_tokens")).toBeUndefined();
  });

  it("repeats toolset_name", async () => {
    const response = { content: [{ ...use("a"), toolset_name: "browser" }] };
    expect(replyLater(anthropic(), response)[0].content[0].toolset_name).toBe("browser");
    expect(await turnOf(response.content, "tool_use")).toEqual(response.content);
  });
});

describe("OpenAI Responses", () => {
  const call = { type: "function_call", id: "fc_1", call_id: "a", name: "get_page", arguments: '{ "page": 1 }' };
  const reasoning = { type: "reasoning", id: "rs_1", encrypted_content: "e" };
  const message = (part) => ({ type: "message", role: "assistant", content: [part] });
  const step = (output, options?) => stepOn(openaiResponses(), { status: "completed", output }, options);

  it("takes out what a request may not hold", async () => {
    const said = { type: "output_text", text: "Well" };
    const { items } = await step([
      reasoning,
      message({ ...said, parsed: null }),
      { type: "video_read_call", call_id: "v", status: "completed" },
      { type: "video_read_call_output", call_id: "v", status: "failed" },
      { type: "additional_tools", role: "system" },
      { ...call, created_by: "x", parsed_arguments: null },
      call,
      { ...reasoning, id: "rs_2" },
    ]);
    const repeated = { ...call, id: undefined, call_id: expect.stringMatching(/^\w{9}$/) };
    expect(items.slice(0, -2)).toEqual([reasoning, message(said), call, repeated]);
  });

  it("is blocked by a refusal", async () => {
    expect(await step([message({ type: "refusal", refusal: "No." }), call])).toMatchObject({
      status: "blocked",
      ran: [],
    });
  });

  it("repeats caller, and keeps a namespace and a native search", async () => {
    const caller = { type: "program", caller_id: "p" };
    expect(replyLater(openaiResponses(), { output: [{ ...call, caller }] })[0].caller).toEqual(caller);
    const search = { type: "tool_search_call", execution: "client", call_id: "s", arguments: { query: "page" } };
    const output = [{ ...call, namespace: "app" }, search];
    const { items } = await step(output, { search: { native: true } });
    expect(items).toMatchObject([...output, { type: "function_call_output" }, { type: "tool_search_output" }]);
  });
});

describe("Chat Completions", () => {
  const step = (message, finish_reason = "stop") => stepOn(openaiChat(), { choices: [{ finish_reason, message }] });

  it("keeps a host's own fields, and takes out the SDK's", async () => {
    const kept = { role: "assistant", content: "Well", reasoning_content: "Hm" };
    expect((await step({ ...kept, parsed: null, tool_calls: [] })).items).toStrictEqual([kept]);
  });

  it("is blocked by a refusal, which becomes the content", async () => {
    expect(await step({ content: null, refusal: "No." })).toMatchObject({
      status: "blocked",
      items: [{ content: "No." }],
    });
  });

  it("leaves a custom call to the application", async () => {
    const message = {
      role: "assistant",
      tool_calls: [{ id: "a", type: "custom", custom: { name: "sql", input: "" } }],
    };
    expect(await step(message, "tool_calls")).toMatchObject({ status: "continue", items: [message] });
  });

  it("does not take a repeat of a call that has run for a cut-off one", async () => {
    const response = responseWith("openai-chat", [page(1, { id: "a" }), page(1, { id: "a" })], "length");
    expect((await stepOn(openaiChat(), response)).outcomes.map(({ call }) => call.ok)).toEqual([true, true]);
  });

  it("gives Mistral its form of id, and no user message after a result", async () => {
    const mistral = openaiChat({ family: "mistral" });
    const response = responseWith("openai-chat", [page(1, { id: "chatcmpl-tool-1" }), page(2, { id: "abcDEF123" })]);
    const { items } = await createToolset(tools, mistral).step(response, () => ({
      content: [{ type: "image", data: PNG }],
    }));
    expect(items.map(({ role }) => role)).toEqual(["assistant", "tool", "tool"]);
    const { calls, replies } = readItems(items);
    expect(calls.map(({ id }) => id).join()).toMatch(/^[a-z0-9]{9},abcDEF123$/);
    expect(replies).toMatchObject(calls.map(({ id }) => ({ id, text: expect.stringContaining("left out") })));
    const failed = await stepOn(mistral, responseWith("openai-chat", [], "tool_calls"));
    expect(failed.items.map(({ role }) => role)).toEqual(["assistant", "user"]);
  });

  it.each([
    ["openai-chat", openaiChat({ family: "mistral" }), "content_filter"],
    ["openai-responses", openaiResponses({ family: "mistral" }), "content_filter"],
    ["bedrock-converse", bedrockConverse({ family: "mistral" }), "content_filtered"],
  ])("ends a loop on Mistral's turn, since the user speaks next: %s", async (target, profile, blocked) => {
    for (const response of [responseWith(target, []), responseWith(target, [page(1)], blocked)]) {
      const { items } = await stepOn(profile, response);
      expect(JSON.stringify(items.at(-1))).toMatch(/"assistant".*\(no answer\)/);
    }
    expect((await stepOn(profile, responseWith(target, [], undefined, "Hi."))).items).toHaveLength(1);
  });

  it("keeps from Groq the fields that OpenAI's SDK adds to a streamed message", async () => {
    const message = { role: "assistant", content: "Hi.", refusal: null };
    const response = { choices: [{ finish_reason: "stop", message: { ...message, parsed: null } }] };
    expect((await stepOn(openaiChat(), response)).items).toEqual([message]);
    expect((await stepOn(openaiChat({ host: "groq" }), response)).items).toEqual([
      { role: "assistant", content: "Hi." },
    ]);
  });

  it("keeps an id that Kimi's host gave, and makes new ones in Kimi's form", async () => {
    const response = responseWith("openai-chat", [page(1, { id: "a" }), page(2, { id: "a" })]);
    const { outcomes } = await stepOn(openaiChat({ family: "kimi" }), response);
    expect(outcomes.map(({ call }) => call.id).join()).toMatch(/^a,functions\.get_page:\d+$/);
  });

  it.each([
    ['{"name": "get_page", "arguments": {"page": "7"}}', [7], "page 7"],
    ['<function=get_page>{"page": 7}</function>', [7], "page 7"],
    ['{"name": "get_page", "arguments": {"page": "seven"}}', [], "/page"],
    ['{"name": "get_page", "arguments": {"page": 7', [], "nothing ran"],
    ["I cannot.", [], "nothing ran"],
  ])("takes Groq's failed generation %s", async (failed_generation, ran, told) => {
    const body = { error: { code: "tool_use_failed", failed_generation } };
    for (const failure of [Object.assign(new Error("400"), body), { error: body }]) {
      const step = await stepOn(openaiChat({ host: "groq" }), failure);
      expect([step.status, step.ran, step.items.at(-1).content]).toEqual([
        "continue",
        ran,
        expect.stringContaining(told),
      ]);
      const { calls, replies } = readItems(step.items);
      expect(replies.map(({ id }) => id)).toEqual(calls.map(({ id }) => id));
    }
  });
});

describe("Gemini", () => {
  it("keeps signatures, also on a part with no text", async () => {
    const parts = [
      { functionCall: { name: "get_page" }, thoughtSignature: "a" },
      { text: "", thoughtSignature: "b" },
    ];
    const { items } = await stepOn(gemini(), { candidates: [{ content: { parts: [...parts, { text: "" }, {}] } }] });
    expect(items[0]).toStrictEqual({ role: "model", parts });
  });

  it("is blocked with the prompt", async () => {
    expect(await stepOn(gemini(), { promptFeedback: { blockReason: "OTHER" } })).toMatchObject({
      status: "blocked",
      items: [],
    });
  });

  it("does not run again the calls in a stored interaction's input", async () => {
    const call = (id) => ({ type: "function_call", id, name: "get_page", arguments: { page: id.length } });
    const own = [{ type: "thought", signature: "s" }, call("bb")];
    const steps = [{ type: "user_input" }, call("a"), { type: "function_result", call_id: "a" }, ...own];
    const { ran, items } = await stepOn(geminiInteractions(), { status: "requires_action", steps });
    expect([ran, items.slice(0, -1)]).toEqual([[2], own]);
  });

  it("runs no Live call that was withdrawn or interrupted, and takes the server's other messages", async () => {
    const calling = responseWith("gemini-live", [page(1), page(2)]);
    const ranWith = async (fields) => (await stepOn(geminiLive(), { ...calling, ...fields })).ran;
    expect(await ranWith({ toolCallCancellation: { ids: ["call_0"] } })).toEqual([2]);
    expect(await ranWith({ serverContent: { interrupted: true } })).toEqual([]);
    expect(await stepOn(geminiLive(), { setupComplete: {} })).toMatchObject({ status: "done", items: [] });
  });
});

describe("Converse", () => {
  it("leaves a server's tool to Bedrock", async () => {
    const content = [
      { toolUse: { toolUseId: "a", name: "get_page", input: { page: 1 }, type: "server_tool_use" } },
      { toolResult: { toolUseId: "a", type: "found", content: [] } },
    ];
    const step = await stepOn(bedrockConverse(), { stopReason: "end_turn", output: { message: { content } } });
    expect(step).toMatchObject({ status: "done", ran: [], items: [{ content }] });
  });

  it("takes the error over a call that did not form, and keeps the roles alternating", async () => {
    const failure = new Error("Model produced invalid sequence as part of ToolUse. Please refer to the guide.");
    const { status, items } = await stepOn(bedrockConverse({ family: "nova" }), failure);
    expect([status, items.map(({ role }) => role)]).toEqual(["continue", ["assistant", "user"]]);
  });
});

it.each([
  { type: "openrouter:web_search", id: "st_1", status: "completed" },
  { type: "custom_tool_call", call_id: "xs_call-1", name: "x_keyword_search", input: "{}", status: "completed" },
])("keeps another server's own $type item on Responses, and leaves nothing to answer", async (item) => {
  const output = [item, { type: "message", role: "assistant", content: [{ type: "output_text", text: "Found." }] }];
  const toolset = createToolset(tools, openaiResponses({ family: "grok" }));
  expect(await toolset.step({ status: "completed", output }, () => ({}))).toMatchObject({
    status: "done",
    items: output,
  });
});

it.each(
  [
    { error: "No credit." },
    { error: { message: "No credit." }, usageMetadata: {}, choices: [] },
    { object: "error", message: "No credit." },
    { detail: "No credit." },
    { choices: null, base_resp: { status_code: 1008, status_msg: "No credit." } },
    { choices: [{ error: { message: "No credit." } }] },
    [{ error: { message: "No credit." } }],
  ].map((body) => [body]),
)("gives the cause in the error body %j, on every API", async (body) => {
  for (const create of [openaiChat, openaiResponses, anthropic, gemini, geminiInteractions, bedrockConverse]) {
    await expect(createToolset(tools, create()).step(body, () => ({}))).rejects.toThrow('error: "No credit."');
  }
});

it("runs no call of a completion that carries an error, whatever its stop reason", async () => {
  const message = { tool_calls: [{ id: "a", function: { name: "get_page", arguments: '{"page":1}' } }] };
  const response = { error: { message: "Lost." }, choices: [{ finish_reason: "tool_calls", message }] };
  expect(createToolset(tools, openaiChat()).calls(response)).toMatchObject([{ error: { code: "incomplete" } }]);
});
