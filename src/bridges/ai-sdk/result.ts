import { copyJson, isObject, type JsonObject } from "../../base/json.js";
import type { McpResult } from "../../base/mcp.js";
import { type Content, mediaOf, PDF_NAME, textOf } from "../../results/content.js";
import type { ToolCall } from "../../toolset/call.js";
import { namesFoundBy, resultOf } from "../../toolset/reply.js";
import type { Bridge, Shown } from "../bridge.js";
import { type ModelOutput, toSearchOutput } from "./search.js";

/** The SDK shows the model an error's `toString()`, which should hold no class name. */
class ToolFailure extends Error {
  override toString(): string {
    return this.message;
  }
}

/** In a result's `_meta`: what the model's view of it needs of its call. That view may be made from a stored message. */
const CALL = "toolwire/call";

/** A throw is how a tool reports an error to the SDK. */
export function resultOrThrow({ outcome, cap, content, isError }: Shown): McpResult {
  if (isError) throw new ToolFailure(textOf(content), { cause: outcome });
  const result = resultOf(outcome);
  const { notice, search } = outcome.call as Partial<ToolCall>;
  const meta = metaOf(result);
  // One that the server wrote itself is replaced.
  if (!notice && !search && cap === undefined && !(CALL in meta)) return result;
  const fields: object = isObject(result) ? result : { toolResult: result };
  return { ...fields, _meta: { ...meta, [CALL]: copyJson({ notice, search, cap }) } };
}

/** What the model is shown of a result from `resultOrThrow`, in the SDK's shape. */
export function toModelOutput(result: McpResult, wireName: string, bridge: Bridge): ModelOutput {
  const { cap, ...fields } = (metaOf(result)[CALL] ?? {}) as Partial<Shown>;
  const call = { ...fields, ok: true, wireName } as ToolCall;
  const isSearch = wireName === bridge.offer().own.search?.wireName;
  const loading = isSearch && toSearchOutput(bridge.offer(), namesFoundBy({ call, result }));
  if (loading) return loading;
  const { content } = bridge.show({ call, result }, cap);
  return mediaOf(content).length > 0
    ? { type: "content", value: content.map(toPart) }
    : { type: "text", value: textOf(content) };
}

function metaOf(result: unknown): JsonObject {
  return isObject(result) && isObject(result._meta) ? result._meta : {};
}

function toPart(piece: Content): Extract<ModelOutput, { type: "content" }>["value"][number] {
  if (typeof piece === "string") return { type: "text", text: piece };
  const { mimeType: mediaType, data } = piece;
  const name = mediaType === "application/pdf" && { filename: PDF_NAME };
  return { type: "file", mediaType, data: { type: "data", data }, ...name };
}
