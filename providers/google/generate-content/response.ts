import { asString, isEmpty, isObject, type JsonObject } from "../../../src/base/json.js";
import { objectIn } from "../../../src/profile/replay.js";
import { cutOff, type Turn } from "../../../src/profile/turn.js";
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

/** A part that holds a `functionCall`. Its `thoughtSignature` stays on it. */
export const FUNCTION_CALL: CallFormat = {
  read({ functionCall: called }) {
    if (!isObject(called)) return undefined;
    const call = { id: asString(called.id), name: asString(called.name) ?? "", arguments: called.args };
    const isFragment = called.willContinue === true || (called.partialArgs !== undefined && called.args === undefined);
    return isFragment ? { ...call, halted: cutOff("partial arguments") } : call;
  },
  write(part, { id, name, arguments: args }) {
    const called = without(objectAt(part.functionCall), "partialArgs", "willContinue");
    const hasArguments = called.args !== undefined;
    return {
      ...part,
      functionCall: { ...called, ...(id && { id }), name, ...(hasArguments && { args: objectIn(args) }) },
    };
  },
};

/** Reads the first candidate of a `generateContent` response. */
export function readCandidate(response: unknown): Turn {
  // A blocked prompt has no candidates, only feedback. A message of the Live API may have `usageMetadata` too.
  const hasAny = (keys: string[]): boolean => keys.some((key) => key in objectAt(response));
  requireResponse(
    isRaw(response) &&
      hasAny(["candidates", "promptFeedback", "usageMetadata"]) &&
      !hasAny(["toolCall", "serverContent"]),
    "a Gemini response, with candidates",
  );
  const [candidate = {}] = objectsIn(response.candidates);
  const content = objectAt(candidate.content);
  const parts = objectsIn(content.parts);
  const calls = callsIn(parts, FUNCTION_CALL);
  const blockReason = asString(objectAt(response.promptFeedback).blockReason);
  const reason = blockReason ?? asString(candidate.finishReason) ?? "STOP";
  return {
    id: response.responseId,
    ending: blockReason ? "blocked" : endingOf(reason, calls.length > 0, "cut-off"),
    reason,
    calls,
    text: textIn(parts.filter(({ thought }) => !thought)),
    replay(replayed) {
      const all = withCalls(parts, FUNCTION_CALL, replayed);
      // A stream may put the turn's signature on a last part with no text.
      const kept = all.filter((part) => hasData(part) || part.thoughtSignature !== undefined);
      return all.some(hasData) ? [{ ...content, role: "model", parts: kept }] : [];
    },
  };
}

/** "required oneof field 'data' must have one initialized field" */
function hasData(part: JsonObject): boolean {
  return Boolean(part.text) || !isEmpty(without(part, "text", "thought", "thoughtSignature"));
}
