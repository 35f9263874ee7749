import { asString, isBlank, isObject, type JsonObject } from "../../../src/base/json.js";
import { objectIn } from "../../../src/messages/calls.js";
import { endingOf } from "../../../src/messages/ending.js";
import type { OpenedResponse } from "../../../src/messages/format.js";
import { objectAt, objectsIn, without } from "../../envelope.js";

const callsOf = ({ message }: JsonObject): JsonObject[] => objectsIn(objectAt(message).tool_calls);

/** Opens a chat completion, or the error that Groq gives in place of one. */
export function openCompletion(given: JsonObject): OpenedResponse | undefined {
  const { id, created, choices, error } = fromFailedGeneration(given) ?? given;
  const [choice = { finish_reason: "incomplete" }, ...others] = objectsIn(choices);
  const message = objectAt(choice.message);
  // Neither one chunk of a stream, nor the spelling of Mistral's SDK.
  if (!Array.isArray(choices) || (choice.delta && !choice.message) || "toolCalls" in message) return undefined;
  // A router may give its error with the status 200.
  if ((error || choice.error) && !choice.message) return undefined;

  // Other choices are alternatives, except that Copilot puts Claude's text in the first and its calls in the rest.
  const isSpread = callsOf(choice).length === 0 && choice.finish_reason === "tool_calls";
  const calling = isSpread ? others.filter((other) => callsOf(other).length > 0) : [choice];
  const tool_calls = calling.flatMap(callsOf).map(asInput);
  const refusal = asString(message.refusal);
  const reason = refusal ? "refusal" : reasonOf(calling.at(-1) ?? choice, error);
  // `parsed` is the SDK's, an empty `tool_calls` is refused, and without calls `content` is required.
  const turn: JsonObject = { ...without(message, "parsed", "tool_calls"), role: "assistant" };
  if (tool_calls.length > 0) turn.tool_calls = tool_calls;
  else if (isBlank(message.content ?? "")) turn.content = refusal || null;
  return {
    id: [id, created],
    ...endingOf(reason || "stop", "finished"),
    lacksReason: !reason,
    refusal,
    entries: [turn],
  };
}

function reasonOf({ finish_reason, native_finish_reason, error }: JsonObject, outerError: unknown): string | undefined {
  if (error || outerError) return "error";
  // OpenRouter says `tool_calls` of a call that the model's limit cut off.
  return /^(?:length|max_\w*tokens)$/i.test(String(native_finish_reason)) ? "length" : finishReasonOf(finish_reason);
}

/** Alibaba writes "null" as text while there is no reason yet. */
export function finishReasonOf(given: unknown): string | undefined {
  return given === "null" ? undefined : asString(given);
}

function asInput(call: JsonObject): JsonObject {
  return isObject(call.function)
    ? { ...call, type: "function", function: without(call.function, "parsed_arguments") }
    : call;
}

/** Groq checks a call itself, and fails the request over it. This gives the completion that another host would have. */
function fromFailedGeneration({ error, requestID: id }: JsonObject): JsonObject | undefined {
  // Groq's own SDK keeps the whole body in `error`, and OpenAI's only what is inside it.
  const { code, failed_generation: text } = objectAt(objectAt(error).error ?? error);
  if (code !== "tool_use_failed") return undefined;
  const generated = (asString(text) ?? "").trim();
  const [, name, rest = ""] = /^<function=([\w.-]{1,200})>?(?=\s*\{)(.*)<\/function>$/s.exec(generated) ?? [];
  const call = name ? { name, arguments: rest.trim().replace(/>$/, "").trimEnd() } : objectIn(generated);
  const args = call?.arguments ?? call?.parameters;
  const tool_calls = asString(call?.name) && args ? [{ function: { name: call?.name, arguments: args } }] : [];
  return { id, choices: [{ finish_reason: "tool_calls", message: { content: null, tool_calls } }] };
}
