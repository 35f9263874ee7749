// Every envelope, with what its API lacks. Each runs the same tests, and skips only what it names here.
import { profileNamed } from "../support/profiles.js";

const SERVER_HISTORY = { history: "the server keeps the conversation" };
const NO_CHOICE = { choice: "the request has no such field" };

/** `reasons` are the API's own words for each way in which a response ends. */
export const apis = [
  {
    label: "openaiResponses",
    reasons: {
      cutOff: ["max_output_tokens", "incomplete"],
      aborted: ["failed", "cancelled"],
      blocked: ["content_filter"],
    },
  },
  {
    label: "openaiChat",
    reasons: {
      cutOff: ["length", "model_length"],
      aborted: ["aborted", "insufficient_system_resource", "error"],
      blocked: ["content_filter"],
      malformed: ["MALFORMED_FUNCTION_CALL"],
      forTools: ["tool_calls"],
    },
  },
  {
    label: "anthropic",
    reasons: {
      cutOff: ["max_tokens", "model_context_window_exceeded"],
      blocked: ["refusal"],
      forTools: ["tool_use"],
      paused: ["pause_turn", "compaction"],
    },
  },
  {
    label: "gemini",
    reasons: {
      cutOff: ["MAX_TOKENS", "OTHER"],
      aborted: ["TOO_MANY_TOOL_CALLS", "MISSING_THOUGHT_SIGNATURE"],
      blocked: ["SAFETY", "RECITATION", "SPII", "PROHIBITED_CONTENT", "MODEL_ARMOR"],
      malformed: ["MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL"],
    },
    lacks: { ids: "replies pair by name and order" },
  },
  {
    label: "bedrockConverse to claude",
    reasons: {
      cutOff: ["max_tokens", "model_context_window_exceeded"],
      blocked: ["guardrail_intervened", "content_filtered"],
      malformed: ["malformed_tool_use", "malformed_model_output"],
      forTools: ["tool_use"],
    },
    lacks: { none: "toolChoice has only auto, any and tool" },
  },
  {
    label: "geminiInteractions",
    reasons: {
      cutOff: ["incomplete", "budget_exceeded", "requires_continuation"],
      aborted: ["failed", "cancelled", "in_progress"],
      forTools: ["requires_action"],
    },
  },
  {
    label: "geminiLive",
    reasons: { blocked: ["RESPONSE_REJECTED", "GENERATED_OTHER"], malformed: ["MALFORMED_FUNCTION_CALL"] },
    lacks: { ...SERVER_HISTORY, ...NO_CHOICE, images: "parts are not known to work", text: "it arrives in pieces" },
  },
  {
    label: "openaiRealtime",
    reasons: { cutOff: ["max_output_tokens"], aborted: ["cancelled", "failed"], blocked: ["content_filter"] },
    lacks: { ...SERVER_HISTORY, images: "an output is a string" },
  },
  {
    label: "ollamaChat",
    reasons: { cutOff: ["length"] },
    lacks: { ...NO_CHOICE, ids: "replies pair by name and order", images: "not every model can see" },
  },
].map((api) => ({ lacks: {}, ...profileNamed(api.label), ...api }));

function objectsUnder(value) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  return [value, ...Object.values(value).flatMap(objectsUnder)];
}

/** The calls and the replies among the items of any API's history, read without the product. */
export function readItems(items) {
  const objects = objectsUnder(items);
  const calls = objects.flatMap((node) => {
    if (node.function) return { ...node.function, id: node.id };
    return node.toolUse ?? node.functionCall ?? (node.type === "function_call" || node.type === "tool_use" ? node : []);
  });
  const replies = objects.flatMap((node) => {
    const isReply = node.role === "tool" || /^(?:function_call_output|function_result|tool_result)$/.test(node.type);
    return node.toolResult ?? (isReply || node.response ? node : []);
  });
  const idOf = (node) => node.call_id ?? node.toolUseId ?? node.tool_use_id ?? node.tool_call_id ?? node.id;
  return {
    calls: calls.map((call) => {
      const args = call.arguments ?? call.input ?? call.args;
      return { id: idOf(call), name: call.name, arguments: typeof args === "string" ? JSON.parse(args) : args };
    }),
    replies: replies.map((reply) => ({
      id: idOf(reply),
      name: reply.name ?? reply.tool_name,
      text: JSON.stringify(reply),
    })),
  };
}
