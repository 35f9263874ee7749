import { asString } from "../../../src/base/json.js";
import { endingOf } from "../../../src/messages/ending.js";
import type { MessageFormat } from "../../../src/messages/format.js";
import { objectAt, objectsIn } from "../../envelope.js";
import { GEMINI_MESSAGES } from "../generate-content/messages.js";

/** A server's message is one of these. */
export const KINDS = [
  "toolCall",
  "toolCallCancellation",
  "serverContent",
  "setupComplete",
  "usageMetadata",
  "goAway",
  "sessionResumptionUpdate",
  "voiceActivity",
  "voiceActivityDetectionSignal",
] as const;

/** The messages of Gemini's Live server. One holds only a piece of what is said, so only its calls are read. */
export const liveMessages = (): MessageFormat => ({
  ...GEMINI_MESSAGES,
  response: "a message from Gemini's Live server, such as one with toolCall",
  open(message) {
    if (!KINDS.some((kind) => kind in message) || "candidates" in message) return undefined;
    const withdrawn: unknown[] = [objectAt(message.toolCallCancellation).ids ?? []].flat();
    const calls = objectsIn(objectAt(message.toolCall).functionCalls).filter(({ id }) => !withdrawn.includes(id));
    const entries = [{ role: "model", parts: calls.map((functionCall) => ({ functionCall })) }];
    const { interrupted, turnCompleteReason } = objectAt(message.serverContent);
    const reason = asString(turnCompleteReason) ?? (interrupted ? "cancelled" : "stop");
    // Its many other reasons each name a filter.
    return { ...endingOf(reason, reason === "NEED_MORE_INPUT" ? "finished" : "blocked"), entries };
  },
  respond([content], _id, hasCalls) {
    const parts = objectsIn(content?.parts);
    const serverContent = { modelTurn: { parts: parts.filter(({ text }) => text) }, turnComplete: !hasCalls };
    return {
      serverContent,
      ...(hasCalls && { toolCall: { functionCalls: parts.flatMap(({ functionCall }) => functionCall ?? []) } }),
    };
  },
  history: undefined,
});
