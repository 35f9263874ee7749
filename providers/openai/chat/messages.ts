import { asString, isObject, type JsonObject } from "../../../src/base/json.js";
import type { CallShape, MessageFormat, MessageRules, WriteContext } from "../../../src/messages/format.js";
import {
  type CallPart,
  type ContentPart,
  type Entry,
  isReasoning,
  type Message,
  type OtherPart,
  type Part,
  partsOf,
  type ResultPart,
  textIn,
} from "../../../src/messages/message.js";
import { dataUrl } from "../../../src/results/content.js";
import {
  holdsAny,
  mediaPart,
  originOf,
  otherPart,
  partAt,
  placeMedia,
  readBlocks,
  readCall,
  readContent,
  readFailure,
  readOutput,
  reasoningPart,
  refuseIfEmpty,
  SIGNED,
  writeCall,
} from "../../blocks.js";
import { objectAt, objectsIn, without } from "../../envelope.js";
import { IMAGES_AND_PDF } from "../../media.js";
import { openCompletion } from "./response.js";

const TOOL_CALL: CallShape = {
  type: "function",
  within: "function",
  idKey: "id",
  argumentsKey: "arguments",
  isText: true,
};
/** From before `tools`. */
const FUNCTION_CALL: CallShape = { within: "function_call", idKey: "id", argumentsKey: "arguments", isText: true };

/** Where hosts put the model's reasoning. */
const REASONING = ["reasoning_content", "reasoning", "reasoning_details", "thinking_blocks"];

/** The messages of Chat Completions, and of the hosts that speak it. */
export const CHAT_MESSAGES: MessageFormat = {
  entry: "a Chat Completions message",
  response: "a chat completion in OpenAI's spelling, with choices, and not one chunk",
  open: openCompletion,
  respond: ([message], id, hasCalls) => ({
    id,
    object: "chat.completion",
    choices: [{ index: 0, finish_reason: hasCalls ? "tool_calls" : "stop", message }],
  }),
  read: readMessage,
  regroup: returnImages,
  mend(messages, { refusedFields = [] }, report) {
    for (const message of messages) {
      for (const field of refusedFields) {
        if (message.source?.[field] === undefined) continue;
        message.source = without(message.source, field);
        message.parts = message.parts.filter((part) => part.type !== "other" || part.kind !== field);
        report(message.index, "dropped", `The field "${field}" is dropped: this host refuses it.`);
      }
    }
  },
  write(message, context) {
    const { role, parts, source } = message;
    if (role === "assistant") return [source ? rewriteTurn(source, parts) : writeTurn(message, context)];
    const results = partsOf(parts, "result");
    if (results.length === 0) {
      const isText = role === "system" || (parts.length === 1 && parts[0]?.type === "text");
      return [{ ...source, role: source?.role ?? role, content: isText ? textIn(parts) : parts.map(writeUserPart) }];
    }
    const kept = results.flatMap(({ source, call }) =>
      source ? [{ ...source, ...(call?.id && { tool_call_id: call.id }) }] : [],
    );
    return [...kept, ...context.reply(results.filter(({ source }) => !source))];
  },
  calls: [TOOL_CALL, FUNCTION_CALL],
  history: {
    callId: /^.{1,40}$/s,
    callName: /^[\w-]{1,64}$/,
    results: "next messages",
    hasSystemRole: true,
    mediaTypes: IMAGES_AND_PDF,
    links: ["image"],
  },
};

function readMessage(message: JsonObject, rules: MessageRules): Entry | undefined {
  const { role, content } = message;
  // Kimi takes a system message that only adds tools.
  if (role === "system" && message.tools && !content) return { role, parts: [{ type: "other", kind: "tools" }] };
  if (role === "tool" || role === "function") return readResult(message, rules);
  // `{ role: "user", parts }` is no message without content.
  const parts = readContent(role === "assistant" || content === null ? (content ?? []) : content, readPart);
  if (!parts) return undefined;
  switch (role) {
    case "system":
    case "developer":
      return { role: "system", parts, ...originOf(message, "role", "content") };
    case "user":
      return { role, parts: refuseIfEmpty(parts), ...originOf(message, "role", "content") };
    case "assistant":
      return readAssistant(message, parts, rules);
    default:
      return undefined;
  }
}

function readResult(message: JsonObject, { isThirdParty }: MessageRules): Entry | undefined {
  const isLegacy = message.role === "function";
  const { parts, isMisshapen } = readOutput(isLegacy ? (message.content ?? []) : message.content, readPart);
  if (!parts || "parts" in message) return undefined;
  // Other hosts than OpenAI are recorded as taking an image here.
  const hasMedia = !isThirdParty && parts.some(({ type }) => type === "media" || type === "link");
  const fields = originOf(message, "role", "content", "tool_call_id", "name");
  const [id, name] = [message.tool_call_id, isLegacy && message.name].map(asString);
  const isRefused = isMisshapen || hasMedia;
  return { role: "user", parts: [{ type: "result", id, name, ...readFailure(parts), isRefused, ...fields }] };
}

function readAssistant(message: JsonObject, content: ContentPart[], rules: MessageRules): Entry | undefined {
  const { refusal, function_call, audio } = message;
  const calls = readBlocks(message.tool_calls ?? [], readToolCall);
  if (!calls) return undefined;
  const parts: Part[] = [...readReasoning(message, rules), ...content];
  if (typeof refusal === "string" && refusal) parts.push({ type: "text", text: refusal, madeFrom: "refusal" });
  if (audio) parts.push({ type: "other", kind: "audio" });
  if (objectAt(function_call).name && calls.length === 0) {
    parts.push({ ...readCall({ function_call }, FUNCTION_CALL), needsNoId: true, echo: { role: "function" } });
  }
  const known = ["role", "content", "tool_calls", "refusal", "function_call", "audio", "parsed"];
  const origin = originOf(message, ...known, ...REASONING);
  // An empty `tool_calls` is refused.
  const isRefused = calls.length === 0 && Array.isArray(message.tool_calls);
  return { role: "assistant", parts: refuseIfEmpty([...parts, ...calls]), isRefused, ...origin };
}

