import { asString, isObject, type JsonObject } from "../../../src/base/json.js";
import { endingOf } from "../../../src/messages/ending.js";
import type {
  CallShape,
  MessageFormat,
  MessageRules,
  OpenedResponse,
  WriteContext,
} from "../../../src/messages/format.js";
import {
  type ContentPart,
  type Entry,
  isReasoning,
  type OtherPart,
  type Part,
  partsOf,
  type ResultPart,
} from "../../../src/messages/message.js";
import {
  entryOf,
  isRefusedResult,
  mediaPart,
  originOf,
  otherPart,
  partAt,
  readCall,
  readContent,
  readOutput,
  reasoningPart,
  refuseBlanks,
  writeCall,
} from "../../blocks.js";
import { objectAt, objectsIn, textOfBlocks } from "../../envelope.js";
import { IMAGES_AND_PDF } from "../../media.js";

const TOOL_USE: CallShape = { type: "tool_use", idKey: "id", argumentsKey: "input" };

/** The messages of Anthropic's Messages API. */
export const ANTHROPIC_MESSAGES: MessageFormat = {
  entry: "an Anthropic message",
  response: "an Anthropic message, with a content array",
  open,
  respond: ([message], id, hasCalls) => ({
    id,
    type: "message",
    ...message,
    stop_reason: hasCalls ? "tool_use" : "end_turn",
  }),
  read,
  write: ({ role, parts, source }, context) => [
    { ...source, role, content: parts.map((part) => writeBlock(part, context)) },
  ],
  calls: [TOOL_USE],
  history: {
    callId: /^[\w-]+$/,
    callName: /^[\w-]{1,128}$/,
    results: "next message",
    joinsRoles: true,
    takesSystem: (before) => before !== undefined && before.role !== "assistant",
    noUserAfterSystem: true,
    // "does not support assistant message prefill"
    userComesLast: true,
    mediaTypes: IMAGES_AND_PDF,
    links: ["image", "file"],
  },
};

function open(response: JsonObject): OpenedResponse | undefined {
  const { id, type, content, stop_reason } = response;
  // Ollama's Messages API gives an empty turn no array.
  if (!Array.isArray(content) && (content || type !== "message")) return undefined;
  // It is null until a stream has ended.
  const reason = stop_reason === null ? "unfinished" : (asString(stop_reason) ?? "end_turn");
  // Such a response stays out of the history, and the request is sent again.
  if (reason === "schema_enforcement_failed") return { reason, ending: "paused", entries: [] };
  return {
    id,
    ...endingOf(reason, "cut-off"),
    entries: [{ role: "assistant", content: objectsIn(content) }],
    refusal: asString(objectAt(response.stop_details).explanation),
    container: asString(objectAt(response.container).id),
  };
}

function read(message: JsonObject, rules: MessageRules): Entry | undefined {
  const { role, content, output_config } = message;
  const isSetting = role === "system" && isObject(output_config);
  const parts = readContent(isSetting ? (content ?? []) : content, (block) => readBlock(block, rules));
  if (isSetting && parts?.length === 0) return { role, parts: [{ type: "other", kind: "output_config" }] };
  pairByPlace(partsOf(parts ?? [], "other"));
  return entryOf(message, role, refuseBlanks(parts && withoutDeclined(parts)), "content", "type", "id");
}

/** Where ids were rewritten on the way, a result still belongs to the open call before it, and neither must be dropped. */
function pairByPlace(parts: readonly OtherPart[]): void {
  const [opened, closed] = [new Set(parts.map(({ opens }) => opens)), new Set(parts.map(({ closes }) => closes))];
  const open: string[] = [];
  for (const part of parts) {
    if (part.opens && !closed.has(part.opens)) open.push(part.opens);
    if (part.closes && !opened.has(part.closes)) part.closes = open.pop() ?? part.closes;
  }
}

/** What comes before the last fallback block is from a model that then declined. Only its text and finished work stay. */
function withoutDeclined(parts: Part[]): Part[] {
  const start = parts.findLastIndex(({ source }) => source?.type === "fallback");
  const closed = new Set(partsOf(parts, "other").map(({ closes }) => closes));
  return parts.map((part, at) => {
    const kind = String(part.source?.type);
    const isOpen = part.type === "other" && part.opens && !closed.has(part.opens);
    const isSpent = at < start && (part.type === "call" || isReasoning(part) || kind === "connector_text" || isOpen);
    return isSpent ? { type: "other", kind, isRefused: true } : part;
  });
}

