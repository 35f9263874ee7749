import { asString, isObject, type JsonObject } from "../../../src/base/json.js";
import type { CallShape, MessageFormat, WriteContext } from "../../../src/messages/format.js";
import {
  type CallPart,
  type ContentPart,
  type Entry,
  type Message,
  type OtherPart,
  type Part,
  partsOf,
  type ResultPart,
  textIn,
} from "../../../src/messages/message.js";
import { dataUrl } from "../../../src/results/content.js";
import { asText } from "../../../src/results/json-text.js";
import {
  IMAGES_AND_PDF,
  mediaPart,
  originOf,
  otherPart,
  partAt,
  placeMedia,
  readBlocks,
  readCall,
  readContent,
  readFailure,
  SIGNED,
  writeCall,
} from "../../blocks.js";
import { objectAt, without } from "../../envelope.js";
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

/** The messages of Chat Completions, and of the hosts that speak it. */
export const CHAT_MESSAGES: MessageFormat = {
  entry: "a Chat Completions message",
  response: "a whole chat completion in OpenAI's spelling, with a choices array",
  open: openCompletion,
  read: readMessage,
  regroup: returnImages,
  mend(messages, { refusedFields = [] }, report) {
    for (const message of messages) {
      for (const field of refusedFields) {
        if (message.source?.[field] === undefined) continue;
        message.source = without(message.source, field);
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
      return [{ role, content: isText ? textIn(parts) : parts.map(writeUserPart) }];
    }
    const kept = results.flatMap(({ source, call }) => (source ? [{ ...source, tool_call_id: call?.id }] : []));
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

function readMessage(message: JsonObject): Entry | undefined {
  const { role, content } = message;
  // `{ role: "user", parts }` is no message without content.
  const parts = readContent(role === "assistant" || content === null ? (content ?? []) : content, readPart);
  if (!parts) return undefined;
  const origin = originOf(message, "role", "content");
  switch (role) {
    case "system":
    case "developer":
    case "user":
      return { role: role === "user" ? role : "system", parts, ...origin };
    case "assistant":
      return readTurn(message, parts);
    case "tool": {
      const isRefused = content === null || parts.some(({ type }) => type === "media" || type === "link");
      const fields = originOf(message, "role", "content", "tool_call_id", "name");
      const id = asString(message.tool_call_id);
      return { role: "user", parts: [{ type: "result", id, ...readFailure(parts), isRefused, ...fields }] };
    }
    // Like `function_call`, this is from before `tools`, and has no id to pair by.
    case "function":
      return { role: "user", parts: [retired("function", `[${asText(message.name)} returned]\n${textIn(parts)}`)] };
    default:
      return undefined;
  }
}

function readTurn(message: JsonObject, content: ContentPart[]): Entry | undefined {
  const { refusal, function_call, audio } = message;
  const calls = readBlocks(message.tool_calls ?? [], readToolCall);
  const others: ContentPart[] = [
    ...(typeof refusal === "string" && refusal ? [retired("refusal", refusal)] : []),
    ...(function_call ? [retired("function_call", `[called ${asText(function_call)}]`)] : []),
    ...(audio ? [{ type: "other", kind: "audio" } as const] : []),
  ];
  const origin = originOf(message, "role", "content", "tool_calls", "refusal", "function_call", "audio", "parsed");
  // An empty `tool_calls` is refused.
  const isRefused = calls?.length === 0 && Array.isArray(message.tool_calls);
  return calls && { role: "assistant", parts: [...content, ...others, ...calls], isRefused, ...origin };
}

function retired(madeFrom: string, text: string): ContentPart {
  return { type: "text", text, madeFrom };
}

function readToolCall(call: JsonObject): CallPart | OtherPart {
  if (isObject(call.function)) return readCall(call, TOOL_CALL, "index");
  if (!isObject(call.custom)) return { type: "other", kind: "tool_calls", isRefused: true };
  const { name, input } = call.custom;
  return {
    type: "call",
    id: asString(call.id),
    name: asString(name) ?? "",
    arguments: { input },
    isCustom: true,
    source: call,
  };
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
  const calls = partsOf(parts, "call").map(writeToolCall);
  const texts = partsOf(parts, "text").filter(({ text, madeFrom }) => text && !madeFrom);
  const isMerged =
    textIn(texts) !== textIn((readContent(source.content, readPart) ?? []).filter((part) => textIn([part])));
  return {
    ...without(source, "tool_calls"),
    ...(isMerged && { content: textIn(texts) }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

function writeToolCall(call: CallPart): JsonObject {
  return call.isCustom ? { ...call.source, id: call.id } : writeCall(call, TOOL_CALL);
}

function writeUserPart(part: Part): JsonObject {
  if (part.type === "link") return { type: "image_url", image_url: { url: part.url } };
  if (part.type !== "media") return { type: "text", text: textIn([part]) };
  if (part.image) return { type: "image_url", image_url: { url: dataUrl(part) } };
  return { type: "file", file: { filename: part.name ?? "document.pdf", file_data: dataUrl(part) } };
}
