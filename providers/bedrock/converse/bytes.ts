// JSON has no bytes, so a stored history holds base64, or what `JSON.stringify` makes of a `Uint8Array` or a `Buffer`.

import { isObject, type JsonObject } from "../../../src/base/json.js";
import type { Message, OnHistoryNote } from "../../../src/messages/message.js";
import { base64Of } from "../../../src/results/content.js";
import { objectAt } from "../../envelope.js";

/** Where a block holds bytes. */
const PATHS = [
  ...["image", "document", "video", "audio"].map((kind) => [kind, "source", "bytes"]),
  ["guardContent", "image", "source", "bytes"],
  ["reasoningContent", "redactedContent"],
];

/** Bytes in any of their stored forms. */
export function toBase64(stored: unknown): string {
  return typeof stored === "string" ? stored : base64Of(bytesIn(stored as object));
}

function bytesIn(stored: object): Uint8Array {
  return ArrayBuffer.isView(stored)
    ? (stored as Uint8Array)
    : Uint8Array.from(Object.values(objectAt(stored).data ?? stored));
}

/** The SDK throws on what `JSON.stringify` made of bytes. Base64 stays, since it is what the API itself takes. */
export function restoreBytes(messages: readonly Message[], report: OnHistoryNote): void {
  for (const message of messages) {
    for (const part of message.parts) {
      const block = part.source && withBytes(part.source);
      if (block === part.source) continue;
      report(message.index, "changed", "Bytes that went through JSON are a Uint8Array again.");
      part.source = block;
      message.isChanged = true;
    }
  }
}

/** The very block, unless it has bytes to restore. */
function withBytes(block: JsonObject): JsonObject {
  const result = objectAt(block.toolResult);
  if (!Array.isArray(result.content)) return PATHS.reduce(withBytesAt, block);
  const given: JsonObject[] = result.content;
  const content = given.map(withBytes);
  return content.every((inner, at) => inner === given[at]) ? block : { toolResult: { ...result, content } };
}

function withBytesAt(holder: JsonObject, [key = "", ...rest]: string[]): JsonObject {
  const value = holder[key];
  if (!isObject(value) || ArrayBuffer.isView(value)) return holder;
  const restored = rest.length > 0 ? withBytesAt(value, rest) : bytesIn(value);
  return restored === value ? holder : { ...holder, [key]: restored };
}