function readBlock(block: JsonObject, { signsReasoning }: MessageRules): Part | undefined {
  const { type, toolset_name, signature, data } = block;
  if (type === "tool_result") return readResult(block);
  if (type === "thinking" || type === "redacted_thinking")
    return reasoningPart(block, type, signsReasoning && !signature && !data);
  if (type !== "tool_use") return readContentBlock(block);
  return {
    ...readCall(block, TOOL_USE, "toolset_name", "caller"),
    namespace: asString(toolset_name),
    echo: toolset_name ? { toolset_name } : undefined,
    program: asString(objectAt(block.caller).tool_id),
  };
}

function readResult(block: JsonObject): ResultPart | undefined {
  const { parts, isMisshapen } = readOutput(block.content === "" ? [] : (block.content ?? []), readContentBlock);
  if (!parts) return undefined;
  const isReference = (part: ContentPart): boolean => part.type === "other" && part.kind === "tool_reference";
  const found = partsOf(parts.filter(isReference), "other").flatMap((part) => part.found ?? []);
  const isError = block.is_error === true || block.status === "failed";
  const isFlaggedTwice = block.is_error === true && block.status === "failed";
  return {
    type: "result",
    id: asString(block.tool_use_id),
    isError,
    isPartial: block.status === "running",
    content: parts.filter((part) => !isReference(part)),
    found: found.length > 0 ? found : undefined,
    isRefused: isMisshapen || isFlaggedTwice || isRefusedResult(parts, block.is_error === true),
    ...originOf(block, "type", "tool_use_id", "content", "is_error", "status", "toolset_name"),
  };
}

function readContentBlock(block: JsonObject): ContentPart | undefined {
  const { type, text, content } = block;
  const asText = (text: string): ContentPart => ({ type: "text", text, madeFrom: String(type), source: block });
  const namesIn = (references: unknown): string[] =>
    objectsIn(references).flatMap(({ tool_name }) => asString(tool_name) ?? []);
  const other = (fields: Partial<OtherPart>): ContentPart | undefined => {
    const part = otherPart(block);
    return part && { ...part, ...fields };
  };
  switch (type) {
    case "text":
      return { type, text: asString(text) ?? "", ...originOf(block, "type", "text") };
    case "image":
    case "document": {
      const source = objectAt(block.source);
      const origin = originOf(block, "type", "source", "title");
      if (source.type === "base64") return mediaPart(origin, source.media_type, source.data, block.title);
      const body = source.type === "text" ? source.data : source.content;
      if (body === undefined) return partAt(origin, type === "image" ? type : "file", source.url, block.title);
      return asText(lines(block.title, block.context, asString(body), ...objectsIn(body).map(textOrType)));
    }
    case "search_result":
      return asText(lines(block.title, block.source, textOfBlocks(content)));
    // The summary is all that is left of the conversation before it.
    case "compaction":
      return typeof content === "string" ? { ...asText(content), isCompaction: true } : other({ isCompaction: true });
    case "tool_reference":
      return other({ found: namesIn([block]) });
    case "server_tool_use":
    case "mcp_tool_use":
      return other({ opens: asString(block.id) });
    default: {
      const { tool_references, content: fetched } = objectAt(content);
      const { type, media_type, data } = objectAt(objectAt(fetched).source);
      const media = type === "base64" ? mediaPart({}, media_type, data) : undefined;
      return other({ closes: asString(block.tool_use_id), found: namesIn(tool_references), media });
    }
  }
}

function textOrType({ type, text }: JsonObject): string {
  return asString(text) ?? `[${type} left out]`;
}

function lines(...texts: unknown[]): string {
  return texts.filter((text) => asString(text)).join("\n");
}

function writeBlock(part: Part, { reply }: WriteContext): unknown {
  const { source } = part;
  if (part.type === "call") return writeCall(part, TOOL_USE);
  if (part.type === "result") {
    return source ? { ...source, tool_use_id: part.call?.id } : objectsIn(objectAt(reply([part])[0]).content)[0];
  }
  if (source || part.type === "other") return source;
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.type === "link") {
    return { type: part.kind === "image" ? "image" : "document", source: { type: "url", url: part.url } };
  }
  const bytes = { type: "base64", media_type: part.mimeType, data: part.data };
  if (part.image) return { type: "image", source: bytes };
  return { type: "document", source: bytes, ...(part.name && { title: part.name }) };
}
