// Each history is one that the judge refuses, and a repair makes it one that it takes.
import { createToolset } from "toolwire";
import { moveHistory, repairHistory } from "toolwire/history";
import { anthropic, bedrockConverse, gemini, ollamaChat, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { PDF, png } from "../support/images.js";
import { HISTORY_KEY } from "./judge/view.js";
import { refusals, transcriptOf } from "./judge.js";
import { calls, results, says, spell, user } from "./spell.js";
import { codesOf, TOOLS } from "./support.js";

const PROFILES = {
  anthropic,
  converse: bedrockConverse,
  chat: openaiChat,
  responses: openaiResponses,
  gemini: () => gemini(),
};
const toolsetOn = (api, model?, options?) => createToolset(TOOLS, PROFILES[api]({ model }), options);
const text = (text) => ({ type: "text", text });
const said = (...content) => ({ role: "assistant", content });
const asks = (content) => ({ role: "user", content });
const thinking = (signature?) => ({ type: "thinking", thinking: "Hm.", signature });
const use = (id, fields = {}) => ({ type: "tool_use", id, name: "get_weather", input: {}, ...fields });
const answer = (id, fields = {}) => asks([{ type: "tool_result", tool_use_id: id, content: "Warm.", ...fields }]);
const hosted = { type: "server_tool_use", id: "srv", name: "code_execution", input: {} };
const fromProgram = { caller: { type: "code_execution_20260120", tool_id: "srv" } };
const call = (id, fields = {}) => ({
  type: "function_call",
  call_id: id,
  name: "get_weather",
  arguments: "{}",
  ...fields,
});
const output = (id, content = "Warm.") => ({ type: "function_call_output", call_id: id, output: content });
const reasoning = (id) => ({ type: "reasoning", id, summary: [], encrypted_content: "e" });
const CLAUDE = "claude-sonnet-4-5";

it.each([
  ["unsigned thinking", "anthropic", CLAUDE, [asks("Go."), said(thinking(""), text("Kept")), asks("And?")]],
  [
    "unsigned thinking",
    "converse",
    CLAUDE,
    [asks([{ text: "Go." }]), said({ reasoningContent: { reasoningText: { text: "Hm." } } }, { text: "Kept" })],
  ],
  [
    "unsigned thinking",
    "chat",
    CLAUDE,
    [asks("Go."), { ...said(text("Kept")), reasoning_details: [{ type: "reasoning.text", text: "Hm." }] }],
  ],
  ["server call without result", "anthropic", CLAUDE, [asks("Go."), said(text("Kept"), hosted), asks("Stop.")]],
  [
    "server call without result",
    "anthropic",
    CLAUDE,
    [asks("Kept"), said(hosted, use("a", fromProgram)), answer("a"), asks("Stop."), said(text("Yes."))],
  ],
  [
    "item without its reasoning",
    "responses",
    "gpt-5",
    [
      asks("Kept"),
      call("a", { id: "fc_after_rs_1" }),
      output("a"),
      reasoning("rs_2"),
      call("b", { id: "fc_b" }),
      output("b"),
    ],
  ],
  [
    "reasoning without its item",
    "responses",
    "gpt-5",
    [asks("Go."), reasoning("rs_1"), { role: "assistant", content: "Kept" }],
  ],
  ["output-only field", "responses", "gpt-5", [asks("Kept"), call("a", { created_by: "x" }), output("a")]],
  [
    "call without result",
    "responses",
    "deepseek-v4",
    [call("a"), { role: "assistant", content: "Kept" }, call("b"), output("a"), output("b")],
    "deepseek",
  ],
  [
    "late system message",
    "chat",
    "qwen3.5",
    [{ role: "system", content: "Be brief." }, { role: "system", content: "Kept" }, asks("Go.")],
  ],
  [
    "system out of place",
    "anthropic",
    CLAUDE,
    [asks("Go."), said(text("Yes.")), { role: "system", content: "Kept" }, asks("And?")],
  ],
  ["half a surrogate pair", "chat", "gpt-5", [asks("Kept \ud83d")]],
  [
    "half a surrogate pair",
    "responses",
    "gpt-5",
    [asks("Kept"), call("a", { arguments: '{"city":"\\ud83d"}' }), output("a", "\ude00")],
  ],
  [
    "media type",
    "chat",
    "gpt-5",
    [asks([text("Kept"), { type: "input_audio", input_audio: { format: "mp3", data: "AAAA" } }])],
  ],
  [
    "media type",
    "converse",
    CLAUDE,
    [asks([{ text: "Kept" }, { video: { format: "mp4", source: { bytes: Uint8Array.of(1) } } }])],
  ],
  [
    "item without its reasoning",
    "responses",
    "gpt-5",
    [
      reasoning("rs_1"),
      call("a", { id: "fc_a" }),
      output("a"),
      asks("Kept"),
      call("b", { id: "fc_after_rs_2" }),
      output("b"),
    ],
  ],
])("%s on %s", (rule, api, model, given, vendor?) => {
  const judge = (history) => refusals({ api, model, vendor }, { model, [HISTORY_KEY[api]]: history });
  expect(judge(given)).toContain(rule);
  const { history, notes } = repairHistory(given, toolsetOn(api, model));
  expect([judge(history), notes.length > 0, JSON.stringify(history).includes("Kept")]).toEqual([[], true, true]);
  expect(repairHistory(history, toolsetOn(api, model))).toEqual({ history, notes: [] });
});

it.each(Object.keys(PROFILES))("an empty message goes on %s", (api) => {
  const model = api === "responses" ? CLAUDE : undefined;
  const blank = api === "responses" ? [{ role: "assistant", content: "" }] : spell(api, [says("")]);
  const given = spell(api, [user("Go.")]);
  expect(repairHistory([...given, ...blank], toolsetOn(api, model)).history).toEqual(given);
});

it.each([
  ["a paused turn", "anthropic", [asks("Go."), said(hosted)]],
  [
    "a program that waits",
    "anthropic",
    [asks("Go."), said(hosted, use("a", fromProgram)), answer("a"), said(use("b", fromProgram)), answer("b")],
  ],
  [
    "a running call's later result",
    "anthropic",
    [asks("Go."), said(use("a")), answer("a", { status: "running" }), said(text("Wait.")), answer("a")],
  ],
  [
    "a change of effort",
    "anthropic",
    [
      asks("Go."),
      { role: "system", output_config: { effort: "low" } },
      { role: "system", content: [], output_config: {} },
    ],
  ],
  ["whitespace between citations", "anthropic", [asks("Go."), said(text("One."), text("\n"), text("Two."))]],
  ["calls in two messages", "anthropic", [asks("Go."), said(use("a")), said(use("b")), answer("a"), answer("b")]],
  ["another server's ids", "responses", [asks("Go."), reasoning("tco_1"), call("a", { id: "c83" }), output("a")]],
  ["the result of a stored call", "responses", [asks("Go."), { type: "item_reference", id: "fc_1" }, output("a")]],
  [
    "the answer to a stored request for approval",
    "responses",
    [{ id: "mcpr_1" }, { type: "mcp_approval_response", approval_request_id: "mcpr_1", approve: true }],
  ],
  [
    "an answered shell call",
    "responses",
    [
      { type: "shell_call", call_id: "s" },
      { type: "shell_call_output", call_id: "s" },
    ],
  ],
])("%s stays", (_, api, given) => expect(repairHistory(given, toolsetOn(api))).toEqual({ history: given, notes: [] }));

it("the result of a stored call keeps its id when it is written anew", () => {
  const given = [
    { type: "item_reference", id: "fc_1" },
    { ...output("a"), output: 5 },
  ];
  expect(repairHistory(given, toolsetOn("responses")).history).toEqual([given[0], output("a", "5")]);
});

it("fields that OpenAI's SDKs add to an item go", () => {
  const given = [{ ...reasoning("rs_1"), status: null }, call("a", { parsed_arguments: {} }), output("a")];
  expect(repairHistory(given, toolsetOn("responses")).history).toEqual([reasoning("rs_1"), call("a"), output("a")]);
});

it("an image gets its real type for Claude, and keeps the declared one elsewhere", () => {
  const data = png(1, 1);
  const historyWith = (media_type) => {
    const image = { type: "image", source: { type: "base64", media_type, data } };
    return [asks([image]), said(use("a")), answer("a", { content: [image] })];
  };
  expect(repairHistory(historyWith("image/jpeg"), toolsetOn("anthropic")).history).toEqual(historyWith("image/png"));
  const onChat = (type) => [asks([{ type: "image_url", image_url: { url: `data:image/${type};base64,${data}` } }])];
  expect(repairHistory(onChat("jpeg"), toolsetOn("chat", CLAUDE)).history).toEqual(onChat("png"));
  expect(repairHistory(onChat("jpeg"), toolsetOn("chat")).history).toEqual(onChat("jpeg"));
});

it("a result with both of Anthropic's error flags keeps one", () => {
  const given = [said(use("a")), answer("a", { is_error: true, status: "failed" })];
  const mended = answer("a", { is_error: true, content: [text("Warm.")] });
  expect(repairHistory(given, toolsetOn("anthropic")).history.at(-1)).toEqual(mended);
});

it("JSON that is no object becomes text in a result on Converse", () => {
  const result = (block) => asks([{ toolResult: { toolUseId: "a", content: [block] } }]);
  const turn = said({ toolUse: { toolUseId: "a", name: "get_weather", input: {} } });
  const mended = (json) => repairHistory([turn, result({ json })], toolsetOn("converse", CLAUDE)).history.at(-1);
  expect([[1], { a: 1 }].map(mended)).toEqual([result({ text: "[1]" }), result({ json: { a: 1 } })]);
});

it("the results of a program that never ended become those of direct calls, also one that is written anew", () => {
  const given = [said(hosted, use("a", fromProgram)), answer("a", { content: " " }), asks("Stop.")];
  expect(repairHistory(given, toolsetOn("anthropic")).history).toEqual([
    said(use("a")),
    answer("a", { content: [text("(no output)")] }),
    given[2],
  ]);
});

it("the model is told of a call to the provider's tool that nobody answered, and a result without its call goes", () => {
  const given = [
    { type: "shell_call_output", call_id: "old" },
    reasoning("rs_1"),
    { type: "apply_patch_call", id: "apc_1", call_id: "s" },
  ];
  expect(repairHistory(given, toolsetOn("responses")).history).toEqual([
    { role: "assistant", content: expect.stringMatching(/apply_patch_call.*may or may not have run/) },
  ]);
});

it.each(["anthropic", "chat"])("of too many large images for Claude on %s, the oldest go", async (api) => {
  const toolset = toolsetOn(api, CLAUDE);
  const given = spell(api, [user("Go.")]);
  for (let at = 0; at < 22; at++) {
    const id = `call_${at}`;
    const content = [{ type: "image", mimeType: "image/png", data: png(2560 + at, 1) }];
    given.push(
      ...spell(api, [calls({ id, name: "get_weather", args: {} })]),
      ...toolset.reply([{ call: toolset.decode({ id, name: "get_weather" }), result: { content } }]),
    );
  }
  const { history } = repairHistory(given, toolset);
  const kept = Array.from({ length: 22 }, (_, at) => JSON.stringify(history).includes(png(2560 + at, 1)));
  expect([kept.indexOf(true), kept.lastIndexOf(false)]).toEqual([2, 1]);
  expect(refusals({ api, model: CLAUDE, vendor: "other" }, { messages: history })).toEqual([]);
});

describe("bound reasoning", () => {
  const given = [
    asks("Go."),
    said(thinking("s1"), use("a")),
    asks("Stop."),
    said(thinking("s2"), text("Yes.")),
    asks("And?"),
  ];
  const signaturesIn = ({ history }) => JSON.stringify(history).match(/"s\d"/g)?.join() ?? "";

  it("goes from the first change on, or wholly with other tools, unless the model binds none", () => {
    expect(signaturesIn(repairHistory(given, toolsetOn("anthropic")))).toBe('"s1"');
    expect(signaturesIn(repairHistory(given, toolsetOn("anthropic"), { toolsChanged: true }))).toBe("");
    expect(signaturesIn(repairHistory(given, toolsetOn("anthropic", CLAUDE), { toolsChanged: true }))).toBe(
      '"s1","s2"',
    );
  });

  it("takes the ids of its items with it on Responses, and its fields on Chat", () => {
    const items = [asks("Go."), reasoning("rs_1"), call("a", { id: "fc_1" }), output("a")];
    expect(repairHistory(items, toolsetOn("responses"), { toolsChanged: true }).history).toEqual([
      items[0],
      call("a"),
      items[3],
    ]);
    const turn = { role: "assistant", content: "Yes.", reasoning: "Hm.", reasoning_details: [{ signature: "s" }] };
    const { history } = repairHistory([turn], toolsetOn("chat", "anthropic/claude-opus-5.6"), { toolsChanged: true });
    expect(history).toEqual([{ role: "assistant", content: "Yes." }]);
  });

  it("is advised on where a tool loop loses it", () => {
    const { notes } = repairHistory(
      [asks("Go."), said(thinking("s1"), use("a")), answer("a")],
      toolsetOn("anthropic"),
      { toolsChanged: true },
    );
    expect(codesOf(notes)).toEqual(["1 dropped", "1 next-request"]);
  });
});

describe("a move", () => {
  const toChat = (history) => moveHistory(history, { from: toolsetOn("anthropic"), to: toolsetOn("chat") });
  const loop = (args) => [
    user("Go."),
    { ...calls({ id: "a", name: "save_issue", args }), thinks: true },
    results({ id: "a", name: "save_issue", text: "Saved." }),
  ];

  it.each(Object.keys(PROFILES))("between two equal profiles keeps the very entries on %s", (api) => {
    const given = spell(api, loop({ id: 7, fields: null }));
    expect(moveHistory(given, { from: toolsetOn(api), to: toolsetOn(api) })).toEqual({ history: given, notes: [] });
  });

  it("between two dialects of one model respells the calls, and keeps reasoning that is not bound", () => {
    const given = spell("responses", loop({ id: 7, assignee: { set_null: true }, fields: null }));
    const [from, to] = [true, false].map((strict) => createToolset(TOOLS, openaiResponses({ model: "gpt-5", strict })));
    const { history } = moveHistory(given, { from, to });
    expect(history).toEqual(given.with(2, { ...given[2], arguments: '{"id":7,"assignee":null}' }));
  });

  it("to other tools drops the reasoning that is bound to them, and no other", () => {
    const call = { id: "a", name: "get_weather", args: {}, text: "Dry." };
    const given = spell("anthropic", [user("Go."), { ...calls(call), thinks: true }, results(call)]);
    const keepsThinking = (model, { tools = TOOLS, ...options }) => {
      const [from, to] = [toolsetOn("anthropic", model), createToolset(tools, anthropic({ model }), options)];
      const { history } = moveHistory(given, { from, to });
      expect(refusals({ api: "anthropic" }, { tools: to.tools, messages: history })).toEqual([]);
      return JSON.stringify(history).includes('"thinking"');
    };
    for (const options of [
      { tools: TOOLS.slice(1) },
      { tools: TOOLS.toReversed() },
      { search: {} },
      { search: { pair: true } },
    ]) {
      expect(["claude-opus-5-6", "claude-opus-4-6"].map((id) => keepsThinking(id, options))).toEqual([false, true]);
    }
  });

  it("names half an image, and does not send it", () => {
    const source = { type: "base64", media_type: "image/png", data: png(64, 64).slice(0, 60) };
    const [from, to] = [anthropic(), openaiChat()].map((profile) => createToolset(TOOLS, profile));
    const { history } = moveHistory([{ role: "user", content: [{ type: "image", source }] }], { from, to });
    expect(history).toEqual([{ role: "user", content: expect.stringContaining("cut short") }]);
  });

  it("takes a history to Ollama's own API and back", () => {
    const call = { id: "a", name: "get_weather", args: { city: "Oslo" }, text: "Dry." };
    const given = spell("chat", [user("Go."), calls(call), results(call), says("It is dry.")]);
    const [chat, ollama] = [openaiChat(), ollamaChat()].map((profile) => createToolset(TOOLS, profile));
    const { history } = moveHistory(given, { from: chat, to: ollama });
    expect(history.slice(1, 3)).toEqual([
      {
        role: "assistant",
        content: "",
        tool_calls: [{ id: "a", function: { name: call.name, arguments: call.args } }],
      },
      { role: "tool", tool_name: call.name, tool_call_id: "a", content: "Dry." },
    ]);
    const back = moveHistory(history, { from: ollama, to: chat }).history;
    expect(transcriptOf("chat", back)).toEqual(transcriptOf("chat", given));
  });

  it("does not ask the application's check about a past call", () => {
    const from = createToolset(TOOLS, openaiChat({ strict: true }), {
      overrides: { save_issue: { check: () => expect.unreachable() } },
    });
    const given = spell("chat", loop({ id: 7, assignee: { set_null: true }, fields: null }));
    expect(moveHistory(given, { from, to: toolsetOn("anthropic") }).history[1].content[0].input).toEqual({
      id: 7,
      assignee: null,
    });
  });

  it("notes a file's name that has no place", () => {
    const given = [
      asks([
        { type: "document", title: "Q3.pdf", source: { type: "base64", media_type: "application/pdf", data: PDF } },
      ]),
    ];
    const notesTo = (api) => moveHistory(given, { from: toolsetOn("anthropic"), to: toolsetOn(api) }).notes;
    expect([notesTo("gemini"), notesTo("chat")]).toMatchObject([
      [{ code: "dropped", message: expect.stringContaining("Q3.pdf") }],
      [],
    ]);
  });

  it("gives a running call all its results, and a failed one its error", () => {
    const given = [
      said(use("a")),
      answer("a", { status: "running", content: "Half." }),
      said(text("Wait.")),
      answer("a", { status: "failed", content: "Broke." }),
    ];
    expect(toChat(given).history.slice(1)).toEqual([
      { role: "tool", tool_call_id: "a", content: "Error: Half.\nBroke." },
      { role: "assistant", content: "Wait." },
    ]);
  });

  it("leaves out the calls of a model that declined", () => {
    const { history } = toChat([said(use("a"), { type: "fallback" }, text("Hello."))]);
    expect(history).toEqual([{ role: "assistant", content: "Hello." }]);
  });
});

describe("a system message out of place", () => {
  const system = (content) => ({ role: "system", content });
  const addition = system([{ type: "tool_addition", tool: { type: "tool_reference", name: "get_weather" } }]);
  const setting = { role: "system", content: [], output_config: { effort: "low" } };
  const yes = said(text("Yes."));
  const rolesOf = (given, profile) =>
    repairHistory(given, createToolset(TOOLS, profile)).history.map(({ role }) => role);

  it.each([
    [[asks("a"), system("b"), asks("c")], "user system assistant user"],
    [[addition, yes], "user system assistant"],
    [[asks("a"), yes, addition, asks("c")], "user assistant user system assistant user"],
    [[setting, asks("a"), yes, setting, asks("c")], "system user assistant system user"],
  ])("gets the neighbours that Anthropic wants: %#", (given, roles) => {
    expect(rolesOf(given, anthropic()).join(" ")).toBe(roles);
  });

  it("becomes the user's on Gemini, and on Qwen behind any API", () => {
    expect(rolesOf([{ role: "system", parts: { text: "a" } }], gemini())).toEqual(["user"]);
    for (const create of [anthropic, openaiChat, openaiResponses]) {
      expect(rolesOf([asks("a"), system("b")], create({ model: "qwen3" }))).toEqual(["user", "user"]);
    }
  });
});

it.each([
  ["us.amazon.nova-pro-v1:0", "user"],
  ["meta.llama3-70b", "user"],
  ["anthropic.claude-sonnet-4-5", "assistant"],
])("a history for %s on Converse whose start was cut off opens with the %s", (model, role) => {
  const given = spell("converse", [says("Yes."), user("And?")]);
  expect(repairHistory(given, createToolset(TOOLS, bedrockConverse({ model }))).history[0].role).toBe(role);
});

it.each([
  ["chat", (entry, content) => ({ ...entry, content })],
  ["responses", (entry, output) => ({ ...entry, output })],
  ["anthropic", (entry, content) => ({ ...entry, content: [{ ...entry.content[0], content }] })],
])("a result on %s that holds its tool's bare value gets its JSON text", (api, holding) => {
  const call = { id: "a", name: "get_weather" };
  const given = spell(api, [user("Go."), calls({ ...call, args: {} }), results({ ...call, text: "" })]);
  const { history } = repairHistory(given.with(-1, holding(given.at(-1), { degrees: 7 })), toolsetOn(api));
  expect(transcriptOf(api, history).calls[0].result).toBe('{"degrees":7}');
});

it("on DeepSeek, a result with no call does not come between a call and its own result", () => {
  const [gone, kept] = ["gone", "kept"].map((id) => ({ id, name: "get_weather", args: {}, text: id }));
  const given = spell("responses", [user("Go."), calls(kept), results(gone, kept)]);
  const { history } = repairHistory(given, createToolset(TOOLS, openaiResponses({ family: "deepseek" })));
  expect(refusals({ api: "responses", vendor: "deepseek" }, { input: history })).toEqual([]);
});
