import { asString, isObject, type JsonObject } from "../../../src/base/json.js";
import type { HistoryFormat, WriteContext } from "../../../src/history/format.js";
import {
  type CallPart,
  type ContentPart,
  type Entry,
  type Message,
  type Part,
  partsOf,
  textIn,
} from "../../../src/history/message.js";
import { argumentText } from "../../../src/profile/replay.js";
import { dataUrl } from "../../../src/results/content.js";
import { asText } from "../../../src/results/json-text.js";
import { objectAt, without } from "../../envelope.js";
import {
  IMAGES_AND_PDF,
  mediaPart,
  originOf,
  otherPart,
  partAt,
  placeMedia,
  readBlocks,
  readContent,
  readFailure,
  SIGNED,
} from "../../history-parts.js";
import { callIdInCaption, type OpenAIChat } from "./definitions.js";

type UserPart =
  | { type: "text"; text: string }
  | { type: "image_url"; image_url: { url: string } }
  | { type: "file"; file: { filename: string; file_data: string } };
type ToolCall = { id: string; type: "function"; function: { name: string; arguments: string } };

/** An entry of a moved history, for Chat's `messages`. */
export type ChatEntry =
  | OpenAIChat["reply"]
  | { role: "system"; content: string }
  | { role: "user"; content: string | UserPart[] }
  | { role: "assistant"; content: string | null; tool_calls?: ToolCall[] };

/** The history of Chat Completions, and of the hosts that speak it. */
export const CHAT_HISTORY: HistoryFormat = {
  entry: "a Chat Completions message",
  read: readMessage,
  regroup: returnImages,
  repair(messages, report, { refusedFields = [] }) {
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
  callId: /^.{1,40}$/s,
  callName: /^[\w-]{1,64}$/,
  results: "next messages",
  hasSystemRole: true,
  mediaTypes: IMAGES_AND_PDF,
  links: ["image"],
  thinkingField: "reasoning",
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
  const calls = readBlocks(message.tool_calls ?? [], readCall);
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

function readCall(call: JsonObject): CallPart | undefined {
  const { id, function: called, custom } = call;
  if (!isObject(called) && !isObject(custom)) return undefined;
  const { name, arguments: args, input } = objectAt(called ?? custom);
  return {
    type: "call",
    id: asString(id),
    name: asString(name) ?? "",
    arguments: called ? args : { input },
    isRefused: isObject(called) && typeof args !== "string",
    ...originOf(call, "id", "type", "function", "custom", "index"),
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

/** A tool's message holds text only, so a reply's images come in a user's message after it. They go back into their results. */
function returnImages(messages: Message[]): Message[] {
  let results: Part[] = [];
  return messages.filter(({ role, parts }) => {
    if (role === "user" && parts[0]?.type === "result") return results.push(...parts);
    const owners = parts.map((part, at) => {
      const id = part.type === "text" && parts[at + 1]?.type === "media" ? callIdInCaption(part.text) : undefined;
      return id === undefined ? undefined : partsOf(results, "result").find((result) => result.id === id);
    });
    if (parts.length === 0 || !owners.every((owner, at) => owner || at % 2 === 1)) {
      if (role !== "assistant" || parts.some(({ type }) => type === "call")) results = [];
      return true;
    }
    for (const owner of new Set(owners)) {
      const images = partsOf(
        parts.filter((_, at) => owners[at - 1] === owner),
        "media",
      );
      if (owner) owner.content = placeMedia(textIn(owner.content), images);
    }
    return false;
  });
}

function writeTurn({ parts, index }: Message, { provider, report }: WriteContext): JsonObject {
  const turn: JsonObject = { role: "assistant", content: textIn(parts) || null };
  const calls = partsOf(parts, "call").map(writeCall);
  if (calls.length === 0) return turn;
  if (provider.thoughtSignature) {
    calls[0] = { ...calls[0], extra_content: { google: { thought_signature: provider.thoughtSignature } } };
    report(index, "invented", SIGNED);
  }
  if (provider.needsReasoningContent && !provider.refusedFields?.includes("reasoning_content")) {
    // Some hosts take an empty string for a missing one.
    turn.reasoning_content = " ";
    report(index, "invented", "The turn has a blank `reasoning_content`, which this model needs beside calls.");
  }
  return { ...turn, tool_calls: calls };
}

/** The content stays as it is, unless it has gained that of the messages after it. */
function rewriteTurn(source: JsonObject, parts: Part[]): JsonObject {
  const calls = partsOf(parts, "call").map(writeCall);
  const texts = partsOf(parts, "text").filter(({ text, madeFrom }) => text && !madeFrom);
  const isMerged =
    textIn(texts) !== textIn((readContent(source.content, readPart) ?? []).filter((part) => textIn([part])));
  return {
    ...without(source, "tool_calls"),
    ...(isMerged && { content: textIn(texts) }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

function writeCall({ id, name, arguments: args, source }: CallPart): JsonObject {
  if (source?.custom) return { ...source, id };
  return { ...source, id, type: "function", function: { name, arguments: argumentText(args) } };
}

function writeUserPart(part: Part): UserPart {
  if (part.type === "link") return { type: "image_url", image_url: { url: part.url } };
  if (part.type !== "media") return { type: "text", text: textIn([part]) };
  if (part.image) return { type: "image_url", image_url: { url: dataUrl(part) } };
  return { type: "file", file: { filename: part.name ?? "document.pdf", file_data: dataUrl(part) } };
}
