import { asString, isBlank, isObject, type JsonObject } from "../../../src/base/json.js";
import { argumentText, objectIn } from "../../../src/profile/replay.js";
import type { ReplayedCall, Turn } from "../../../src/profile/turn.js";
import { endingOf } from "../../ending.js";
import {
  type CallFormat,
  callsIn,
  isRaw,
  objectAt,
  objectsIn,
  requireResponse,
  textIn,
  withCalls,
  without,
} from "../../envelope.js";

/** An entry of a message's `tool_calls`. */
export const TOOL_CALL: CallFormat = {
  read: ({ id, function: called }) =>
    isObject(called) ? { id: asString(id), name: asString(called.name) ?? "", arguments: called.arguments } : undefined,
  write: (entry, { id, name, arguments: args }) => ({
    ...entry,
    id,
    type: "function",
    function: { ...without(objectAt(entry.function), "parsed_arguments"), name, arguments: argumentText(args) },
  }),
};

const entriesOf = ({ message }: JsonObject): JsonObject[] => objectsIn(objectAt(message).tool_calls);

/** Reads a chat completion, or the error that Groq gives in place of one. The history gets no `refusedFields`. */
export function readCompletion(given: unknown, refusedFields: readonly string[] = []): Turn {
  const response = fromFailedGeneration(given) ?? given;
  requireResponse(isRaw(response) && Array.isArray(response.choices), "a chat completion, with a choices array");
  const [choice = { finish_reason: "incomplete" }, ...others] = objectsIn(response.choices);
  requireResponse(choice.message || !choice.delta, "a whole chat completion, not one chunk");
  const message = objectAt(choice.message);
  requireResponse(!("toolCalls" in message), "a chat completion in OpenAI's spelling, with tool_calls for toolCalls");

  // Other choices are alternatives, except that Copilot puts Claude's text in the first and its calls in the rest.
  const isSpread = entriesOf(choice).length === 0 && choice.finish_reason === "tool_calls";
  const calling = isSpread ? others.filter((other) => entriesOf(other).length > 0) : [choice];
  const entries = calling.flatMap(entriesOf);
  const reason = message.refusal ? "refusal" : (asString((calling.at(-1) ?? choice).finish_reason) ?? "stop");
  return {
    id: [response.id, response.created],
    ending: endingOf(reason, entries.length > 0, "finished"),
    reason,
    calls: callsIn(entries, TOOL_CALL),
    text: asString(message.content) ?? textIn(objectsIn(message.content)),
    refusal: asString(message.refusal),
    replay: (calls) => replayMessage(message, entries, calls).map((kept) => without(kept, ...refusedFields)),
  };
}

function replayMessage(message: JsonObject, entries: JsonObject[], calls: readonly ReplayedCall[]): JsonObject[] {
  // `parsed` is the SDK's, and an empty `tool_calls` is refused.
  const kept = { ...without(message, "parsed", "tool_calls"), role: "assistant" };
  if (entries.length > 0) return [{ ...kept, tool_calls: withCalls(entries, TOOL_CALL, calls) }];
  const { content, refusal, audio, function_call } = message;
  const hasContent = Array.isArray(content) ? content.length > 0 : !isBlank(content ?? "");
  if (hasContent || audio || function_call) return [kept];
  // Without calls, `content` is required.
  return refusal ? [{ ...kept, content: refusal }] : [];
}

/** Groq checks a call itself, and fails the request over it. This gives the completion that another host would have. */
function fromFailedGeneration(failure: unknown): JsonObject | undefined {
  const { error, requestID: id } = objectAt(failure);
  // Groq's own SDK keeps the whole body in `error`, and OpenAI's only what is inside it.
  const { code, failed_generation: text } = objectAt(objectAt(error).error ?? error);
  if (code !== "tool_use_failed") return undefined;
  const generated = (asString(text) ?? "").trim();
  const tagged = /^<function=([\w.-]+)>?\s*(\{.*\})\s*>?\s*<\/function>$/s.exec(generated);
  const call = tagged ? { name: tagged[1], arguments: tagged[2] } : objectIn(generated);
  const args = call?.arguments ?? call?.parameters;
  const tool_calls = asString(call?.name) && args ? [{ function: { name: call?.name, arguments: args } }] : [];
  return { id, choices: [{ finish_reason: "tool_calls", message: { content: null, tool_calls } }] };
}
