// Streams as each API's documentation spells them, and what a program sees of one.
import { createToolset } from "toolwire";
import {
  anthropic,
  bedrockConverse,
  gemini,
  geminiInteractions,
  ollamaChat,
  openaiChat,
  openaiResponses,
} from "toolwire/providers";
import { object, text } from "../support/tools.js";

export const PROFILES = {
  "openai-responses": openaiResponses,
  "openai-chat": openaiChat,
  anthropic,
  gemini,
  "gemini-interactions": geminiInteractions,
  "bedrock-converse": () => bedrockConverse({ model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0" }),
  "ollama-chat": ollamaChat,
};
export const APIS = Object.keys(PROFILES);

export const TOOLS = [
  { name: "write", inputSchema: object({ path: text, text, lines: { type: "array", items: { type: "number" } } }) },
  { name: "wipe", inputSchema: object({ only: text }) },
];

export const toolsetFor = (api, options = {}, tools = TOOLS) => createToolset(tools, PROFILES[api](), options);

/** Splits between UTF-16 units, so also inside a character. */
export const every = (size) => (whole) => whole.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];

export const chunk = (delta, finish_reason = null, rest = {}) => ({
  id: "c",
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta, finish_reason }],
  ...rest,
});

export const candidate = (parts, finishReason?) => ({
  candidates: [{ content: { role: "model", parts }, ...(finishReason && { finishReason }) }],
});

