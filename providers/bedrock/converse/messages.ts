import { asString, getOwn, isBlank, isObject, type JsonObject } from "../../../src/base/json.js";
import { quote } from "../../../src/base/text.js";
import type { HistoryFormat, WriteContext } from "../../../src/history/format.js";
import type { ContentPart, MediaPart, Message, Part, ResultPart } from "../../../src/history/message.js";
import { objectIn } from "../../../src/profile/replay.js";
import { toBytes } from "../../../src/results/content.js";
import { asText } from "../../../src/results/json-text.js";
import { objectAt, objectsIn, textIn } from "../../envelope.js";
import {
  IMAGES_AND_PDF,
  isRefusedResult,
  mediaPart,
  originOf,
  otherPart,
  readBlocks,
  readFailure,
} from "../../history-parts.js";
import { restoreBytes, toBase64 } from "./bytes.js";
import type { BedrockConverse } from "./definitions.js";

type Reply = BedrockConverse["reply"];
type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Block =
  | Reply["content"][number]
  | Reply["content"][number]["toolResult"]["content"][number]
  | { document: { format: keyof typeof DOCUMENT_TYPES; name: string; source: { bytes: Uint8Array } } }
  | { toolUse: { toolUseId: string; name: string; input: { [key: string]: Json } } };

/** An entry of a moved history, for Converse's `messages`. */
export interface ConverseEntry {
  role: "user" | "assistant";
  content: Block[];
}

const DOCUMENT_TYPES = {
  pdf: "application/pdf",
  doc: "application/msword",
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  xls: "application/vnd.ms-excel",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};

const isDocument = (part: Part): boolean => part.type === "media" && !part.image;

/** The history of Bedrock's Converse API. */
export const CONVERSE_HISTORY: HistoryFormat = {
  entry: "a Converse message",
  read(message, { envelope }) {
    const { role } = message;
    const parts = readBlocks(message.content, (block) => readBlock(block, envelope.flagsErrors));
    if (!parts || (role !== "user" && role !== "assistant" && role !== "system")) return undefined;
    return { role, parts, ...originOf(message, "role", "content") };
  },
  repair: restoreBytes,
  write: writeMessage,
  // "A conversation must alternate between user and assistant roles."
  rolesAlternate: true,
  callId: /^[\w-]{1,64}$/,
  callName: /^[\w-]{1,64}$/,
  results: "next message",
  // Only Claude and Qwen take a history that opens with the model.
  userComesFirst: true,
  userComesLast: true,
  mediaTypes: [...IMAGES_AND_PDF, ...Object.values(DOCUMENT_TYPES)],
  links: [],
  // Claude refuses a document beside a result.
  cannotFollowResult: ({ parts }) => parts.some(isDocument),
  thinkingField: "Claude's `thinking`, in `additionalModelRequestFields`,",
  // "The toolConfig field must be defined when using toolUse and toolResult content blocks."
  needsTools: true,
};

function readBlock(block: JsonObject, flagsErrors = false): Part | undefined {
  const { toolUse: call, toolResult: result } = block;
  // Bedrock runs a server tool itself, and gives its result a type.
  if (isObject(result) && !result.type) return readResult(block, flagsErrors);
  if (!isObject(call) || call.type === "server_tool_use") return readContentBlock(block);
  const { toolUseId, name, input } = call;
  const isRefused = typeof input === "string";
  return {
    type: "call",
    id: asString(toolUseId),
    name: asString(name) ?? "",
    arguments: input,
    isRefused,
    source: block,
  };
}

