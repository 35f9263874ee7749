import type { Tool } from "ai";
import type { McpResult } from "../../base/mcp.js";
import type { Api, Envelope } from "../../profile/profile.js";
import { type Content, keepMedia, mediaOf, textOf } from "../../results/content.js";
import { readResult } from "../../results/read.js";
import { resultOf } from "../../toolset/answer.js";
import type { Outcome } from "../../toolset/call.js";

type ModelOutput = Awaited<ReturnType<NonNullable<Tool["toModelOutput"]>>>;

/** The SDK shows the model an error's `toString()`, which should hold no class name. */
class ToolFailure extends Error {
  override toString(): string {
    return this.message;
  }
}

/** A throw is how a tool reports an error to the SDK. Errors hold text only, so media is named and left out. */
export function resultOrThrow(outcome: Outcome): McpResult {
  const result = resultOf(outcome);
  const { content, isError } = readResult(result);
  if (isError) throw new ToolFailure(textOf(keepMedia(content, [])), { cause: outcome });
  return result;
}

/** A result in the SDK's shape, with only the media that the provider takes. */
export function toModelOutput(result: McpResult, envelope: Envelope<Api>): ModelOutput {
  // The SDK passes on anything: a type that the provider refuses, or on Chat Completions, an image as base64 text.
  const kept = keepMedia(readResult(result).content, envelope.mediaTypes);
  return mediaOf(kept).length > 0
    ? { type: "content", value: kept.map(toPart) }
    : { type: "text", value: textOf(kept) };
}

function toPart(piece: Content): Extract<ModelOutput, { type: "content" }>["value"][number] {
  if (typeof piece === "string") return { type: "text", text: piece };
  const { mimeType: mediaType, data } = piece;
  const name = mediaType === "application/pdf" && { filename: "result.pdf" };
  return { type: "file", mediaType, data: { type: "data", data }, ...name };
}
