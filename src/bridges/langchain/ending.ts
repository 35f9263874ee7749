// LangChain completes the JSON of a call that was cut off, and runs it however its response ended.

import { AIMessage, type AIMessageChunk } from "@langchain/core/messages";
import { asString, isObject, type JsonObject } from "../../base/json.js";
import { endingOf } from "../../messages/ending.js";
import type { CallPart } from "../../messages/message.js";
import { whyHalted } from "../../messages/turn.js";

/** Why a call must not run. An agent's state has the message that made it, with the provider's own stop reason. */
export function whyHaltedIn(state: unknown, id: string | undefined, takesArguments: boolean): string | undefined {
  const messages: unknown = isObject(state) ? state.messages : state;
  const message = (Array.isArray(messages) ? messages : [])
    .filter((one) => AIMessage.isInstance(one))
    .findLast(({ tool_calls }) => tool_calls?.some((call) => call.id === id));
  if (!message) return undefined;
  const fields: JsonObject = { ...message.additional_kwargs, ...message.response_metadata };
  const { refusal, incomplete_details: details, stop_reason, finish_reason, finishReason, stopReason } = fields;
  const cause = (isObject(details) && details.reason) || stop_reason;
  const given = cause || finish_reason || finishReason || stopReason || fields.done_reason || fields.status;
  const { reason, ending } = endingOf(refusal ? "refusal" : asString(given) || "stop", cause ? "cut-off" : "finished");
  const calls = callsAsWritten(message);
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