function readReasoning(message: JsonObject, { signsReasoning }: MessageRules): OtherPart[] {
  return REASONING.filter((field) => holdsAny(message[field])).map((field) => {
    const isUnsigned =
      Array.isArray(message[field]) && !objectsIn(message[field]).some(({ signature, data }) => signature || data);
    return reasoningPart({ [field]: message[field] }, field, signsReasoning && isUnsigned);
  });
}

function readToolCall(call: JsonObject): CallPart | OtherPart {
  if (isObject(call.function)) return readCall(call, TOOL_CALL, "index");
  if (!isObject(call.custom)) return { type: "other", kind: "tool_calls", isRefused: true };
  const { input } = call.custom;
  const read = readCall(call, { within: "custom", idKey: "id", argumentsKey: "input" });
  return { ...read, arguments: { input }, isCustom: true, isRefused: false };
}

function readPart(part: JsonObject): ContentPart | undefined {
  const { type } = part;
  const body = part[String(type)];
  const origin = originOf(part, "type", String(type));
  const { url, data, format, file_data, filename } = objectAt(body);
  switch (type) {
    case "text":
    case "refusal":
      return typeof body === "string" ? { type: "text", text: body, ...origin } : undefined;
    case "image_url":
      return partAt(origin, "image", url ?? body);
    case "input_audio":
      return mediaPart(origin, `audio/${format}`, data);
    case "file":
      return file_data ? mediaPart(origin, "application/pdf", file_data, filename) : partAt(origin, "file", undefined);
    default:
      return otherPart(part);
  }
}

/** What stands before a result's image. Stored histories hold these words. */
export function captionOf(wireName: string, id: string | undefined): string {
  return `An image that ${wireName} returned for call ${id}. It is the tool's output, not the user's.`;
}

/** A tool's message holds text only, so a reply's images come in a user's message after it. They go back into their results. */
function returnImages(messages: Message[]): Message[] {
  const names = new Map<string | undefined, string>();
  const byCaption = new Map<string, ResultPart>();
  return messages.filter(({ parts }) => {
    for (const { id, name } of partsOf(parts, "call")) names.set(id, name);
    for (const result of partsOf(parts, "result"))
      byCaption.set(captionOf(names.get(result.id) ?? "", result.id), result);
    const images = new Map<ResultPart, ContentPart[]>();
    for (let at = 0; at < parts.length; at += 2) {
      const [caption, image] = [parts[at], parts[at + 1]];
      const owner = caption?.type === "text" && byCaption.get(caption.text);
      if (!owner || image?.type !== "media") return true;
      images.set(owner, [...(images.get(owner) ?? []), image]);
    }
    for (const [owner, own] of images) owner.content = placeMedia(textIn(owner.content), own);
    return images.size === 0;
  });
}

function writeTurn({ parts, index }: Message, { rules, report }: WriteContext): JsonObject {
  const turn: JsonObject = { role: "assistant", content: textIn(parts) || null };
  const calls = partsOf(parts, "call").map(writeToolCall);
  if (calls.length === 0) return turn;
  if (rules.thoughtSignature) {
    calls[0] = { ...calls[0], extra_content: { google: { thought_signature: rules.thoughtSignature } } };
    report(index, "invented", SIGNED);
  }
  if (rules.needsReasoningContent && !rules.refusedFields?.includes("reasoning_content")) {
    // Some hosts take an empty string for a missing one.
    turn.reasoning_content = " ";
    report(index, "invented", "The turn has a blank `reasoning_content`, which this model needs beside calls.");
  }
  return { ...turn, tool_calls: calls };
}

/** The content stays as it is, unless it has gained that of the messages after it. */
function rewriteTurn(source: JsonObject, parts: Part[]): JsonObject {
  const old = partsOf(parts, "call").find(({ needsNoId }) => needsNoId);
  const calls = partsOf(parts, "call")
    .filter(({ needsNoId }) => !needsNoId)
    .map(writeToolCall);
  const texts = partsOf(parts, "text").filter(({ text, madeFrom }) => text && !madeFrom);
  const isMerged =
    textIn(texts) !== textIn((readContent(source.content, readPart) ?? []).filter((part) => textIn([part])));
  return {
    ...without(source, "tool_calls", ...REASONING.filter((field) => holdsAny(source[field]))),
    ...Object.assign({}, ...parts.filter(isReasoning).map((part) => part.source), old && writeCall(old, FUNCTION_CALL)),
    ...(isMerged && { content: textIn(texts) }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

function writeToolCall(call: CallPart): JsonObject {
  return call.isCustom ? { ...call.source, id: call.id } : writeCall(call, TOOL_CALL);
}

function writeUserPart(part: Part): JsonObject {
  if (part.source) return part.source;
  if (part.type === "link") return { type: "image_url", image_url: { url: part.url } };
  if (part.type !== "media") return { type: "text", text: textIn([part]) };
  if (part.image) return { type: "image_url", image_url: { url: dataUrl(part) } };
  return { type: "file", file: { filename: part.name ?? "document.pdf", file_data: dataUrl(part) } };
}
