import { asString, isObject, type JsonObject } from "../../../src/base/json.js";
import { SEARCH_TOOL_NAME } from "../../../src/base/wire-name.js";
import { objectIn } from "../../../src/messages/calls.js";
import type { CallShape, MessageFormat, MessageRules, WriteContext } from "../../../src/messages/format.js";
import {
  type CallPart,
  type ContentPart,
  type Entry,
  type OtherPart,
  type Part,
  partsOf,
  type ResultPart,
  textIn,
} from "../../../src/messages/message.js";
import { dataUrl } from "../../../src/results/content.js";
import {
  entryOf,
  mediaPart,
  originOf,
  otherPart,
  partAt,
  readCall,
  readContent,
  readFailure,
  readOutput,
  reasoningPart,
  refuseIfEmpty,
  writeCall,
} from "../../blocks.js";
import { objectAt, objectsIn } from "../../envelope.js";
import { IMAGES_AND_PDF } from "../../media.js";
import { mendItems } from "./repair.js";
import { openOutput } from "./response.js";

const FUNCTION_CALL: CallShape = { type: "function_call", idKey: "call_id", argumentsKey: "arguments", isText: true };

/** Every item may have these, and they say nothing to a model. */
const BOOKKEEPING = ["type", "id", "status", "created_by", "caller"];

/** Calls to OpenAI's own tools that the application answers. */
const FOR_APPLICATION = /^(?:(?:apply_patch|computer|shell|local_shell)_call|mcp_approval(?:_request)?)$/;

/** The items of OpenAI's Responses API. */
export const RESPONSES_MESSAGES: MessageFormat = {
  entry: "a Responses input item",
  response: "an OpenAI response, with an output array",
  open(response) {
    const isResponse = Array.isArray(response.output) && response.object !== "realtime.response";
    return isResponse ? openOutput(response, response.incomplete_details) : undefined;
  },
  respond(entries, id) {
    const asOutput = ({ content: text, ...item }: JsonObject): JsonObject =>
      item.type
        ? item
        : { type: "message", ...item, status: "completed", content: [{ type: "output_text", text, annotations: [] }] };
    return { id, object: "response", status: "completed", output: entries.map(asOutput) };
  },
  read: readItem,
  mend: mendItems,
  write({ role, parts, source }, context) {
    const [first] = parts;
    const isMessage = first?.type !== "call" && first?.type !== "result";
    if (source && isMessage)
      return [role !== "assistant" && "content" in source ? { ...source, content: parts.map(writeInputPart) } : source];
    // Tools that searches add come after all the results of a turn.
    if (parts.every((part) => part.type === "result" && !part.source && !part.call?.isCustom))
      return context.reply(partsOf(parts, "result"));
    if (role === "assistant" || !isMessage) return parts.flatMap((part) => writeItem(part, context));
    const isText = role === "system" || (parts.length === 1 && first?.type === "text");
    return [{ role, content: isText ? textIn(parts) : parts.map(writeInputPart) }];
  },
  calls: [FUNCTION_CALL],
  history: {
    callId: /^.{1,64}$/s,
    callName: /^[\w-]{1,128}$/,
    results: "anywhere",
    hasSystemRole: true,
    mediaTypes: IMAGES_AND_PDF,
    links: ["image", "file"],
  },
};

function readItem(item: JsonObject, { isThirdParty }: MessageRules): Entry | undefined {
  // A reference to a stored item needs no type.
  const type = item.type ?? (item.role === undefined && asString(item.id) ? "item_reference" : "message");
  const one = (role: Entry["role"], part: Part | undefined): Entry | undefined => part && { role, parts: [part] };
  if (type === "message") {
    const parts = readContent(item.content, readPart, "input_text");
    // OpenAI takes empty text, but what a gateway makes of it is refused.
    const isStrict = parts && isThirdParty && typeof item.content === "string" && item.role !== "system";
    const read = isStrict ? refuseIfEmpty(parts) : parts;
    return entryOf(item, item.role === "developer" ? "system" : item.role, read, ...BOOKKEEPING, "content");
  }
  if (type === "reasoning") return one("assistant", reasoningPart(item, type));
  const answered = item.execution === "client" ? /^tool_search_/ : /^(?:function|custom_tool)_call(?:_output)?$/;
  // xAI lists each search of X that it has run itself as a custom call, with an id of this form.
  const isServers = type === "custom_tool_call" && /^xs_call/.test(String(item.call_id));
  if (answered.test(String(type)) && !isServers) {
    return String(type).endsWith("_call") ? one("assistant", readCallItem(item)) : one("user", readResult(item));
  }
  const part = otherPart(item, type);
  return part && readHosted(item, part);
}

