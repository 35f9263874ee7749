import { asString, isBlank, isObject } from "../../../src/base/json.js";
import { endingOf } from "../../../src/messages/ending.js";
import type { CallShape, MessageFormat } from "../../../src/messages/format.js";
import { partsOf, textIn, textPart } from "../../../src/messages/message.js";
import { mediaPart, originOf, readCall, readFailure, writeCall } from "../../blocks.js";
import { objectsIn, without } from "../../envelope.js";

/** As on Chat Completions, except that the arguments are an object and older servers give no id. */
const TOOL_CALL: CallShape = { within: "function", idKey: "id", argumentsKey: "arguments" };

/** The messages of Ollama's `/api/chat`. */
export const OLLAMA_MESSAGES: MessageFormat = {
  entry: "an Ollama message",
  response: "an Ollama chat response, with a message",
  open({ message, created_at: id, done, done_reason }) {
    if (!isObject(message)) return undefined;
    // A stream gives each call whole, in a chunk before its last.
    const isWhole = done !== false || objectsIn(message.tool_calls).length > 0;
    const reason = asString(done_reason) ?? (isWhole ? "stop" : "incomplete");
    return { id, ...endingOf(reason, "cut-off"), entries: [{ ...message, role: "assistant" }] };
  },
  respond: ([message]) => ({ message, done: true, done_reason: "stop" }),
  read(message) {
    const { role, images } = message;
    const text = message.content ?? "";
    // Gemini's entries have `parts`, and would pass for messages with no content.
    if (typeof text !== "string" || "parts" in message) return undefined;
    const media = [images ?? []].flat().map((data) => mediaPart({ source: { data } }, "image/*", data));
    const content = [...(isBlank(text) ? [] : [textPart(text)]), ...media];
    const origin = originOf(message, "role", "content", "images", "tool_calls", "tool_name", "tool_call_id");
    if (role === "tool") {
      const [id, name] = [message.tool_call_id, message.tool_name].map(asString);
      return { role: "user", parts: [{ type: "result", id, name, ...readFailure(content), ...origin }] };
    }
    const calls = objectsIn(message.tool_calls).map((call) => ({ ...readCall(call, TOOL_CALL), needsNoId: true }));
    return role === "system" || role === "user" || role === "assistant"
      ? { role, parts: [...content, ...calls], ...origin }
      : undefined;
  },
  write({ role, parts, source = {} }, { reply }) {
    const results = partsOf(parts, "result").flatMap((result) => {
      const { source, call } = result;
      return source
        ? [{ ...source, tool_name: call?.name, ...(call?.id && { tool_call_id: call.id }) }]
        : reply([result]);
    });
    if (results.length > 0) return results;
    const images = partsOf(parts, "media").map(({ source, data }) => source?.data ?? data);
    const tool_calls = partsOf(parts, "call").map((call) => writeCall(call, TOOL_CALL));
    const lists = { ...(images.length > 0 && { images }), ...(tool_calls.length > 0 && { tool_calls }) };
    return [{ ...without(source, "images", "tool_calls"), role, content: textIn(parts), ...lists }];
  },
  calls: [TOOL_CALL],
  history: {
    callId: /./s,
    callName: /./s,
    results: "next messages",
    hasSystemRole: true,
    mediaTypes: ["image/png", "image/jpeg", "image/webp"],
  },
};
