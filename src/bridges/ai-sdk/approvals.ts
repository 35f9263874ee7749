// A tool may change while a person decides, so its fingerprint must be stored with the question. A request for approval
// keeps the input as it was before validation, if that differs from the call's. The fingerprint travels there.

import type { ModelMessage } from "ai";
import { asString, isObject, type JsonObject } from "../../base/json.js";
import type { Circumstances } from "../bridge.js";

export const FINGERPRINT = "toolwire/fingerprint";

/** Writes the fingerprint into the SDK's raw input, and gives the input without one, for the call itself. */
export function markInput(input: unknown, fingerprintFor: (input: JsonObject) => unknown): unknown {
  if (!isObject(input)) return input;
  const { [FINGERPRINT]: _, ...clean } = input;
  const fingerprint = fingerprintFor(clean);
  if (fingerprint) input[FINGERPRINT] = fingerprint;
  return clean;
}

/** What a person has said of a call. The SDK takes answers from the last message only, and so does this. */
export function approvalIn(messages: readonly ModelMessage[] | undefined, id: string): Circumstances {
  const last = messages?.at(-1);
  // With a result, the answer was for an earlier call of the same id.
  if (last?.role !== "tool" || last.content.some((part) => part.type === "tool-result" && part.toolCallId === id))
    return {};
  const approved = last.content.map(
    (part) => part.type === "tool-approval-response" && part.approved && part.approvalId,
  );
  if (!approved.some(Boolean)) return {};
  const request = messages
    ?.flatMap(({ role, content }) => (role === "assistant" && Array.isArray(content) ? content : []))
    .filter((part) => part.type === "tool-approval-request")
    .findLast(({ toolCallId, approvalId }) => toolCallId === id && approved.includes(approvalId));
  const fingerprint = isObject(request?.inputSchemaInput) && asString(request.inputSchemaInput[FINGERPRINT]);
  return { decision: request && true, ...(fingerprint && { fingerprint }) };
}
