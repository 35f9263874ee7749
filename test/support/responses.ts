// A response in each API's own shape. `calls` are `{ id, name, arguments }`, and `text` is what the model says first.

const asText = (args) => (typeof args === "string" ? args : JSON.stringify(args));
const given = (text, shape) => (text === undefined ? [] : [shape]);

const outputOf = (calls, text) => [
  ...given(text, { type: "message", role: "assistant", content: [{ type: "output_text", text }] }),
  ...calls.map(({ id, name, arguments: args }) => ({
    type: "function_call",
    call_id: id,
    name,
    arguments: asText(args),
  })),
];
const functionCall = ({ id, name, arguments: args }) => ({ id, name, args });

/** Responses and Realtime give some reasons as the details of being incomplete. */
const statusOf = (reason, details) =>
  /max_output_tokens|content_filter/.test(reason)
    ? { status: "incomplete", [details]: { reason } }
    : { status: reason };

export const RESPONSES = {
  "openai-responses": (calls, text, reason = "completed") => ({
    object: "response",
    ...statusOf(reason, "incomplete_details"),
    output: outputOf(calls, text),
  }),
  "openai-realtime": (calls, text, reason = "completed") => ({
    object: "realtime.response",
    ...statusOf(reason, "status_details"),
    output: outputOf(calls, text),
  }),
  "openai-chat": (calls, content, finish_reason = calls.length > 0 ? "tool_calls" : "stop") => {
    const tool_calls = calls.map(({ id, name, arguments: args }) => ({
      id,
      type: "function",
      function: { name, arguments: asText(args) },
    }));
    const message = {
      role: "assistant",
      ...(content !== undefined && { content }),
      ...(calls.length > 0 && { tool_calls }),
    };
    return { choices: [{ finish_reason, message }] };
  },
  anthropic: (calls, text, stop_reason = calls.length > 0 ? "tool_use" : "end_turn") => ({
    stop_reason,
    content: [
      ...given(text, { type: "text", text }),
      ...calls.map(({ id, name, arguments: input }) => ({ type: "tool_use", id, name, input })),
    ],
  }),
  gemini: (calls, text, finishReason = "STOP") => {
    const parts = [...given(text, { text }), ...calls.map((call) => ({ functionCall: functionCall(call) }))];
    return { candidates: [{ finishReason, content: { role: "model", parts } }] };
  },
  "gemini-interactions": (calls, text, status = calls.length > 0 ? "requires_action" : "completed") => ({
    id: "interaction_0",
    status,
    steps: [
      ...given(text, { type: "model_output", content: [{ type: "text", text }] }),
      ...calls.map((call) => ({ type: "function_call", ...call })),
    ],
  }),
  "gemini-live": (calls, text, turnCompleteReason) => ({
    ...(calls.length > 0 && { toolCall: { functionCalls: calls.map(functionCall) } }),
    ...((calls.length === 0 || turnCompleteReason) && {
      serverContent: { modelTurn: { parts: given(text, { text }) }, turnComplete: true, turnCompleteReason },
    }),
  }),
  "bedrock-converse": (calls, text, stopReason = calls.length > 0 ? "tool_use" : "end_turn") => {
    const uses = calls.map(({ id, name, arguments: input }) => ({ toolUse: { toolUseId: id, name, input } }));
    return { stopReason, output: { message: { role: "assistant", content: [...given(text, { text }), ...uses] } } };
  },
  "ollama-chat": (calls, content = "", done_reason = "stop") => {
    const tool_calls = calls.map(({ id, ...called }) => ({ id, function: called }));
    return {
      done: true,
      done_reason,
      message: { role: "assistant", content, ...(calls.length > 0 && { tool_calls }) },
    };
  },
};

/** A finished response in the target's shape, with these `{ name, arguments }` calls. One without the key `id` gets one. */
export function responseWith(target: string, calls, ending?: string, text?: string) {
  const identified = calls.map((call, index) => ({
    id: "id" in call ? call.id : `call_${index}`,
    name: call.name,
    arguments: call.arguments,
  }));
  return RESPONSES[target](identified, text, ending);
}
