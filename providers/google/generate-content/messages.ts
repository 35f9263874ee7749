import { asString, isEmpty, isObject, type JsonObject } from "../../../src/base/json.js";
import { endingOf } from "../../../src/messages/ending.js";
import type { CallShape, MessageFormat, OpenedResponse, WriteContext } from "../../../src/messages/format.js";
import type { ContentPart, Entry, Message, Part, ResultPart } from "../../../src/messages/message.js";
import { asText } from "../../../src/results/json-text.js";
import {
  mediaPart,
  originOf,
  otherPart,
  partAt,
  placeMedia,
  readBlocks,
  readCall,
  refuseIfEmpty,
  SIGNED,
  writeCall,
} from "../../blocks.js";
import { objectAt, objectsIn, without } from "../../envelope.js";
import { SIGNATURE_STAND_IN } from "../dialects.js";
import { finishReasonOf, inCamelCase } from "./spelling.js";
import { joinCalls } from "./stream.js";

const FUNCTION_CALL: CallShape = {
  within: "functionCall",
  idKey: "id",
  hasIdWithin: true,
  argumentsKey: "args",
  mayBeBare: true,
};

const ROLES = new Map<unknown, Entry["role"]>([
  ["user", "user"],
  ["function", "user"],
  ["tool", "user"],
  ["model", "assistant"],
  ["system", "system"],
]);

/** The contents of Gemini's `generateContent`. */
export const GEMINI_MESSAGES: MessageFormat = {
  entry: "a Gemini content",
  response: "a Gemini response, with candidates",
  open,
  respond: ([content], responseId) => ({ responseId, candidates: [{ content, finishReason: "STOP" }] }),
  read(content) {
    const role = ROLES.get(content.role ?? "user");
    // A model's turn that was blocked or cut off comes with no parts.
    const isBare = content.role === "model" && Object.keys(content).length === 1;
    const parts = readBlocks(isBare ? [] : [content.parts].flat(), (part) => readPart(inCamelCase(part)));
    // Empty text passes beside other parts, or where it carries a signature.
    return (
      role &&
      parts && {
        role,
        parts: parts.some(({ extras }) => extras?.length) ? parts : refuseIfEmpty(parts),
        ...originOf(content, "role", "parts"),
      }
    );
  },
  regroup: joinChunks,
  write({ role, parts, source, index }, context) {
    const written = parts.map((part) => writePart(part, context));
    // Only a step's first call is checked. Older turns are not, but they are signed too, so that they never change.
    const first = source ? -1 : parts.findIndex(({ type }) => type === "call");
    if (first >= 0) {
      written[first] = { ...written[first], thoughtSignature: SIGNATURE_STAND_IN };
      context.report(index, "invented", SIGNED);
    }
    return [{ ...source, role: role === "assistant" ? "model" : "user", parts: written }];
  },
  calls: [FUNCTION_CALL, { within: "function_call", idKey: "id", hasIdWithin: true, argumentsKey: "args" }],
  history: {
    callId: /./s,
    callName: /^[\w.:-]{1,128}$/,
    results: "in order",
    callsMayStandApart: true,
    // "Please use a valid role: user, model."
    takesSystem: () => false,
    // "function call turn comes immediately after a user turn or after a function response turn"
    userComesFirst: true,
    // "Requests ending with a model turn are not supported."
    userComesLast: true,
    mediaTypes: ["image/png", "image/jpeg", "image/webp", "image/heic", "application/pdf", "audio/*", "video/*"],
  },
};

function open(given: JsonObject): OpenedResponse | undefined {
  const response = inCamelCase(given);
  // A blocked prompt has no candidates, only feedback. A message of the Live API may have `usageMetadata` too.
  const hasAny = (...keys: string[]): boolean => keys.some((key) => key in response);
  if (!hasAny("candidates", "promptFeedback", "usageMetadata") || hasAny("toolCall", "serverContent")) return undefined;
  if (response.error && !response.candidates) return undefined;
  const [candidate = {}] = objectsIn(response.candidates).map(inCamelCase);
  const content = objectAt(candidate.content);
  const all = joinCalls(objectsIn(content.parts).map(inCamelCase));
  // A stream may put the turn's signature on a last part with no text.
  const hasData = (part: JsonObject): boolean =>
    !!part.text || !isEmpty(without(part, "text", "thought", "thoughtSignature"));
  const parts = all.some(hasData) ? all.filter((part) => hasData(part) || part.thoughtSignature) : [];
  const opened = { id: response.responseId, entries: [{ ...content, role: "model", parts }] };
  const blockReason = asString(inCamelCase(objectAt(response.promptFeedback)).blockReason);
  if (blockReason) return { ...opened, reason: blockReason, ending: "blocked" };
  const reason = finishReasonOf(candidate.finishReason);
  return { ...opened, ...endingOf(reason ?? "STOP", "cut-off"), lacksReason: !reason };
}

