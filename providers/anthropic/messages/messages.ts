import { asString, isBlank, type JsonObject } from "../../../src/base/json.js";
import type { CallShape, MessageFormat, OpenedResponse, WriteContext } from "../../../src/messages/format.js";
import { type ContentPart, type Part, partsOf, type ResultPart } from "../../../src/messages/message.js";
import {
  entryOf,
  IMAGES_AND_PDF,
  isRefusedResult,
  mediaPart,
  originOf,
  otherPart,
  partAt,
  readCall,
  readContent,
  reasoningPart,
  writeCall,
} from "../../blocks.js";
import { endingOf } from "../../ending.js";
import { objectAt, objectsIn, textOfBlocks } from "../../envelope.js";

const TOOL_USE: CallShape = { type: "tool_use", idKey: "id", argumentsKey: "input" };

/** The messages of Anthropic's Messages API. */
export const ANTHROPIC_MESSAGES: MessageFormat = {
  entry: "an Anthropic message",
  response: "an Anthropic message, with a content array",
  open,
  read: (message) => entryOf(message, message.role, readContent(message.content, readBlock), "content", "type", "id"),
  write: ({ role, parts, source }, context) => [
    { ...source, role, content: parts.map((part) => writeBlock(part, context)) },
  ],
  calls: [TOOL_USE],
  history: {
    callId: /^[\w-]+$/,
    callName: /^[\w-]{1,128}$/,
    results: "next message",
    // "does not support assistant message prefill"
    userComesLast: true,
    mediaTypes: IMAGES_AND_PDF,
    links: ["image", "file"],
  },
};

function open({ id, type, content, stop_reason, stop_details }: JsonObject): OpenedResponse | undefined {
  // Ollama's Messages API gives an empty turn no array.
  if (!Array.isArray(content) && (content || type !== "message")) return undefined;
  // It is null until a stream has ended.
  const { reason, ending } = endingOf(
    stop_reason === null ? "unfinished" : (asString(stop_reason) ?? "end_turn"),
    "cut-off",
  );
  const all = objectsIn(content);
  const answered = new Set(all.map(({ tool_use_id }) => tool_use_id));
  const isOpen = ({ type, id }: JsonObject): boolean =>
    /^(?:server|mcp)_tool_use$/.test(String(type)) && !answered.has(id);
  // What comes before the last fallback block is from a model that then declined. Its calls get no result.
  const start = all.findLastIndex(({ type }) => type === "fallback");
  const isSpent = (block: JsonObject): boolean =>
    /thinking$|^connector_text$|^tool_use$/.test(String(block.type)) || isOpen(block);
  // The server finishes its own open calls only in a turn that it means to go on with.
  const goesOn = ending === "paused" || ending === "finished" || ending === "calling";
  const blocks = all.filter((block, at) => (at < start ? !isSpent(block) : goesOn || !isOpen(block)));
  const refusal = asString(objectAt(stop_details).explanation);
  return { id, reason, ending, refusal, entries: [{ role: "assistant", content: blocks }] };
}

function readBlock(block: JsonObject): Part | undefined {
  const { type, toolset_name } = block;
  if (type === "tool_result") return readResult(block);
  if (type !== "tool_use") return readContentBlock(block);
  const echo = toolset_name ? { toolset_name } : undefined;
  return { ...readCall(block, TOOL_USE, "toolset_name", "caller"), namespace: asString(toolset_name), echo };
}

function readResult(block: JsonObject): ResultPart | undefined {
  const parts = readContent(block.content || [], readContentBlock);
  if (!parts) return undefined;
  const isReference = (part: ContentPart): boolean => part.type === "other" && part.kind === "tool_reference";
  const found = partsOf(parts.filter(isReference), "other").flatMap((part) => part.found ?? []);
  const isError = block.is_error === true;
  return {
    type: "result",
    id: asString(block.tool_use_id),
    isError,
    content: parts.filter((part) => !isReference(part)),
    found: found.length > 0 ? found : undefined,
    isRefused: isRefusedResult(parts, isError),
    ...originOf(block, "type", "tool_use_id", "content", "is_error", "toolset_name"),
  };
}

function readContentBlock(block: JsonObject): ContentPart | undefined {
  const { type, text, content } = block;
  const asText = (text: string): ContentPart => ({ type: "text", text, madeFrom: String(type), source: block });
  const loading = (references: JsonObject[]): ContentPart => {
    const found = references.flatMap(({ tool_name }) => asString(tool_name) ?? []);
    return { type: "other", kind: String(type), source: block, found };
  };
  switch (type) {
    case "text":
      if (typeof text !== "string") return undefined;
      return { type, text, isRefused: isBlank(text), ...originOf(block, "type", "text") };
    case "image":
    case "document": {
      const source = objectAt(block.source);
      const origin = originOf(block, "type", "source", "title");
      if (source.type === "base64") return mediaPart(origin, source.media_type, source.data, block.title);
      const body = source.type === "text" ? source.data : source.content;
      if (body === undefined) return partAt(origin, type === "image" ? type : "file", source.url);
      return asText(lines(block.title, block.context, asString(body), ...objectsIn(body).map(textOrType)));
    }
    case "search_result":
      return asText(lines(block.title, block.source, textOfBlocks(content)));
    // The summary is all that is left of the conversation before it.
    case "compaction":
      return typeof content === "string" ? asText(content) : otherPart(block);
    case "thinking":
    case "redacted_thinking":
      return reasoningPart(block, type);
    case "tool_reference":
      return loading([block]);
    case "tool_search_tool_result":
      return loading(objectsIn(objectAt(content).tool_references));
    default:
      return otherPart(block);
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
