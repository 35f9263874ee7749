import type { Writable } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../src/base/json.js";
import { parseOrUndefined } from "../../src/base/json-text.js";
import type { Message } from "../../src/mcp/guard/message.js";
import { partsOf, respell } from "../input/json-text.js";

/** The code of an error that stands in for a server's answer. It is outside the range that JSON-RPC and MCP reserve. */
export const NO_ANSWER = -31000;

/** The code of such an error where a remote server needs a sign-in. */
export const SIGN_IN_NEEDED = -31401;

/** Whether an error is toolwire's own, and not the server's. */
export function isOwnError({ code }: { code: number }): boolean {
  return code === NO_ANSWER || code === SIGN_IN_NEEDED;
}

/** A model that hears only of a failure would repeat a write. */
export const MALFORMED_ANSWER = "its answer is not valid MCP, though it may have done what was asked.";

/** The sentence for a request that got no answer, with the same warning if it was a tool call. */
export function unanswered(method: string | undefined, cause: string): string {
  return method === "tools/call" ? `${cause}, though it may have done what was asked.` : `${cause}.`;
}

/** The longest line that is read from a host. A call that is merely too large gets a refusal. */
export const MAX_REQUEST_BYTES = 256 * 2 ** 20;

/** How long a server may still take when the host's input has ended, to start and to answer. */
export const LAST_ANSWER_MILLISECONDS = 5_000;

/** Writes one line. */
export type Send = (line: Buffer | string) => void;

/** A message that was read. Exactly one of its methods must be called. */
export interface PendingMessage {
  message: Message;
  text: string;
  pass(message: Message): void;
  answer(reply: Message): void;
  drop(): void;
}

const decoder = new TextDecoder();
const NEWLINE = Buffer.from("\n");

/** Writes each line in one piece. */
export function sendTo(output: Writable): Send {
  return (line) => void output.write(typeof line === "string" ? `${line}\n` : Buffer.concat([line, NEWLINE]));
}

/**
 * The message on a line, or those of a batch, or none if it is not JSON-RPC. Once each is settled, the line goes
 * `onward`, as the bytes that came unless something has changed, and the answers go `back`.
 */
export function messagesOn(line: Buffer, onward: Send, back: Send): PendingMessage[] {
  const json = decoder.decode(line);
  // The decoder drops a byte-order mark, which the receiver would not.
  const unchanged = line[0] === 0xef ? json : line;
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
    if (left.length > 0) onward(passed.every((part, at) => part === texts[at]) ? unchanged : join(left));
    if (answers.length > 0) back(join(answers));
  }

  return members.flatMap((message, index): PendingMessage | [] => {
    if (!isMessage(message)) return [];
    const text = texts[index] as string;
    return {
      message,
      text,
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
