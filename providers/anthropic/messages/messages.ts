import { asString, isBlank, type JsonObject } from "../../../src/base/json.js";
import type { HistoryFormat, WriteContext } from "../../../src/history/format.js";
import { type ContentPart, type Part, partsOf, type ResultPart } from "../../../src/history/message.js";
import { objectIn } from "../../../src/profile/replay.js";
import { objectAt, objectsIn, textIn } from "../../envelope.js";
import {
  IMAGES_AND_PDF,
  isRefusedResult,
  mediaPart,
  originOf,
  otherPart,
  partAt,
  readContent,
} from "../../history-parts.js";
import type { AnthropicMessages } from "./definitions.js";

type Reply = AnthropicMessages["reply"];
type Block =
  | Exclude<Reply["content"][number]["content"][number], { type: "tool_reference" }>
  | { type: "image"; source: { type: "url"; url: string } }
  | { type: "document"; source: { type: "url"; url: string } }
  | { type: "tool_use"; id: string; name: string; input: JsonObject };

/** An entry of a moved history, for Anthropic's `messages`. */
export type AnthropicEntry = Reply | { role: "user"; content: Block[] } | { role: "assistant"; content: Block[] };

/** The history of Anthropic's Messages API. */
export const ANTHROPIC_HISTORY: HistoryFormat = {
  entry: "an Anthropic message",
  read(message) {
    const { role, content } = message;
    const parts = readContent(content, readBlock);
    if (!parts || (role !== "user" && role !== "assistant" && role !== "system")) return undefined;
    return { role, parts, ...originOf(message, "role", "content", "type", "id") };
  },
  write: ({ role, parts, source }, context) => [
    { ...source, role, content: parts.map((part) => writeBlock(part, context)) },
  ],
  callId: /^[\w-]+$/,
  callName: /^[\w-]{1,128}$/,
  results: "next message",
  // "does not support assistant message prefill"
  userComesLast: true,
  mediaTypes: IMAGES_AND_PDF,
  links: ["image", "file"],
  thinkingField: "`thinking`",
  // "The block is bound to a different conversation"
  boundReasoning: {
    kinds: ["thinking", "redacted_thinking"],
    advice:
      'Newer models refuse thinking that follows a repair. Set `thinking.block_binding.prefix_mismatch_behavior` to "drop_block".',
  },
};

function readBlock(block: JsonObject): Part | undefined {
  if (block.type === "tool_result") return readResult(block);
  if (block.type !== "tool_use") return readContentBlock(block);
  const { id, name, input, toolset_name } = block;
  return {
    type: "call",
    id: asString(id),
    name: asString(name) ?? "",
    namespace: asString(toolset_name),
    echo: toolset_name ? { toolset_name } : undefined,
    arguments: input,
    isRefused: typeof input === "string",
    ...originOf(block, "type", "id", "name", "input", "toolset_name", "caller"),
  };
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
      return asText(lines(block.title, block.source, textIn(objectsIn(content))));
    // The summary is all that is left of the conversation before it.
    case "compaction":
      return typeof content === "string" ? asText(content) : otherPart(block);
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
  if (part.type === "call") {
    return { ...source, type: "tool_use", id: part.id, name: part.name, input: objectIn(part.arguments) };
  }
  if (part.type === "result") {
    return source ? { ...source, tool_use_id: part.call?.id } : (reply([part]) as Reply[])[0]?.content[0];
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