function readResult(source: JsonObject, flagsErrors: boolean): ResultPart | undefined {
  const { toolUseId, content, status = flagsErrors ? "success" : undefined } = objectAt(source.toolResult);
  const parts = readBlocks(content ?? [], readContentBlock);
  if (!parts) return undefined;
  // A reply puts a line before each document, which needs a text beside it.
  const isCaption = (part: ContentPart, at: number): boolean =>
    part.type === "text" && /^\[.* attached\]$/.test(part.text) && parts[at + 1]?.type === "media";
  const said = parts.filter((part, at) => !isCaption(part, at));
  const read = status === "success" ? { isError: false, content: said } : readFailure(said);
  const isRefused = status === "error" && isRefusedResult(parts, true);
  return {
    type: "result",
    id: asString(toolUseId),
    ...read,
    isError: read.isError || status === "error",
    isRefused,
    source,
  };
}

function readContentBlock(block: JsonObject): ContentPart | undefined {
  const [kind, ...others] = Object.keys(block).filter((key) => block[key] !== undefined);
  if (kind === undefined || others.length > 0) return undefined;
  const body = block[kind];
  const { format, source, name, content, title, text } = objectAt(body);
  const made = (text: string): ContentPart => ({ type: "text", text, madeFrom: kind, source: block });
  switch (kind) {
    case "text":
      return typeof body === "string"
        ? { type: "text", text: body, isRefused: isBlank(body), source: block }
        : undefined;
    case "json":
      return made(JSON.stringify(body));
    case "citationsContent":
      return { type: "text", text: textIn(objectsIn(content)), extras: ["citations"], source: block };
    case "searchResult":
      return made([title, source, textIn(objectsIn(content))].map((line) => asText(line)).join("\n"));
    case "guardContent":
      return isObject(text) ? made(asText(text.text)) : otherPart(block, kind);
    case "image":
    case "audio":
    case "video":
    case "document": {
      const { bytes, text, content } = objectAt(source);
      if (text || content) return made(`${asText(name)}\n${asString(text) ?? textIn(objectsIn(content))}`);
      if (!bytes) return { type: "other", kind, isUpload: true, source: block };
      const type = kind === "document" ? (getOwn(DOCUMENT_TYPES, String(format)) ?? "text/plain") : `${kind}/${format}`;
      const { extras } = originOf(objectAt(body), "format", "source", "name");
      return mediaPart({ source: block, extras }, type, toBase64(bytes), name);
    }
    default:
      return isObject(body) ? otherPart(block, kind) : undefined;
  }
}

function writeMessage({ role, parts, source, index }: Message, context: WriteContext): JsonObject[] {
  const content = parts.map((part, at) =>
    part.type === "media" && !part.source ? writeMedia(part, `${index}-${at}`) : writeBlock(part, context),
  );
  if (!source && parts.some((part) => isDocument(part) && !part.source) && !parts.some(({ type }) => type === "text")) {
    const text = "[document attached]";
    context.report(index, "invented", `The message now says ${quote(text)}, since a document needs a text beside it.`);
    content.push({ text });
  }
  return [{ ...source, role, content }];
}

function writeBlock(part: Part, { reply }: WriteContext): unknown {
  const { source } = part;
  if (part.type === "call") {
    const { id: toolUseId, name } = part;
    return { toolUse: { ...objectAt(source?.toolUse), toolUseId, name, input: objectIn(part.arguments) } };
  }
  if (part.type === "result") {
    if (!source) return (reply([part]) as Reply[])[0]?.content[0];
    return { toolResult: { ...objectAt(source.toolResult), toolUseId: part.call?.id } };
  }
  return source ?? { text: part.type === "text" ? part.text : "" };
}

/** A document's name is unique in the conversation, and has only letters, digits, single spaces, `-`, `()` and `[]`. */
function writeMedia({ mimeType, data, image, name = "" }: MediaPart, place: string): JsonObject {
  const source = { bytes: toBytes(atob(data)) };
  if (image) return { image: { format: mimeType.slice("image/".length), source } };
  const format = Object.entries(DOCUMENT_TYPES).find(([, type]) => type === mimeType)?.[0];
  const stem = name
    .slice(0, 150)
    .replace(/[^a-z\d()[\]-]+/gi, " ")
    .trim();
  return { document: { format, name: `${stem || "document"} (${place})`, source } };
}
