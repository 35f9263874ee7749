import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../src/base/json.js";
import { parseOrUndefined } from "../../src/base/json-text.js";
import type { Message } from "../../src/mcp/guard/message.js";
import { partsOf, respell } from "../input/json-text.js";

/** Writes one line. */
export type Send = (line: Buffer | string) => void;

/** A message that was read. Exactly one of its methods must be called. */
export interface PendingMessage {
  message: Message;
  pass(message: Message): void;
  answer(reply: Message): void;
  drop(): void;
}

const decoder = new TextDecoder();

/**
 * The message on a line, or those of a batch, or none if it is not JSON-RPC. Once each is settled, the line goes
 * `onward`, as the bytes that came unless something has changed, and the answers go `back`.
 */
export function messagesOn(line: Buffer, onward: Send, back: Send): PendingMessage[] {
  const json = decoder.decode(line);
  const value = parseOrUndefined(json);
  const isBatch = Array.isArray(value);
  const members: unknown[] = isBatch ? value : [value];
  const texts = isBatch ? [...partsOf(json).values()] : [json];
  // A member that is no message is the receiver's to refuse.
  const passed: (string | undefined)[] = [...texts];
  const answers: string[] = [];
  const join = (parts: string[]): string => (isBatch ? `[${parts}]` : parts.join());

  let open = members.filter(isMessage).length;
  function settle(index: number, text: string | undefined): void {
    passed[index] = text;
    if (--open > 0) return;
    const left = passed.filter((part) => part !== undefined);
    if (left.length > 0) onward(passed.every((part, at) => part === texts[at]) ? line : join(left));
    if (answers.length > 0) back(join(answers));
  }

  return members.flatMap((message, index): PendingMessage | [] => {
    if (!isMessage(message)) return [];
    const text = texts[index];
    return {
      message,
      pass: (next) => settle(index, isDeepStrictEqual(next, message) ? text : respell(next, message, text)),
      answer(reply) {
        answers.push(respell(reply, message, text));
        settle(index, undefined);
      },
      drop: () => settle(index, undefined),
    };
  });
}

/** Lax, since strictness is the receiver's choice. It only has to tell a message from a log line in JSON. */
function isMessage(value: unknown): value is Message {
  if (!isObject(value)) return false;
  if ("jsonrpc" in value) return true;
  return "id" in value
    ? "method" in value || "result" in value || "error" in value
    : typeof value.method === "string" && value.method.startsWith("notifications/");
}
