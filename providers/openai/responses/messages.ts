import { asString, type JsonObject } from "../../../src/base/json.js";
import { SEARCH_TOOL_NAME } from "../../../src/base/wire-name.js";
import type { HistoryFormat, WriteContext } from "../../../src/history/format.js";
import {
  type CallPart,
  type ContentPart,
  type Entry,
  type Part,
  type ResultPart,
  textIn,
} from "../../../src/history/message.js";
import { argumentText, objectIn } from "../../../src/profile/replay.js";
import { dataUrl } from "../../../src/results/content.js";
import { objectsIn } from "../../envelope.js";
import {
  IMAGES_AND_PDF,
  mediaPart,
  originOf,
  otherPart,
  partAt,
  readContent,
  readFailure,
} from "../../history-parts.js";
import type { OpenAIResponses } from "./definitions.js";
import { repairItems } from "./repair.js";

type InputPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string; detail: "auto" }
  | { type: "input_file"; filename?: string; file_data?: string; file_url?: string };

/** An item of a moved history, for the Responses API's `input`. None has an `id`, which would tie it to a stored response. */
export type ResponsesEntry =
  | OpenAIResponses["reply" | "nativeReply"]
  | { role: "system" | "assistant"; content: string }
  | { role: "user"; content: string | InputPart[] }
  | { type: "function_call"; call_id: string; name: string; namespace?: string; arguments: string }
  | { type: "tool_search_call"; execution: "client"; call_id: string; status: "completed"; arguments: JsonObject };

/** Every item may have these, and they say nothing to a model. */
const BOOKKEEPING = ["type", "id", "status", "created_by", "caller"];

/** The history of OpenAI's Responses API. */
export const RESPONSES_HISTORY: HistoryFormat = {
  entry: "a Responses input item",
  read: readItem,
  repair: repairItems,
  write({ role, parts, source }, context) {
    const [first] = parts;
    const isMessage = first?.type !== "call" && first?.type !== "result";
    if (source && isMessage) return [source];
    if (role === "assistant" || !isMessage) return parts.flatMap((part) => writeItem(part, context));
    const isText = role === "system" || (parts.length === 1 && first?.type === "text");
    return [{ role, content: isText ? textIn(parts) : parts.map(writeInputPart) }];
  },
  callId: /^.{1,64}$/s,
  callName: /^[\w-]{1,128}$/,
  results: "anywhere",
  hasSystemRole: true,
  mediaTypes: IMAGES_AND_PDF,
  links: ["image", "file"],
  thinkingField: "`reasoning`",
};

function readItem(item: JsonObject): Entry | undefined {
  // A reference to a stored item needs no type.
  const type = item.type ?? (item.role === undefined && asString(item.id) ? "item_reference" : "message");
  const isSearch = item.execution === "client";
  const one = (role: Entry["role"], part: Part | undefined): Entry | undefined => part && { role, parts: [part] };
  if (type === "message") return readMessage(item);
  if (type === "function_call" || type === "custom_tool_call" || (type === "tool_search_call" && isSearch)) {
    return one("assistant", readCall(item));
  }
  if (
    type === "function_call_output" ||
    type === "custom_tool_call_output" ||
    (type === "tool_search_output" && isSearch)
  ) {
    return one("user", readOutput(item));
  }
  if (type === "tool_search_output" || type === "additional_tools") {
    return one("assistant", { type: "other", kind: type, source: item, found: namesIn(item) });
  }
  return one(/_(?:output|response)$/.test(String(type)) ? "user" : "assistant", otherPart(item, type));
}

function readMessage(item: JsonObject): Entry | undefined {
  const role = item.role === "developer" ? "system" : item.role;
  const parts = readContent(item.content, readPart, "input_text");
  if (!parts || (role !== "user" && role !== "assistant" && role !== "system")) return undefined;
  return { role, parts, ...originOf(item, ...BOOKKEEPING, "role", "content") };
}

function readCall(item: JsonObject): CallPart {
  const { type, call_id, namespace, caller, arguments: args, input } = item;
  const name = type === "tool_search_call" ? SEARCH_TOOL_NAME : (asString(item.name) ?? "");
  return {
    type: "call",
    id: asString(call_id),
    name,
    // A loaded tool is its own namespace.
    namespace: namespace === name ? undefined : asString(namespace),
    echo: caller ? { caller } : undefined,
    arguments: type === "custom_tool_call" ? { input } : args,
    isRefused: type === "function_call" && typeof args !== "string",
    ...originOf(
      item,
      ...BOOKKEEPING,
      "call_id",
      "name",
      "namespace",
      "arguments",
      "parsed_arguments",
      "input",
      "execution",
    ),
  };
}

function readOutput(item: JsonObject): ResultPart | undefined {
  const found = item.type === "tool_search_output" ? namesIn(item) : undefined;
  const content = found ? [] : readContent(item.output, readPart, "input_text");
  const origin = originOf(item, ...BOOKKEEPING, "call_id", "name", "namespace", "output", "tools", "execution");
  return content && { type: "result", id: asString(item.call_id), ...readFailure(content), found, ...origin };
}

function namesIn({ tools }: JsonObject): string[] {
  return objectsIn(tools).flatMap(({ name }) => asString(name) ?? []);
}

function readPart(part: JsonObject): ContentPart | undefined {
  const { type, text = part.refusal, image_url, file_data, file_url, filename } = part;
  switch (type) {
    case "input_text":
    case "output_text":
    case "refusal":
      if (typeof text !== "string") return undefined;
      return { type: "text", text, ...originOf(part, "type", "text", "refusal", "logprobs", "parsed") };
    case "input_image":
      return partAt({ source: part }, "image", image_url);
    case "input_file":
      if (file_data) return mediaPart({ source: part }, "application/pdf", file_data, filename);
      return partAt({ source: part }, "file", file_url);
    default:
      return otherPart(part);
  }
}

function writeItem(part: Part, { reply }: WriteContext): unknown[] {
  if (part.type === "call") return [writeCall(part)];
  if (part.type !== "result") return [{ role: "assistant", content: textIn([part]) }];
  if (part.source) return [{ ...part.source, call_id: part.call?.id }];
  const isCustom = part.call?.source?.type === "custom_tool_call";
  return reply([part]).map((item) => (isCustom ? { ...(item as object), type: "custom_tool_call_output" } : item));
}

function writeCall({ id: call_id, name, arguments: args, native, source }: CallPart): JsonObject {
  if (source?.type === "custom_tool_call") return { ...source, call_id };
  if (source ? source.type === "tool_search_call" : native === "search") {
    const search = { type: "tool_search_call", execution: "client", call_id, status: "completed" };
    return { ...source, ...search, arguments: objectIn(args) };
  }
  const namespace = native === "deferred" && !source && { namespace: name };
  return { ...source, type: "function_call", call_id, name, ...namespace, arguments: argumentText(args) };
}

function writeInputPart(part: Part): InputPart {
  const image = (image_url: string): InputPart => ({ type: "input_image", image_url, detail: "auto" });
  if (part.type === "link") return part.kind === "image" ? image(part.url) : { type: "input_file", file_url: part.url };
  if (part.type !== "media") return { type: "input_text", text: textIn([part]) };
  if (part.image) return image(dataUrl(part));
  return { type: "input_file", filename: part.name ?? "document.pdf", file_data: dataUrl(part) };
}