/** An item of one of OpenAI's own tools. What the application adds for them has the user's role. */
function readHosted(item: JsonObject, part: OtherPart): Entry {
  const { kind } = part;
  const id = asString(item.approval_request_id ?? item.call_id ?? item.id);
  const isAnswer = FOR_APPLICATION.test(kind.replace(/_output$|_response$/, "")) && /_output$|_response$/.test(kind);
  const isHosted = kind === "program" || /^container/.test(String(objectAt(item.environment).type));
  if (isAnswer || kind === "program_output") part.closes = id;
  else if (isHosted) part.opens = id;
  else if (FOR_APPLICATION.test(kind))
    Object.assign(part, { opens: id, isForApplication: true, isRefused: item.status === "incomplete" });
  if (kind === "additional_tools" || kind === "tool_search_output") part.found = namesIn(item);
  const image = asString(kind === "image_generation_call" ? item.result : objectAt(item.output).image_url);
  if (image) part.media = mediaPart({}, "image/*", image);
  part.mayBeCall = kind === "item_reference" && !/^(?:msg|rs)_/.test(String(id));
  part.isCompaction = kind === "compaction";
  return { role: isAnswer || kind === "additional_tools" ? "user" : "assistant", parts: [part] };
}

function readCallItem(item: JsonObject): CallPart {
  const { type, namespace, caller, status, input } = item;
  const call = readCall(item, FUNCTION_CALL, ...BOOKKEEPING, "namespace", "parsed_arguments", "input", "execution");
  // A loaded tool is its own namespace. Any other is the application's.
  if (namespace !== call.name) call.namespace = asString(namespace);
  if (caller) call.echo = { caller };
  call.program = asString(objectAt(caller).caller_id);
  // A program's call is in progress for as long as the program waits for it.
  if (status === "incomplete" || (status === "in_progress" && !call.program)) call.unfinished = status;
  if (type === "custom_tool_call") return { ...call, arguments: { input }, isCustom: true, isRefused: false };
  if (type === "function_call") return call;
  return { ...call, name: SEARCH_TOOL_NAME, native: "search", isRefused: !isObject(call.arguments) };
}

function readResult(item: JsonObject): ResultPart | undefined {
  const found = item.type === "tool_search_output" ? namesIn(item) : undefined;
  const { parts, isMisshapen: isRefused } = readOutput(found ? [] : item.output, readPart, "input_text");
  const origin = originOf(item, ...BOOKKEEPING, "call_id", "name", "namespace", "output", "tools", "execution");
  return parts && { type: "result", id: asString(item.call_id), ...readFailure(parts), found, isRefused, ...origin };
}

function namesIn({ tools }: JsonObject): string[] {
  return objectsIn(tools).flatMap(({ name }) => asString(name) ?? []);
}

function readPart(part: JsonObject): ContentPart | undefined {
  const { type = "output_text", text = part.refusal, image_url, file_data, file_url, filename } = part;
  switch (type) {
    case "input_text":
    case "output_text":
    case "refusal":
      if (typeof text !== "string" && !part.type) return undefined;
      return {
        type: "text",
        text: asString(text) ?? "",
        ...originOf(part, "type", "text", "refusal", "logprobs", "parsed"),
      };
    case "input_image":
      return partAt({ source: part }, "image", image_url);
    case "input_file":
      if (file_data) return mediaPart({ source: part }, "application/pdf", file_data, filename);
      return partAt({ source: part }, "file", file_url, filename);
    default:
      return otherPart(part);
  }
}

function writeItem(part: Part, { reply }: WriteContext): unknown[] {
  if (part.type === "call") return [writeCallItem(part)];
  if (part.type !== "result") return [{ role: "assistant", content: textIn([part]) }];
  if (part.source) return [{ ...part.source, call_id: (part.call ?? part).id }];
  return reply([part]).map((item) =>
    part.call?.isCustom ? { ...(item as object), type: "custom_tool_call_output" } : item,
  );
}

function writeCallItem(call: CallPart): JsonObject {
  const { id: call_id, name, native, source } = call;
  if (call.isCustom) return { ...source, call_id };
  if (source ? source.type === "tool_search_call" : native === "search") {
    const search = { type: "tool_search_call", execution: "client", call_id, status: "completed" };
    return { ...source, ...search, arguments: objectIn(call.arguments) };
  }
  const { arguments: text, ...item } = writeCall(call, FUNCTION_CALL);
  return { ...item, ...(native === "deferred" && { namespace: name }), arguments: text };
}

function writeInputPart(part: Part): JsonObject {
  if (part.source) return part.source;
  const image = (image_url: string): JsonObject => ({ type: "input_image", image_url, detail: "auto" });
  if (part.type === "link") return part.kind === "image" ? image(part.url) : { type: "input_file", file_url: part.url };
  if (part.type !== "media") return { type: "input_text", text: textIn([part]) };
  if (part.image) return image(dataUrl(part));
  return { type: "input_file", filename: part.name ?? "document.pdf", file_data: dataUrl(part) };
}
