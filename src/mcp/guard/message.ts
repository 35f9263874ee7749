import { isObject, type JsonObject } from "../../base/json.js";
import { textResult } from "../../results/content.js";

/** A JSON-RPC request, notification or response. */
export interface Message {
  jsonrpc: "2.0";
  id?: string | number | undefined;
  method?: string;
  params?: JsonObject | undefined;
  result?: unknown;
  error?: { code: number; message: string };
}

/** A well-formed `tools/call`. */
export interface CallRequest extends Message {
  id: string | number;
  params: JsonObject & { name: string };
}

const INVALID_PARAMS = -32602;
/** JSON-RPC's code for a fault of the server's own. */
export const INTERNAL_ERROR = -32603;

const PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion";
const ENVELOPE = [PROTOCOL_VERSION, "io.modelcontextprotocol/clientInfo", "io.modelcontextprotocol/clientCapabilities"];

/** Some serializers write the fields that a message lacks as null. */
export function isResponse({ method }: Message): boolean {
  return typeof method !== "string";
}

/** A malformed one is the server's to refuse. */
export function isCallRequest(message: Message): message is CallRequest {
  return message.method === "tools/call" && message.id !== undefined && typeof message.params?.name === "string";
}

/** Since revision 2026-07-28 there is no handshake, and each request says in `_meta` who asks. */
export function envelopeOf({ params }: CallRequest): JsonObject | undefined {
  const meta = params._meta;
  if (!isObject(meta) || meta[PROTOCOL_VERSION] === undefined) return undefined;
  return Object.fromEntries(Object.entries(meta).filter(([key]) => ENVELOPE.includes(key)));
}

/** A JSON-RPC error response. */
export function errorReply(id: string | number, code: number, message: string): Message {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

/** The answer to a refused call: an `isError` result, which the model gets to see. */
export function refusalOf(call: CallRequest, text: string): Message {
  // A client that asked for a task would take a tool's result for a malformed one, and lose the text.
  if (call.params.task) return errorReply(call.id, INVALID_PARAMS, text);
  const result = { ...textResult(text, true), ...(envelopeOf(call) && { resultType: "complete" }) };
  return { jsonrpc: "2.0", id: call.id, result };
}
