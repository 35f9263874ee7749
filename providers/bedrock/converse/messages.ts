import { asString, getOwn, isObject, type JsonObject } from "../../../src/base/json.js";
import { quote } from "../../../src/base/text.js";
import { endingOf } from "../../../src/messages/ending.js";
import type { CallShape, MessageFormat, MessageRules, WriteContext } from "../../../src/messages/format.js";
import type { ContentPart, MediaPart, Message, Part, ResultPart } from "../../../src/messages/message.js";
import { toBytes } from "../../../src/results/content.js";
import { asText } from "../../../src/results/json-text.js";
import {
  entryOf,
  isRefusedResult,
  mediaPart,
  originOf,
  otherPart,
  readBlocks,
  readCall,
  readFailure,
  reasoningPart,
  refuseBlanks,
  writeCall,
} from "../../blocks.js";
import { objectAt, objectsIn, textOfBlocks } from "../../envelope.js";
import { IMAGES_AND_PDF } from "../../media.js";
import { restoreBytes, toBase64 } from "./bytes.js";

/** By the `format` of a document. */
export const DOCUMENT_TYPES = {
  pdf: "application/pdf",
  doc: "application/msword",
  docx: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
  xls: "application/vnd.ms-excel",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
};

const isDocument = (part: Part): boolean => part.type === "media" && !/^(?:image|audio|video)\//.test(part.mimeType);

const TOOL_USE: CallShape = { within: "toolUse", idKey: "toolUseId", hasIdWithin: true, argumentsKey: "input" };

/** What Bedrock throws, mostly on Nova, where another model would stop with `malformed_tool_use`. */
const BAD_CALL = "Model produced invalid sequence as part of ToolUse";

/** The messages of Bedrock's Converse API. */
export const converseMessages = (): MessageFormat => ({
  entry: "a Converse message",
  response: "the output of a ConverseCommand, with output.message",
  open({ message: failure, output, stopReason, $metadata }) {
    if (asString(failure)?.includes(BAD_CALL)) return { ...endingOf("malformed_tool_use", "cut-off"), entries: [] };
    if (!isObject(output)) return undefined;
    const message = objectAt(output.message);
    const entries = [{ ...message, role: "assistant", content: objectsIn(message.content) }];
    return { id: objectAt($metadata).requestId, ...endingOf(asString(stopReason) ?? "end_turn", "cut-off"), entries };
  },
  respond: ([message], _id, hasCalls) => ({ output: { message }, stopReason: hasCalls ? "tool_use" : "end_turn" }),
  read(message, rules) {
    const parts = readBlocks(message.content, (block) => readBlock(block, rules));
    return entryOf(message, message.role, refuseBlanks(parts), "content");
  },
  write: writeMessage,
  mend: (messages, _rules, report) => restoreBytes(messages, report),
  calls: [TOOL_USE],
  history: {
    callId: /^[\w-]{1,64}$/,
    callName: /^[\w-]{1,64}$/,
    results: "next message",
    // "A conversation must alternate between user and assistant roles."
    rolesAlternate: true,
    // Only Claude and Qwen take a history that opens with the model.
    userComesFirst: true,
    userComesLast: true,
    mediaTypes: [...IMAGES_AND_PDF, ...Object.values(DOCUMENT_TYPES)],
    // Claude refuses a document beside a result.
    cannotFollowResult: ({ parts }) => parts.some(isDocument),
    // "The toolConfig field must be defined when using toolUse and toolResult content blocks."
    needsTools: true,
  },
});

function readBlock(block: JsonObject, { envelope, signsReasoning }: MessageRules): Part | undefined {
  const { toolUse: call, toolResult: result, reasoningContent: reasoning } = block;
  if (isObject(reasoning)) {
    const isSigned = reasoning.redactedContent || objectAt(reasoning.reasoningText).signature;
    return reasoningPart(block, "reasoningContent", signsReasoning && !isSigned);
  }
  // Bedrock runs a server tool itself, and gives its result a type.
  const hosted = { type: "other", source: block } as const;
  if (isObject(result)) {
    return result.type
      ? { ...hosted, kind: "toolResult", closes: asString(result.toolUseId) }
      : readResult(block, envelope.flagsErrors);
  }
  if (!isObject(call)) return readContentBlock(block);
  return call.type === "server_tool_use"
    ? { ...hosted, kind: "toolUse", opens: asString(call.toolUseId) }
    : readCall(block, TOOL_USE);
}

function readResult(source: JsonObject, flagsErrors = false): ResultPart | undefined {
  const { toolUseId, content, status = flagsErrors ? "success" : undefined } = objectAt(source.toolResult);
  const parts = readBlocks(content ?? [], readContentBlock);
  if (!parts) return undefined;
  // A reply puts a line before each document, which needs a text beside it.
  const isCaption = (part: ContentPart, at: number): boolean =>
    part.type === "text" && /^\[.* attached\]$/.test(part.text) && parts[at + 1]?.type === "media";
  const said = parts.filter((part, at) => !isCaption(part, at));
  const read = status === "success" ? { isError: false, content: said } : readFailure(said);
  // "Provide a json object for the field and try again."
  const hasBareJson = objectsIn(content).some(({ json }) => json !== undefined && !isObject(json));
  const isRefused = hasBareJson || (status === "error" && isRefusedResult(parts, true));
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
      return typeof body === "string" ? { type: "text", text: body, source: block } : undefined;
    case "json":
      return made(JSON.stringify(body));
    case "citationsContent":
      return { type: "text", text: textOfBlocks(content), extras: ["citations"], source: block };
    case "searchResult":
      return made([title, source, textOfBlocks(content)].map((line) => asText(line)).join("\n"));
    case "guardContent":
      return isObject(text) ? made(asText(text.text)) : otherPart(block, kind);
    case "image":
    case "audio":
    case "video":
    case "document": {
      const { bytes, text, content } = objectAt(source);
      if (text || content) return made(`${asText(name)}\n${asString(text) ?? textOfBlocks(content)}`);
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
  if (parts.some(isDocument) && !parts.some(({ type }) => type === "text")) {
    const text = "[document attached]";
    context.report(index, "invented", `The message now says ${quote(text)}, since a document needs a text beside it.`);
    content.push({ text });
  }
  return [{ ...source, role, content }];
}

function writeBlock(part: Part, { reply }: WriteContext): unknown {
  const { source } = part;
  if (part.type === "call") return writeCall(part, TOOL_USE);
  if (part.type === "result") {
    if (!source) return objectsIn(objectAt(reply([part])[0]).content)[0];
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