/** For each API, the events of a turn that thinks, speaks and calls. The last event is the end mark. */
const SPELLINGS = {
  "openai-responses"({ thought, said, calls }, split) {
    const streamed = [
      [
        { type: "reasoning", id: "rs", summary: [{ type: "summary_text", text: thought }], encrypted_content: "sig" },
        { summary: [] },
        split(thought).map((delta) => ({ type: "response.reasoning_summary_text.delta", summary_index: 0, delta })),
      ],
      [
        { type: "message", id: "msg", role: "assistant", content: [{ type: "output_text", text: said }] },
        { content: [] },
        split(said).map((delta) => ({ type: "response.output_text.delta", content_index: 0, delta })),
      ],
      ...calls.map(({ id, name, json }) => [
        { type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: json, status: "completed" },
        { arguments: "", status: "in_progress" },
        split(json).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
      ]),
    ];
    return [
      { type: "response.created", response: { id: "r", status: "in_progress", output: [] } },
      ...streamed.flatMap(([item, empty, deltas], output_index) => [
        { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
        ...deltas.map((delta) => ({ ...delta, output_index, item_id: item.id })),
        { type: "response.output_item.done", output_index, item },
      ]),
      {
        type: "response.completed",
        response: { id: "r", status: "completed", output: streamed.map(([item]) => item) },
      },
    ];
  },
  "openai-chat": ({ thought, said, calls }, split) => [
    ...split(thought).map((reasoning_content) => chunk({ reasoning_content })),
    ...split(said).map((content) => chunk({ content })),
    ...calls.flatMap(({ id, name, json }, index) => [
      chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
      ...split(json).map((piece) => chunk({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    chunk({}, "tool_calls"),
  ],
  anthropic: ({ thought, said, calls }, split) => [
    { type: "message_start", message: { id: "m", type: "message", role: "assistant", content: [], stop_reason: null } },
    ...[
      [
        { type: "thinking", thinking: "", signature: "" },
        [
          ...split(thought).map((thinking) => ({ type: "thinking_delta", thinking })),
          { type: "signature_delta", signature: "sig" },
        ],
      ],
      [{ type: "text", text: "" }, split(said).map((piece) => ({ type: "text_delta", text: piece }))],
      ...calls.map(({ id, name, json }) => [
        { type: "tool_use", id, name, input: {} },
        split(json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ]),
    ].flatMap(([content_block, deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 9 } },
    { type: "message_stop" },
  ],
  gemini: ({ thought, said, calls }, split) => [
    ...split(thought).map((piece) => candidate([{ text: piece, thought: true }])),
    ...split(said).map((piece) => candidate([{ text: piece }])),
    ...calls.flatMap(({ id, name, json }) => [
      candidate([{ functionCall: { id, name, willContinue: true }, thoughtSignature: "sig" }]),
      ...partialArgs(JSON.parse(json), "$", split).map((piece) =>
        candidate([{ functionCall: { partialArgs: [piece], willContinue: true } }]),
      ),
      // No path leads to an empty object or list.
      candidate([{ functionCall: /\[]|{}/.test(json) ? { args: JSON.parse(json) } : {} }]),
    ]),
    candidate([{ text: "" }], "STOP"),
  ],
  "gemini-interactions": ({ thought, said, calls }, split) => [
    { event_type: "interaction.created", interaction: { id: "i", status: "in_progress" } },
    ...[
      [
        { type: "thought" },
        [
          ...split(thought).map((piece) => ({ type: "thought_summary", content: { type: "text", text: piece } })),
          { type: "thought_signature", signature: "sig" },
        ],
      ],
      [{ type: "model_output" }, split(said).map((piece) => ({ type: "text", text: piece }))],
      ...calls.map(({ id, name, json }) => [
        { type: "function_call", id, name, arguments: {} },
        split(json).map((piece) => ({ type: "arguments_delta", arguments: piece })),
      ]),
    ].flatMap(([step, deltas], index) => [
      { event_type: "step.start", index, step },
      ...deltas.map((delta) => ({ event_type: "step.delta", index, delta })),
      { event_type: "step.stop", index },
    ]),
    { event_type: "interaction.completed", interaction: { id: "i", status: "requires_action" } },
  ],
  "bedrock-converse": ({ thought, said, calls }, split) => [
    { messageStart: { role: "assistant" } },
    ...[
      [
        undefined,
        [
          ...split(thought).map((piece) => ({ reasoningContent: { text: piece } })),
          { reasoningContent: { signature: "sig" } },
        ],
      ],
      [undefined, split(said).map((piece) => ({ text: piece }))],
      ...calls.map(({ id, name, json }) => [
        { toolUse: { toolUseId: id, name } },
        split(json).map((input) => ({ toolUse: { input } })),
      ]),
    ].flatMap(([start, deltas], contentBlockIndex) => [
      ...(start ? [{ contentBlockStart: { contentBlockIndex, start } }] : []),
      ...deltas.map((delta) => ({ contentBlockDelta: { contentBlockIndex, delta } })),
      { contentBlockStop: { contentBlockIndex } },
    ]),
    { messageStop: { stopReason: "tool_use" } },
  ],
  "ollama-chat": ({ thought, said, calls }, split) => [
    ...[
      ...split(thought).map((thinking) => ({ thinking })),
      ...split(said).map((content) => ({ content })),
      ...calls.map(({ id, name, json }) => ({ tool_calls: [{ id, function: { name, arguments: JSON.parse(json) } }] })),
    ].map((message) => ({ message: { role: "assistant", content: "", ...message }, done: false })),
    { message: { role: "assistant", content: "" }, done: true, done_reason: "stop" },
  ],
};

function partialArgs(value, jsonPath, split) {
  if (value === null) return [{ jsonPath, nullValue: "NULL_VALUE" }];
  if (typeof value === "string") {
    const pieces = split(value).map((stringValue) => ({ jsonPath, stringValue, willContinue: true }));
    return [...pieces, { jsonPath, stringValue: "" }];
  }
  if (typeof value !== "object")
    return [{ jsonPath, [typeof value === "number" ? "numberValue" : "boolValue"]: value }];
  const step = (key) =>
    Array.isArray(value) ? `[${key}]` : /^\w+$/.test(key) ? `.${key}` : `['${key.replace(/['\\]/g, "\\$&")}']`;
  // The elements after an empty one would have a gap before them.
  const entries = Object.entries(value).map(([key, part]) => partialArgs(part, jsonPath + step(key), split));
  const gap = Array.isArray(value) ? entries.findIndex((pieces) => pieces.length === 0) : -1;
  return (gap < 0 ? entries : entries.slice(0, gap)).flat();
}

/** A call's `arguments` are an object, or its text. */
export function spell(api, { thought = "Hm 🤔.", said = "On it 🐛.", calls = [] }, split = every(4)) {
  const spelled = calls.map(({ name, arguments: args }, at) => ({
    id: `call0000${at}`,
    name,
    json: typeof args === "string" ? args : JSON.stringify(args),
  }));
  return SPELLINGS[api]({ thought, said, calls: spelled }, split);
}

/** A copy of each event as it was when it came. */
export async function eventsOf(stream) {
  const events = [];
  for await (const event of stream) events.push(structuredClone(event));
  return events;
}

export const textOf = (events, type) =>
  events
    .filter((event) => event.type === type)
    .map((event) => event.text)
    .join("");

/** Takes a step on the response as it would come back from a store, and gives the calls that ran beside it. */
export async function stepOn(toolset, response) {
  const ran = [];
  const step = await toolset.step(JSON.parse(JSON.stringify(response)), ({ name, arguments: args }) => {
    ran.push({ name, arguments: args });
    return { content: [{ type: "text", text: "Done." }] };
  });
  return { ...step, ran };
}

/** Reads a stream whose events are frozen, as a program does. */
export async function play(toolset, source) {
  const stream = toolset.stream(deepFreeze(source));
  const events = await eventsOf(stream);
  const response = await stream.response();
  return { events, response, ...(await stepOn(toolset, response)) };
}

function deepFreeze(value) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  for (const part of Object.values(value)) deepFreeze(part);
  return Object.freeze(value);
}