function readPart(part: JsonObject): Part | undefined {
  const { functionCall: call, functionResponse: response } = part;
  if (isObject(response)) return readResult(part, response);
  if (!isObject(call)) return readContentPart(part);
  const read = { ...readCall(part, FUNCTION_CALL), needsNoId: true };
  if (call.willContinue !== true && (call.args || !call.partialArgs)) return read;
  const source = { ...part, functionCall: without(call, "partialArgs", "willContinue") };
  return { ...read, source, isRefused: true, unfinished: "partial arguments" };
}

function readResult(part: JsonObject, { id, name, response, parts }: JsonObject): ResultPart | undefined {
  const media = readBlocks(parts ?? [], (inner) => readContentPart(inCamelCase(inner)));
  const { output, error, ...others } = objectAt(response);
  const isError = Boolean(error) && output === undefined;
  const isWrapped = isObject(response) && Object.keys(others).length === 0 && !(error && output !== undefined);
  const text = asText(isWrapped ? (isError ? error : output) : response);
  return (
    media && {
      type: "result",
      id: asString(id),
      name: asString(name),
      isError,
      content: placeMedia(text, media),
      isRefused: !isObject(response),
      ...originOf(part, "functionResponse"),
    }
  );
}

function readContentPart(part: JsonObject): ContentPart | undefined {
  const { text, inlineData, fileData, executableCode, codeExecutionResult } = part;
  if (part.thought) return otherPart(part, "thought");
  if (typeof text === "string") {
    return { type: "text", text, ...originOf(part, "text") };
  }
  if (isObject(inlineData)) {
    const { mimeType, data, displayName } = inCamelCase(inlineData);
    return mediaPart(originOf(part, "inlineData"), mimeType, data, displayName);
  }
  if (isObject(fileData)) {
    const { mimeType, fileUri } = inCamelCase(fileData);
    const kind = asString(mimeType)?.startsWith("image/") ? "image" : "file";
    if (kind === "file" && mimeType !== "application/pdf" && isPublic(fileUri)) {
      return { type: "text", text: `[file at ${fileUri}]`, madeFrom: "fileData", source: part };
    }
    return partAt(originOf(part, "fileData"), kind, isPublic(fileUri) ? fileUri : undefined);
  }
  const [kind] = Object.keys(part);
  const code = asString(objectAt(executableCode).code) ?? asString(objectAt(codeExecutionResult).output);
  if (code) return { type: "text", text: `\n\`\`\`\n${code}\n\`\`\`\n`, madeFrom: kind, source: part };
  // "required oneof field 'data' must have one initialized field"
  return kind === undefined ? { type: "text", text: "", isRefused: true } : otherPart(part, kind);
}

/** What was uploaded to the Files API has a URL too, which only its owner's key opens. */
function isPublic(uri: unknown): boolean {
  return /^https?:\/\/(?!generativelanguage\.googleapis\.com\/)/i.test(asString(uri) ?? "");
}

/** The SDK's chat stores each chunk of a stream as a content of its own, which may end inside a word. */
function joinChunks(messages: Message[]): Message[] {
  let open: Part | undefined;
  return messages.filter(({ role, parts }) => {
    const [first] = parts;
    const continues = role === "assistant" && first?.type === "text" && first.text !== "";
    if (continues && open?.type === "text" && !open.madeFrom && !first.madeFrom && !first.extras?.length) {
      open.text += first.text;
      if (parts.length === 1) return false;
      first.text = "";
    }
    open = role === "assistant" ? parts.at(-1) : undefined;
    return true;
  });
}

function writePart(part: Part, { reply }: WriteContext): object | undefined {
  const { source } = part;
  if (part.type === "call") return writeCall(part, FUNCTION_CALL);
  if (part.type === "result") {
    if (!source) return objectsIn(objectAt(reply([part])[0]).parts)[0];
    const { id, name } = part.call ?? part;
    return { ...source, functionResponse: { ...objectAt(source.functionResponse), ...(id && { id }), name } };
  }
  if (source) return source;
  if (part.type === "media") return { inlineData: { mimeType: part.mimeType, data: part.data } };
  return part.type === "text" ? { text: part.text } : undefined;
}
