import { asString, isBlank, type JsonObject } from "../../../src/base/json.js";
import { endingOf } from "../../../src/messages/ending.js";
import type { CallShape, MessageFormat } from "../../../src/messages/format.js";
import { type ContentPart, partsOf, textIn, textPart } from "../../../src/messages/message.js";
import { asText } from "../../../src/results/json-text.js";
import { entryOf, mediaPart, otherPart, readCall, readContent, writeCall } from "../../blocks.js";
import { objectsIn } from "../../envelope.js";

const FUNCTION_CALL: CallShape = { type: "function_call", idKey: "id", argumentsKey: "arguments" };

/** The steps of Gemini's Interactions API. */
export const INTERACTIONS_MESSAGES: MessageFormat = {
  entry: "a step of a Gemini interaction",
  response: "a Gemini interaction, with steps",
  open(response) {
    const { id, status } = response;
    // One that failed or still runs may have no steps. Responses has `output`, and this API's beta had `outputs`.
    if (!Array.isArray(response.steps) && (!asString(status) || response.output || response.outputs)) return undefined;
    const all = objectsIn(response.steps);
    // A stored interaction opens with its input, whose calls were answered long ago.
    const steps = all.slice(all.findLastIndex(({ type }) => type === "user_input" || type === "function_result") + 1);
    const said = steps.filter(
      ({ type, content }) => type !== "model_output" || !objectsIn(content).every(({ text }) => isBlank(text)),
    );
    const entries = said.every(({ type }) => type === "thought") ? [] : said;
    return { id, ...endingOf(asString(status) ?? "completed", "aborted"), entries };
  },
  respond: (steps, id, hasCalls) => ({ id, status: hasCalls ? "requires_action" : "completed", steps }),
  read(step) {
    const { type, call_id, result, is_error } = step;
    if (type === "user_input" || type === "model_output") {
      return entryOf(step, type === "user_input" ? "user" : "assistant", readContent(step.content ?? [], readItem));
    }
    if (type !== "function_result") {
      const part = type === "function_call" ? readCall(step, FUNCTION_CALL) : otherPart(step);
      return part && { role: "assistant", parts: [part] };
    }
    const content = readContent(result, readItem) ?? [textPart(asText(result))];
    return {
      role: "user",
      parts: [{ type: "result", id: asString(call_id), isError: !!is_error, content, source: step }],
    };
  },
  write({ role, parts, source }, { reply }) {
    const said = parts.filter(({ type }) => type !== "call" && type !== "result");
    const content = said.map((part) => part.source ?? { type: "text", text: textIn([part]) });
    return [
      ...partsOf(parts, "result").flatMap((part) =>
        part.source ? [{ ...part.source, call_id: part.call?.id }] : reply([part]),
      ),
      ...(said.length > 0 ? [{ ...source, type: role === "assistant" ? "model_output" : "user_input", content }] : []),
      ...partsOf(parts, "call").map((call) => writeCall(call, FUNCTION_CALL)),
    ];
  },
  calls: [FUNCTION_CALL],
  history: { callId: /./s, callName: /^[\w.:-]{1,128}$/, results: "anywhere", mediaTypes: [], cannotMove: true },
};

function readItem(item: JsonObject): ContentPart | undefined {
  if (typeof item.text === "string") return { type: "text", text: item.text, source: item };
  return item.data ? mediaPart({ source: item }, item.mime_type, item.data) : otherPart(item);
}
