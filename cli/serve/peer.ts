import { INTERNAL_ERROR, INVALID_PARAMS, METHOD_NOT_FOUND } from "@modelcontextprotocol/client";
import { onAbort } from "../../src/base/abort.js";
import { isObject, type JsonObject } from "../../src/base/json.js";
import { messageOf } from "../../src/base/text.js";
import { isResponse, type Message } from "../../src/mcp/guard/message.js";
import { keepSpelling } from "../input/json-text.js";
import { NO_ANSWER, type PendingMessage, SIGN_IN_NEEDED, unanswered } from "../relay/line.js";

/** A JSON-RPC error. `body` is passed on whole. */
export class RpcError extends Error {
  readonly body: { code: number; message: string; data?: unknown };

  constructor(body: RpcError["body"]) {
    super(body.message);
    this.body = body;
  }
}

/** JSON-RPC's error for a method that is not served. */
export function methodNotFound(method: string): RpcError {
  return new RpcError({ code: METHOD_NOT_FOUND, message: `Method not found: ${method}` });
}

/** JSON-RPC's error for a request that cannot be used. */
export function invalidParams(message: string, data?: unknown): RpcError {
  return new RpcError({ code: INVALID_PARAMS, message, data });
}

/** The gateway's own error, where no answer can be had. */
export function noAnswer(message: string): RpcError {
  return new RpcError({ code: NO_ANSWER, message });
}

/** Whether a request failed because its server needs a sign-in. */
export function isSignIn(error: unknown): error is RpcError & { body: { code: typeof SIGN_IN_NEEDED } } {
  return error instanceof RpcError && error.body.code === SIGN_IN_NEEDED;
}

/** A request, as it is received and as it is sent on. */
export interface Request {
  id?: Message["id"];
  method: string;
  params: JsonObject;
  /** Aborts when the request is cancelled. */
  signal?: AbortSignal | undefined;
  onProgress?: ((params: JsonObject) => void) | undefined;
  /** In milliseconds. */
  timeout?: number | undefined;
}

/** What the other side brings about. */
export interface PeerHandlers {
  /** A throw is sent as an error. */
  onRequest(request: Request): Promise<JsonObject>;
  onNotification(method: string, params: JsonObject): void;
}

/** The `_meta` of params or a result. */
export function metaOf({ _meta }: JsonObject): JsonObject {
  return isObject(_meta) ? _meta : {};
}

/** One side of a JSON-RPC connection, with MCP's progress and cancellation. The SDK's would round long numbers. */
export class Peer {
  readonly #send: (message: Message) => void;
  readonly #handlers: PeerHandlers;
  readonly #sent = new Map<string, (response: Message) => void>();
  readonly #progress = new Map<unknown, Request["onProgress"]>();
  readonly #received = new Map<unknown, AbortController>();
  #lastId = 0;

  constructor(send: (message: Message) => void, handlers: PeerHandlers) {
    this.#send = send;
    this.#handlers = handlers;
  }

  /** Takes a message that was read. */
  take(pending: PendingMessage): void {
    const { message } = pending;
    const { id, method = "" } = message;
    const params = isObject(message.params) ? message.params : {};
    keepSpelling(message, pending.text);
    if (!isResponse(message) && id !== undefined) return void this.#answer({ id, method, params }, pending);
    pending.drop();
    if (isResponse(message)) this.#sent.get(String(id))?.(message);
    else if (method === "notifications/progress") this.#progress.get(params.progressToken)?.(params);
    else if (method === "notifications/cancelled") this.#received.get(params.requestId)?.abort(params.reason);
    else this.#handlers.onNotification(method, params);
  }

  async request({ method, params, signal, onProgress, timeout }: Request): Promise<JsonObject> {
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const meta = metaOf(params);
    // Two servers may choose the same token.
    const progressToken = this.#progress.has(meta.progressToken) ? `toolwire-${id}` : meta.progressToken;
    const sent = progressToken === meta.progressToken ? params : { ...params, _meta: { ...meta, progressToken } };
    if (progressToken !== undefined) this.#progress.set(progressToken, onProgress);

    const cancel = (reason: string): void => {
      if (method !== "initialize") this.notify("notifications/cancelled", { requestId: id, reason });
      this.#sent.get(String(id))?.({ jsonrpc: "2.0", error: noAnswer(reason).body });
    };
    const stopListening = onAbort(signal, () =>
      cancel(typeof signal?.reason === "string" ? signal.reason : "cancelled"),
    );
    const timer = timeout
      ? setTimeout(cancel, timeout, unanswered(method, `no answer in ${timeout / 1_000} s`))
      : undefined;
    let isTask = false;
    try {
      const { result, error } = await new Promise<Message>((resolve) => {
        this.#sent.set(String(id), resolve);
        this.#send({ jsonrpc: "2.0", id, method, params: sent });
      });
      if (error) throw new RpcError(error);
      isTask = isObject(result) && result.task !== undefined;
      return isObject(result) ? result : {};
    } finally {
      this.#sent.delete(String(id));
      // A task goes on reporting progress after its request is answered.
      if (!isTask) this.#progress.delete(progressToken);
      stopListening();
      clearTimeout(timer);
    }
  }

  notify(method: string, params?: JsonObject): void {
    this.#send({ jsonrpc: "2.0", method, params });
  }

  /** Cancels all that the other side has asked for. */
  close(): void {
    for (const controller of this.#received.values()) controller.abort("the connection has ended.");
  }

  async #answer({ id, method, params }: Request, pending: PendingMessage): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const { progressToken } = metaOf(params);
    const onProgress = (progress: JsonObject): void =>
      void (progressToken === undefined || this.notify("notifications/progress", { ...progress, progressToken }));
    const reply = (body: object): void =>
      signal.aborted ? pending.drop() : pending.answer({ jsonrpc: "2.0", id, ...body });
    this.#received.set(id, controller);
    try {
      reply({ result: await this.#handlers.onRequest({ id, method, params, signal, onProgress }) });
    } catch (error) {
      reply({ error: error instanceof RpcError ? error.body : { code: INTERNAL_ERROR, message: messageOf(error) } });
    } finally {
      this.#received.delete(id);
    }
  }
}
