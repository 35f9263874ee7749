// LangChain completes the JSON of a call that was cut off, and runs it however its response ended.

import { AIMessage, type AIMessageChunk } from "@langchain/core/messages";
import { asString, isObject, type JsonObject } from "../../base/json.js";
import { objectIn } from "../../messages/calls.js";
import { endingOf } from "../../messages/ending.js";
import type { CallPart } from "../../messages/message.js";
import { whyHalted } from "../../messages/turn.js";

/** The model's message that made a call. An agent or a `ToolNode` gives its tools the state that has it. */
export function messageWith(id: string | undefined, state: unknown): AIMessage | undefined {
  const messages: unknown = isObject(state) ? state.messages : state;
  return (Array.isArray(messages) ? messages : []).findLast(
    (message) => AIMessage.isInstance(message) && message.tool_calls?.some((call) => call.id === id),
  );
}

/** Why a call must not run. Each chat model keeps its provider's stop reason under a name of its own. */
export function whyHaltedIn(
  message: AIMessage,
  id: string | undefined,
  takesArguments: boolean,
  alwaysEnds?: string,
): string | undefined {
  const fields: JsonObject = { ...message.additional_kwargs, ...message.response_metadata };
  const { refusal, incomplete_details: details, stop_reason, finish_reason, finishReason, stopReason } = fields;
  const cause = (isObject(details) && details.reason) || stop_reason;
  const given = asString(cause || finish_reason || finishReason || stopReason || fields.done_reason || fields.status);
  const calls = callsAsWritten(message);
  // On some APIs a sound response may give no reason either, so it takes another sign that a stream broke off.
  const hasInvalid = Array.isArray(message.content) && message.content.some(({ type }) => type === "invalid_tool_call");
  const isOpen = hasInvalid || calls.some(({ arguments: sent }) => sent && !objectIn(sent));
  // A message that is joined from events names its version, and no provider.
  const { model_provider: provider = fields.output_version && alwaysEnds } = fields;
  const assumed = isOpen || (alwaysEnds && provider === alwaysEnds) ? "aborted" : "stop";
  const { reason, ending } = endingOf(refusal ? "refusal" : given || assumed, cause ? "cut-off" : "finished");
  const call = calls.find((one) => one.id === id);
  const response = { reason, ending: ending === "calling" ? "finished" : ending, lacksReason: !given, calls } as const;
  return call && whyHalted(call, response, { takesArguments: () => takesArguments });
}

/** `tool_calls` lacks those that did not parse, and has the completed JSON of the others. */
function callsAsWritten(message: AIMessage): CallPart[] {
  const { tool_call_chunks: chunks = [], tool_calls: parsed = [], additional_kwargs } = message as AIMessageChunk;
  const raw = additional_kwargs.tool_calls?.map(({ id, function: called }) => ({ id, args: called?.arguments }));
  const hasAll = (list: { id?: string | undefined }[] = []): boolean =>
    parsed.every(({ id }) => list.some((one) => one.id === id));
  const written = [chunks, raw].find(hasAll) ?? parsed;
  return written.map(({ id, args }) => ({ type: "call", id, name: "", arguments: args }));
}
