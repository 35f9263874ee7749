// A result as a host can take it.

import { STDIO_DEFAULT_MAX_BUFFER_SIZE } from "@modelcontextprotocol/client";
import { isObject, type JsonObject } from "../../src/base/json.js";
import { clip } from "../../src/base/text.js";
import { capResult } from "../../src/results/cap.js";
import { leftOut, textResult } from "../../src/results/content.js";
import { beyondBlocks } from "../../src/results/structured.js";
import { respell } from "../input/json-text.js";
import { breachOf } from "./output-schema.js";

/** A longer line ends the connection of a host on either SDK. Its buffer may also hold a chunk of the next line. */
export const MAX_HOST_BYTES = STDIO_DEFAULT_MAX_BUFFER_SIZE - 2 ** 17;
/** What a result may take of that. */
export const MAX_RESULT_BYTES = MAX_HOST_BYTES - 2 ** 14;

/** Why a message is not passed on. */
export const TOO_LARGE = "it is larger than the 10 MB that a host takes in one message.";

/** As JSON. What is nested too deep to be written counts as endless. */
export function bytesOf(value: unknown): number {
  try {
    return value === undefined ? 0 : Buffer.byteLength(respell(value));
  } catch {
    return Infinity;
  }
}

/** Not a task, nor a request for input. */
export function isToolResult({ task, resultType = "complete" }: JsonObject): boolean {
  return task === undefined && resultType === "complete";
}

/** The same result with text after its content. */
export function withText(result: JsonObject, text: string | undefined): JsonObject {
  return text ? { ...result, content: [...blocksOf(result), ...textResult(text).content] } : result;
}

/**
 * A tool's result that the host will neither throw away nor hang up on. `outputSchema` is the one that the host was
 * shown. It is the same object where all is well. Otherwise the model is told what was done, and so is `log`.
 */
export function fitResult(given: JsonObject, outputSchema: unknown, log: (line: string) => void): JsonObject {
  const breach = isObject(outputSchema) && breachOf(given, outputSchema);
  const result = breach ? asUnstructured(given, `does not match its outputSchema: ${clip(breach, 300)}`) : given;
  if (breach) log(`its result is passed on as text, since it does not match its outputSchema.`);
  if (bytesOf(result) <= MAX_RESULT_BYTES) return result;
  log(`its result is cut, since ${TOO_LARGE}`);
  const cut = shrink(result);
  const breaksSchema = outputSchema && cut.structuredContent === undefined && !cut.isError;
  return breaksSchema ? asUnstructured(cut, "was too large to be passed on whole") : cut;
}

/** Only an error may go without the structured content that a schema promises. */
function asUnstructured({ structuredContent, ...result }: JsonObject, why: string): JsonObject {
  const blocks = blocksOf(result);
  const isShown = structuredContent === undefined || beyondBlocks(structuredContent, blocks) === undefined;
  const notice = result.isError
    ? undefined
    : `The tool ran, and did not fail. This is marked as an error only because its result ${why}.`;
  return { ...withText(withText(result, isShown ? undefined : respell(structuredContent)), notice), isError: true };
}

/** Keeps the structured content and the media for as long as they fit whole, and the two ends of the text. */
function shrink(result: JsonObject): JsonObject {
  let room = MAX_RESULT_BYTES - 2 ** 12 - bytesOf(result._meta);
  const takes = (value: unknown): boolean => {
    const bytes = bytesOf(value);
    if (bytes > room - 2 ** 16) return false;
    room -= bytes;
    return true;
  };
  const { structuredContent, ...unstructured } = result;
  const isKept = takes(structuredContent);
  const content = blocksOf(result).map((block) =>
    !isMedia(block) || takes(block)
      ? block
      : { type: "text", text: leftOut(String(block.type), "too large for the host") },
  );
  // A character may take six bytes.
  for (let characters = room * 0.9; characters > room / 16 && room > 0; characters /= 2) {
    const capped = capResult({ ...(isKept ? unstructured : result), content }, characters) as JsonObject;
    const cut = isKept ? { ...capped, structuredContent } : capped;
    if (bytesOf(cut) <= MAX_RESULT_BYTES - 2 ** 10) return cut;
  }
  return { resultType: result.resultType, ...textResult(`The tool ran, but its result is lost: ${TOO_LARGE}`, true) };
}

function blocksOf({ content }: JsonObject): object[] {
  return Array.isArray(content) ? content : [];
}

function isMedia(block: unknown): block is JsonObject {
  return isObject(block) && (isObject(block.resource) ? block.resource.blob : block.data) !== undefined;
}
