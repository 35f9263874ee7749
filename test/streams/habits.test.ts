// What each API's stream holds beyond text and calls, and the ways in which hosts stray from it.
import { describe, expect, it } from "vitest";
import { candidate, chunk, play, spell, textOf, toolsetFor } from "./support.js";

const wipe = (only?) => ({ name: "wipe", arguments: only ? { only } : {} });
const write = { name: "write", arguments: { path: "a" } };

describe("Chat", () => {
  const join = (...source) => play(toolsetFor("openai-chat"), source);
  const delta = (index, id, name, args, rest = {}) =>
    chunk({ tool_calls: [{ index, id, function: { name, arguments: args }, ...rest }] });
  const [_, END, usage] = [undefined, chunk({}, "tool_calls"), { total_tokens: 9 }];

  it.each([
    [
      "no index",
      [
        [_, "a", "wipe", '{"only"'],
        [_, _, _, ':"x"}'],
        [_, "b", "write", '{"path":"a"}'],
      ],
      [wipe("x"), write],
    ],
    [
      "one index for all",
      [
        [0, "a", "wipe", ""],
        [0, "b", "wipe", '{"only":'],
        [0, _, _, '"x"}'],
      ],
      [wipe(), wipe("x")],
    ],
    [
      "one index and no ids",
      [
        [0, _, "wipe", '{"only":"x"}'],
        [0, "", "wipe", '{"only":"y"}'],
      ],
      [wipe("x"), wipe("y")],
    ],
    [
      "one id for all",
      [
        [0, "a", "wipe", '{"only":"x"}'],
        [1, "a", "write", '{"path":"a"}'],
      ],
      [wipe("x"), write],
    ],
    [
      "interleaved calls",
      [
        [0, "a", "wipe", '{"only":'],
        [1, "b", "write", '{"path":'],
        [0, _, _, '"x"}'],
        [1, _, _, '"a"}'],
      ],
      [wipe("x"), write],
    ],
    [
      "a new id in each delta",
      [
        [0, "a", "wipe", ""],
        [0, "b", null, '{"only":'],
        [0, "c", "", '"x"}'],
      ],
      [wipe("x")],
    ],
    [
      "a new index in each delta",
      [
        [0, "a", "wipe", ""],
        [1, _, _, '{"only":'],
        [2, _, _, '"x"}'],
      ],
      [wipe("x")],
    ],
    [
      "a new index and id in each delta",
      [
        [0, "a", "wipe", ""],
        [1, "b", _, '{"only":'],
        [2, "c", _, '"x"}'],
      ],
      [wipe("x")],
    ],
    [
      "the name in each delta",
      [
        [0, "a", "wipe", ""],
        [0, "a", "wipe", '{"only":'],
        [0, _, "wipe", '"x"}'],
      ],
      [wipe("x")],
    ],
    [
      "a name in pieces",
      [
        [0, "a", "wi", ""],
        [0, _, "pe", ""],
        [0, _, _, '{"only":"x"}'],
      ],
      [wipe("x")],
    ],
    [
      "a late name",
      [
        [0, "a", _, '{"only":'],
        [0, _, "wipe", '"x"}'],
      ],
      [wipe("x")],
    ],
    [
      "a late name on a second call",
      [
        [0, "a", "wipe", ""],
        [1, "b", _, ""],
        [1, _, "write", '{"path":"a"}'],
      ],
      [wipe(), write],
    ],
    [
      "the text so far in each delta",
      [
        [0, "a", "wipe", '{"on'],
        [0, _, _, '{"only":"'],
        [0, _, _, '{"only":"x"}'],
      ],
      [wipe("x")],
    ],
    [
      "the whole call again at the end",
      [
        [0, "a", "wipe", '{"only"'],
        [0, _, _, ':"x"}'],
        [0, "a", "wipe", '{"only":"x"}'],
      ],
      [wipe("x")],
    ],
    [
      "an empty object first",
      [
        [0, "a", "wipe", "{}"],
        [0, "a", "wipe", '{"only":"x"}'],
      ],
      [wipe("x")],
    ],
    ["an object for arguments", [[0, "a", "wipe", { only: "x" }]], [wipe("x")]],
    [
      "an empty entry at the end",
      [
        [0, "a", "wipe", '{"only":"x"}'],
        [1, "", "", ""],
      ],
      [wipe("x")],
    ],
  ])("joins %s", async (_title, deltas, calls) => {
    const { ran, outcomes, events } = await join(...deltas.map((one) => delta(...one)), END);
    expect(ran).toEqual(calls);
    expect(outcomes).toHaveLength(calls.length);
    expect(events.filter(({ done }) => done)).toMatchObject(calls.map((call, index) => ({ ...call, index })));
  });

  it("appends text that only looks repeated, and previews text that is", async () => {
    const pieces = (...texts) => join(delta(0, "a", "write", ""), ...texts.map((text) => delta(0, _, _, text)), END);
    expect((await pieces('{"x":', '{"x":1', "}}")).events.at(-2).arguments).toEqual({ x: { x: 1 } });
    const { events } = await pieces('{"text":', '{"text":"a', '{"text":"ab', '{"text":"abc"}');
    expect(events.map(({ arguments: args }) => args.text)).toEqual([_, _, "ab", "abc", "abc"]);
  });

  it("joins a call whose every delta has a stop reason", async () => {
    const only = "x".repeat(40);
    const deltas = [...JSON.stringify({ only })].map((piece) =>
      chunk({ tool_calls: [{ index: 0, function: { arguments: piece } }] }, "tool_calls"),
    );
    const { ran, events } = await join(delta(0, "a", "wipe", ""), ...deltas);
    expect(ran).toEqual([wipe(only)]);
    expect(events.filter(({ done }) => done)).toMatchObject([wipe(only)]);
  });

  const whole = delta(0, "a", "wipe", '{"only":"x"}');
  it.each([
    ["a usage chunk", [whole, { choices: [], usage }], true],
    ["usage beside an empty delta", [whole, chunk({}, null, { usage })], true],
    ["usage that every chunk counts", [chunk({ content: "" }, null, { usage }), { ...whole, usage }], false],
    ["usage before the call", [chunk({ content: "a" }), { choices: [], usage }, whole], false],
    ["a usage chunk after a bare name", [delta(0, "a", "wipe", ""), { choices: [], usage }], false],
    ["an empty reason", [whole, chunk({}, "")], false],
    ["a reason that says null in words", [delta(0, "a", "wipe", ""), chunk({}, "null")], false],
    ["vLLM's stop at a repetition", [whole, chunk({}, "repetition")], false],
    ["a reason that a further call follows", [whole, END, delta(1, "b", "wipe", "")], false],
    ["a limit and then stop", [whole, chunk({}, "length"), chunk({}, "stop")], false],
  ])("takes %s for an end or not", async (_title, source, runs) => {
    expect((await join(...source)).ran).toEqual(runs ? [wipe("x")] : []);
  });

  it("keeps two equal calls with no ids apart, where one delta lists both", async () => {
    const call = { id: "", function: { name: "wipe", arguments: '{"only":"x"}' } };
    expect((await join(chunk({ tool_calls: [call, call] }, "stop"))).ran).toEqual([wipe("x"), wipe("x")]);
  });

  it("stops a name that grows without end", async () => {
    const pieces = Array.from({ length: 2000 }, (_piece, at) => delta(0, _, at ? "x" : "wipe", ""));
    const { ran, events } = await join(...pieces, END);
    expect([ran, events.length < 300]).toEqual([[], true]);
  });

  it.each(["", "ab"])("joins LiteLLM's thinking blocks, where the signed one says %j", async (repeated) => {
    const thinking = (thinking, signature = "") => ({ type: "thinking", thinking, signature });
    const redacted = { type: "redacted_thinking", data: "d" };
    const blocks = [thinking("a"), thinking("b"), thinking(repeated, "s"), redacted, thinking("", "t")];
    const { response } = await join(...blocks.map((block) => chunk({ thinking_blocks: [block] })), whole, END);
    expect(response.choices[0].message.thinking_blocks).toEqual([thinking("ab", "s"), redacted, thinking("", "t")]);
  });

  it("shows the old function_call, unless tool_calls say the same", async () => {
    const pieces = [{ name: "wipe", arguments: "" }, { arguments: '{"only":"' }, { arguments: 'x"}' }];
    const old = await join(...pieces.map((function_call) => chunk({ function_call })), chunk({}, "function_call"));
    expect(old.events.map(({ arguments: args, done }) => [args.only, done])).toEqual([
      [_, false],
      ["", false],
      ["x", false],
      ["x", true],
    ]);
    const both = await join(
      ...pieces.map((one) => chunk({ function_call: one, tool_calls: [{ index: 0, function: one }] })),
      END,
    );
    expect(both.events).toEqual(old.events);
    expect([old.ran, both.ran]).toEqual([[wipe("x")], [wipe("x")]]);
  });

  it("takes a whole message in place of deltas, and not after them", async () => {
    const last = { choices: [{ index: 0, message: { content: "Hi" }, finish_reason: "stop" }] };
    for (const content of ["", "Hi"]) {
      const { response } = await join(chunk({ content }), last);
      expect(response.choices[0].message.content).toBe("Hi");
    }
  });

  it("overflows no stack with what is nested too deeply", async () => {
    const deep = JSON.parse(`${'{"a":'.repeat(20_000)}1${"}".repeat(20_000)}`);
    const toolset = toolsetFor("openai-chat");
    const response = await toolset
      .stream([
        { ...delta(0, "a", "wipe", deep), deep },
        { ...END, deep },
      ])
      .response();
    expect(toolset.calls(response)).toMatchObject([{ ok: false, name: "wipe" }]);
  });

  it("keeps reasoning, signatures and unknown fields", async () => {
    const detail = (fields) => ({ reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
    const encrypted = { type: "reasoning.encrypted", data: "e" };
    const extra_content = { google: { thought_signature: "t" } };
    const { response, events } = await join(
      chunk({ role: "assistant", reasoning: "a", reasoning_content: "a", ...detail({ text: "a" }) }, null, {
        x: { a: 1 },
      }),
      chunk({ role: "assistant", reasoning: "b", reasoning_content: "b", ...detail({ text: "b", signature: "" }) }),
      chunk({ reasoning: null, reasoning_content: null, ...detail({ signature: "s" }), annotations: [1] }),
      chunk({ reasoning_details: [encrypted, encrypted], annotations: [2] }),
      whole,
      chunk({ tool_calls: [{ extra_content }] }, "stop"),
      { id: "", choices: [], usage, x: { b: 2 } },
    );
    expect(textOf(events, "reasoning")).toBe("ab");
    expect(response).toMatchObject({ id: "c", object: "chat.completion", usage, x: { a: 1, b: 2 } });
    expect(response.choices[0].message).toEqual({
      ...{
        role: "assistant",
        content: null,

        reasoning: "ab",
        reasoning_content: "ab",
        annotations: [1, 2],
      },
      reasoning_details: [{ type: "reasoning.text", index: 0, text: "ab", signature: "s" }, encrypted, encrypted],
      tool_calls: [{ id: "a", type: "function", function: { name: "wipe", arguments: '{"only":"x"}' }, extra_content }],
    });
  });

  it("joins Mistral's parts of thinking and text", async () => {
    const thinking = (text) => ({ type: "thinking", thinking: [{ type: "text", text }] });
    const deltas = ["", [thinking("a")], [thinking("b"), { type: "text", text: "c" }], "d"];
    const { response, events } = await join(...deltas.map((content) => chunk({ content })), chunk({}, "stop"));
    expect(response.choices[0].message.content).toEqual([thinking("ab"), { type: "text", text: "cd" }]);
    expect([textOf(events, "reasoning"), textOf(events, "text")]).toEqual(["ab", "cd"]);
  });

  it("joins each choice apart, and shows the first", async () => {
    const both = (content, finish_reason?) => ({
      choices: [1, 0].map((index) => ({ index, delta: { content: content + index }, finish_reason })),
    });
    const { response, events } = await join(both("a"), both("b", "stop"));
    expect(response.choices.map(({ message }) => message.content)).toEqual(["a0b0", "a1b1"]);
    expect(textOf(events, "text")).toBe("a0b0");
  });
});

describe("Responses", () => {
  const join = (source) => play(toolsetFor("openai-responses"), source);
  const source = spell("openai-responses", { calls: [wipe("x"), write] });
  const { response: final } = source.at(-1);
  const endingWith = (output) => [
    ...source.slice(0, -1),
    { type: "response.completed", response: { ...final, output } },
  ];

  it.each([
    ["an empty final output", endingWith([])],
    ["no final output", endingWith(null)],
    ["a final output without its calls", endingWith(final.output.slice(0, 2))],
    [
      "a final output without arguments",
      endingWith(final.output.map((item) => (item.call_id ? { ...item, arguments: "" } : item))),
    ],
    ["`response.done` for an end", [...source.slice(0, -1), { type: "response.done", response: final }]],
    ["only the last event", source.slice(-1)],
    ["no added events", source.filter(({ type }) => !type.endsWith("added") && !type.includes("arguments"))],
    ["no done events", source.filter(({ type }) => !type.endsWith("done"))],
    ["neither done events nor a final output", endingWith([]).filter(({ type }) => !type.endsWith("done"))],
    ["no index", source.map(({ output_index: _, ...event }) => event)],
    ["one index for all", endingWith([]).map((event) => ({ ...event, output_index: 0 }))],
    ["a new id in each event", source.map((event, at) => ({ ...event, item_id: `id${at}` }))],
  ])("joins %s", async (_, events) => {
    const joined = await join(events);
    expect(joined.ran).toEqual([wipe("x"), write]);
    expect(joined.response.output.map(({ type }) => type)).toEqual(final.output.map(({ type }) => type));
    expect([textOf(joined.events, "reasoning"), textOf(joined.events, "text")]).toEqual(["Hm 🤔.", "On it 🐛."]);
    expect(joined.events.filter(({ done }) => done)).toMatchObject([wipe("x"), write]);
  });

  it.each(["cancelled", "failed", undefined])("runs no call after a `response.done` that is %s", async (status) => {
    expect((await join([...source.slice(0, -1), { type: "response.done", response: { status } }])).ran).toEqual([]);
  });

  it("runs no call that was only opened, though the response completed", async () => {
    const opened = source.findIndex(({ item }) => item?.call_id) + 1;
    expect((await join([...source.slice(0, opened), endingWith([]).at(-1)])).ran).toEqual([]);
  });
});

describe("Anthropic", () => {
  const join = (source) => play(toolsetFor("anthropic"), source);
  const [start, ...rest] = spell("anthropic", { calls: [wipe("x")] });
  const end = rest.slice(-2);
  const tool = { type: "tool_use", id: "toolu_1", name: "wipe", input: {} };

  it("keeps citations, a container and the usage of both ends", async () => {
    const { response } = await join([
      { ...start, message: { ...start.message, usage: { input_tokens: 5, output_tokens: 1 } } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "", citations: [] } },
      ...[1, 2].map((citation) => ({
        type: "content_block_delta",
        index: 0,
        delta: { type: "citations_delta", citation },
      })),
      {
        type: "message_delta",
        delta: { stop_reason: "end_turn", container: { id: "c" } },
        usage: { input_tokens: null, output_tokens: 9 },
      },
      end[1],
    ]);
    expect(response).toMatchObject({
      content: [{ citations: [1, 2] }],
      container: { id: "c" },
      usage: { input_tokens: 5, output_tokens: 9 },
    });
  });

  it("takes a call that comes whole in the first event", async () => {
    const message = { ...start.message, content: [{ ...tool, input: { only: "x" } }], stop_reason: "tool_use" };
    expect((await join([{ ...start, message }, end[1]])).ran).toEqual([wipe("x")]);
  });

  it("starts over at another message, and not at the same one", async () => {
    const second = spell("anthropic", { calls: [write] }).slice(1);
    const other = { ...start, message: { ...start.message, id: "other" } };
    expect((await join([start, ...rest.slice(0, -2), other, ...second])).ran).toEqual([write]);
    expect((await join([start, ...rest.slice(0, -2), start, ...end])).ran).toEqual([wipe("x")]);
  });

  it("drops a block that was withdrawn", async () => {
    const { response } = await join([
      start,
      { type: "content_block_start", index: 0, content_block: tool },
      { type: "content_block_stop", index: 0, incomplete: true },
      { type: "content_block_start", index: 0, content_block: { type: "fallback", to: { model: "other" } } },
      ...end,
    ]);
    expect(response).toMatchObject({ model: "other", content: [{ type: "fallback" }] });
  });
});

describe("Gemini", () => {
  const join = (...parts) =>
    play(toolsetFor("gemini"), [...parts.map((part) => candidate([part])), candidate([], "STOP")]);
  const partial = (jsonPath, stringValue) => ({
    functionCall: { partialArgs: [{ jsonPath, stringValue }], willContinue: true },
  });
  const [opening, closing] = [{ functionCall: { name: "write", willContinue: true } }, { functionCall: {} }];

  it("merges only unsigned text of one kind", async () => {
    const [thought, signed] = [
      { text: "a", thought: true },
      { text: "", thoughtSignature: "s" },
    ];
    const { response } = await join(
      thought,
      thought,
      { text: "b" },
      { text: "c" },
      signed,
      { text: "d" },
      { text: "" },
    );
    expect(response.candidates[0].content.parts).toEqual([
      { text: "aa", thought: true },
      { text: "bc" },
      signed,
      { text: "d" },
    ]);
  });

  it("lets a nameless part continue a call", async () => {
    const { ran, events } = await join(
      { functionCall: { name: "wipe", args: {} } },
      { functionCall: { args: { only: "x" } } },
    );
    expect(ran).toEqual([wipe("x")]);
    expect(events.filter(({ done }) => done)).toMatchObject([wipe("x")]);
  });

  it("takes whole arguments that follow their own pieces", async () => {
    const args = { a: { x: "1", y: [] } };
    const { ran } = await join(opening, partial("$.a.x", "1"), { functionCall: { args } });
    expect(ran).toEqual([{ name: "write", arguments: args }]);
  });

  it("sets paths that come in any order", async () => {
    const { ran } = await join(
      opening,
      partial("$.a.x", "1"),
      partial("$['b.c'][0]", "2"),
      partial("$.a.y", "3"),
      closing,
    );
    expect(ran).toEqual([{ name: "write", arguments: { a: { x: "1", y: "3" }, "b.c": ["2"] } }]);
  });

  it.each([
    ["was never closed", [partial("$.path", "a")]],
    ["has a gap in a list", [partial("$.lines[999999999]", "a"), closing]],
    ["has a path that cannot be read", [partial("$.lines[", "a"), closing]],
    ["has a path through a string", [partial("$.path", "a"), partial("$.path.x", "b"), closing]],
    ["has two values for one key", ["a", "b"].map((path) => ({ functionCall: { args: { path } } }))],
    ["has text after an object", [{ path: "a" }, '{"text":"b"}'].map((args) => ({ functionCall: { args } }))],
    ["has a path of endless depth", [partial(`$${".a".repeat(100_000)}`, "a"), closing]],
  ])("runs no call that %s", async (_, parts) => {
    const { ran, outcomes } = await join(opening, ...parts);
    expect({ ran, code: outcomes[0].call.error.code }).toEqual({ ran: [], code: "incomplete" });
  });

  it("reads a call in pieces from Python's dumps, streamed or whole", async () => {
    const piece = (json_path, value) => ({ json_path, string_value: null, null_value: null, ...value });
    const partial_args = [
      piece("$.path", { string_value: "a" }),
      piece("$.path"),
      piece("$.b", { null_value: "NULL_VALUE" }),
    ];
    const parts = [
      { text: null, thought_signature: "s", function_call: { name: "write", args: null, will_continue: true } },
      { text: null, function_call: { name: null, args: null, partial_args } },
    ];
    const dump = { candidates: [{ content: { parts }, finish_reason: "STOP" }], prompt_feedback: null };
    const toolset = toolsetFor("gemini");
    for (const response of [dump, await toolset.stream([dump]).response()]) {
      const { items, outcomes } = await toolset.step(response, () => ({ content: [] }));
      const functionCall = { name: "write", args: { path: "a", b: null } };
      expect([outcomes[0].call.ok, items[0].parts]).toEqual([true, [{ functionCall, thoughtSignature: "s" }]]);
    }
  });

  it.each([
    [0, "cut-off"],
    [1, "done"],
    [2, "cut-off"],
    [3, "blocked"],
  ])("reads the finish reason %i of an older SDK", async (finishReason, status) => {
    const source = [{ candidates: [{ content: { parts: [{ text: "a" }] }, finishReason }] }];
    expect((await play(toolsetFor("gemini"), source)).status).toBe(status);
  });

  it("keeps the sources of every chunk", async () => {
    const source = [1, 2].map((id) => ({ candidates: [{ groundingMetadata: { groundingChunks: [id] } }] }));
    const { candidates } = await toolsetFor("gemini").stream(source).response();
    expect(candidates[0].groundingMetadata).toEqual({ groundingChunks: [1, 2] });
  });

  it("ends with a blocked prompt", async () => {
    expect((await play(toolsetFor("gemini"), [{ promptFeedback: { blockReason: "SAFETY" } }])).status).toBe("blocked");
  });
});

it("Interactions goes on after requires_continuation, also where the indexes restart", async () => {
  const hop = (call) => spell("gemini-interactions", { calls: [call] });
  const first = [
    ...hop(wipe("x")).slice(0, -1),
    { event_type: "interaction.completed", interaction: { status: "requires_continuation" } },
  ];
  const toolset = toolsetFor("gemini-interactions");
  expect((await play(toolset, first)).ran).toEqual([]);
  expect((await play(toolset, [...first, ...hop(write)])).ran).toEqual([wipe("x"), write]);
});

it("Converse joins redacted reasoning as bytes, and text with its citations", async () => {
  const delta = (contentBlockIndex, fields) => ({ contentBlockDelta: { contentBlockIndex, delta: fields } });
  const response = await toolsetFor("bedrock-converse")
    .stream([
      ...[[1, 2], [3]].map((bytes) => delta(0, { reasoningContent: { redactedContent: Uint8Array.from(bytes) } })),
      ...[{ text: "a" }, { citation: { title: "t" } }, { text: "b" }].map((fields) => delta(1, fields)),
      { messageStop: { stopReason: "end_turn" } },
    ])
    .response();
  expect(response.output.message.content).toEqual([
    { reasoningContent: { redactedContent: Uint8Array.of(1, 2, 3) } },
    { citationsContent: { content: [{ text: "ab" }], citations: [{ title: "t" }] } },
  ]);
});

describe.each(["anthropic", "gemini-interactions", "bedrock-converse"])("%s, where arguments are an object,", (api) => {
  it("never closes unfinished JSON", async () => {
    const { ran, response } = await play(
      toolsetFor(api),
      spell(api, { calls: [{ name: "write", arguments: '{"lines":[1,2' }] }),
    );
    expect(ran).toEqual([]);
    expect(JSON.stringify(response)).toContain(JSON.stringify('{"lines":[1,2'));
  });

  it("runs a call with no text only if it was closed", async () => {
    const source = spell(api, { calls: [{ name: "wipe", arguments: "" }] });
    const unclosed = source.filter((event) => !/block_stop|BlockStop|step\.stop/.test(JSON.stringify(event)));
    expect((await play(toolsetFor(api), source)).ran).toEqual([wipe()]);
    expect((await play(toolsetFor(api), unclosed)).ran).toEqual([]);
  });
});

it.each([
  ["openai-responses", { type: "error", code: "server_error", message: "Overloaded" }],
  ["openai-chat", { error: { message: "Overloaded" } }],
  ["anthropic", { type: "error", error: { type: "overloaded_error", message: "Overloaded" } }],
  ["gemini", { error: { message: "Overloaded" } }],
  ["gemini-interactions", { event_type: "error", error: { message: "Overloaded" } }],
  ["bedrock-converse", { throttlingException: { message: "Overloaded" } }],
  ["ollama-chat", { error: "Overloaded" }],
])("%s keeps an error event, and then runs nothing", async (api, error) => {
  const source = spell(api, { calls: [write] });
  const { response, ran } = await play(toolsetFor(api), source.toSpliced(-1, 0, error));
  expect(JSON.stringify(response.error)).toContain("Overloaded");
  expect(ran).toEqual([]);
});
