import { ToolwireError } from "../base/errors.js";
import { asString, isContainer, isObject, type JsonObject } from "../base/json.js";
import { messageOf, quote } from "../base/text.js";
import type { Ending, MessageRules, OpenedResponse } from "./format.js";
import { type CallPart, callsIn, type Message, type OnHistoryNote, type Part } from "./message.js";
import { sendable } from "./sendable.js";

/** A response, in no provider's shape. */
export interface ModelResponse extends Omit<OpenedResponse, "entries" | "ending"> {
  ending: Ending;
  /** One for each of the entries that the API gives the model's message in. */
  messages: Message[];
  calls: CallPart[];
  /** What the model said, without its reasoning. */
  text: string;
}

/** Results of the AI SDK and LangChain have these beside a `content` or an `output`, and would pass for holding no calls. */
const FRAMEWORK_KEYS = ["toolCalls", "finishReason", "tool_calls", "response_metadata"];

/** Throws `invalid-response` for what is no response of this API. */
export function readResponse(given: unknown, rules: MessageRules): ModelResponse {
  const format = rules.envelope.messages;
  const opened = isObject(given) && !FRAMEWORK_KEYS.some((key) => key in given) ? format.open(given) : undefined;
  const messages = opened?.entries.map((entry, index) => readMessage(entry, index, rules));
  if (!opened || !messages?.every((message) => message !== undefined)) throw notAResponse(given, format.response);
  const calls = callsIn(messages);
  const ending = opened.ending !== "calling" ? opened.ending : calls.length > 0 ? "finished" : "malformed";
  let text = "";
  for (const { parts } of messages)
    for (const part of parts) if (part.type === "text" && !part.madeFrom) text += part.text;
  return { ...opened, ending, messages, calls, text };
}

function notAResponse(given: unknown, expected: string): ToolwireError {
  const cause = errorIn(given);
  const fault = cause
    ? `, but got an error: ${quote(messageOf(cause), 1_000)}`
    : ". From a stream, pass its final response";
  return new ToolwireError("invalid-response", `Expected ${expected}${fault}.`, cause ? { cause } : {});
}

/** The error that a body holds or is. Servers put one at the top, in a list, or in a choice. */
function errorIn(body: unknown, depth = 0): unknown {
  if (!isContainer(body) || depth > 2) return undefined;
  const { error, message, detail, status_msg } = body as JsonObject;
  if (error) return error;
  if (asString(message)) return body;
  const inner = Object.values(body).map((member) => errorIn(member, depth + 1));
  return [asString(detail), asString(status_msg), ...inner].find(Boolean);
}

/** Throws `invalid-history` for the first entry that is not of this API. */
export function readHistory(history: unknown, rules: MessageRules, report: OnHistoryNote): Message[] {
  const { entry } = rules.envelope.messages;
  if (!Array.isArray(history)) {
    throw new ToolwireError("invalid-history", `The history must be an array, in which each entry is ${entry}.`);
  }
  return Array.from(history, (given: unknown, index) => {
    const source = sendable(given);
    const message = readMessage(source, index, rules);
    if (message && source !== given) {
      report(index, "changed", "Half a surrogate pair, or a value that is nested too deeply, is replaced.");
      return { ...message, wasUnsendable: true };
    }
    if (message) return message;
    const remedy = "Give the toolset of the API that the history was made with.";
    throw new ToolwireError("invalid-history", `The history's entry at index ${index} is not ${entry}. ${remedy}`);
  });
}

function readMessage(source: unknown, index: number, rules: MessageRules): Message | undefined {
  if (!isObject(source)) return undefined;
  const entry = rules.envelope.messages.read(source, rules);
  if (!entry) return undefined;
  const { role, parts, extras, isRefused } = entry;
  const fitsRole = ({ type }: Part): boolean =>
    type === "call" ? role === "assistant" : type !== "result" || role === "user";
  return parts.every(fitsRole) ? { role, parts, extras, isRefused, source, index } : undefined;
}
