import { callError } from "../../arguments/refusal.js";
import type { ArgumentsResult } from "../../arguments/validate.js";
import { isObject } from "../../base/json.js";
import { messageOf } from "../../base/text.js";
import { listPages } from "../listing.js";
import {
  type CallRequest,
  envelopeOf,
  errorReply,
  INTERNAL_ERROR,
  isCallRequest,
  isResponse,
  type Message,
  refusalOf,
} from "./message.js";
import { OwnRequests } from "./own-requests.js";
import { KnownTools, type ToolSettings } from "./tools.js";

/** What the MCP SDKs pass to a transport's `send`. */
export interface SendOptions {
  relatedRequestId?: string | number | undefined;
}

/** What a guard made of one call: the arguments that the server gets and each change to them, or the refusal. */
export type GuardedCall = { name: string } & ArgumentsResult;

/** How a guard reads its server's tools, and whom it tells of each call. */
export interface GuardSettings extends ToolSettings {
  onCall?: ((call: GuardedCall) => unknown) | undefined;
}

/** Where a guard's messages go. `Extra` came with the client's message that led to each, such as who signed in. */
export interface GuardHandlers<Extra> {
  /** Hands the client's message on to the server. */
  pass(message: Message, extra: Extra): void;
  /** Replies to the client's call in the server's stead. */
  answer(reply: Message, extra: Extra): void;
  /** Sends the server a request of the guard's own. */
  ask(request: Message, extra: Extra): void;
  onError(error: unknown): void;
}

const NO_SCHEMA = "The tool was not run: its server did not list its tools, so the call cannot be read. Try again.";

/** Normalizes the `tools/call` requests of one connection, and asks the server itself for the schemas. */
export class Guard<Extra> {
  readonly #handlers: GuardHandlers<Extra>;
  readonly #settings: GuardSettings;
  readonly #tools: KnownTools;
  readonly #requests = new OwnRequests();
  /** The call that waits for the list, and then all that came after it. */
  readonly #held: [Message, Extra][] = [];
  /** The ids of the client's `tools/list` requests whose answers are yet to be rewritten. */
  readonly #openLists: unknown[] = [];
  #freshUntil = 0;
  #isClosed = false;

  constructor(handlers: GuardHandlers<Extra>, settings: GuardSettings) {
    this.#handlers = handlers;
    this.#settings = settings;
    this.#tools = new KnownTools(settings);
  }

  fromClient(message: Message, extra: Extra): void {
    if (this.#mustWait(message)) this.#held.push([message, extra]);
    else if (!isCallRequest(message)) this.#pass(message, extra);
    else if (Date.now() < this.#freshUntil && this.#tools.lists(message.params.name)) this.#judge(message, extra, true);
    else this.#listFirst(message, extra).catch(this.#handlers.onError);
  }

  /** A message from the server as the client is to get it. The answers to the guard's own requests go no further. */
  fromServer(message: Message): Message | undefined {
    if (message.method === "notifications/tools/list_changed") this.#freshUntil = 0;
    if (!isResponse(message)) return message;
    if (!this.#requests.owns(message.id)) return this.#withWireSchemas(message);
    this.#requests.settle(message);
    return undefined;
  }

  /** Over HTTP a message travels on the stream of its request, and only the client's requests have one. */
  reroute(options: SendOptions | undefined): SendOptions | undefined {
    return this.#requests.owns(options?.relatedRequestId)
      ? { ...options, relatedRequestId: this.#held[0]?.[0].id }
      : options;
  }

  close(): void {
    this.#isClosed = true;
    this.#requests.abandon("the connection closed.");
  }

  /** The server may need a response to finish its list, and a client takes a late answer to a ping for a dead server. */
  #mustWait(message: Message): boolean {
    return this.#held.length > 0 && !isResponse(message) && message.method !== "ping";
  }

  #pass(message: Message, extra: Extra): void {
    if (message.method === "tools/list") {
      // What the client is about to see must be what its calls are judged by, even if the server announced no change.
      this.#freshUntil = 0;
      if (this.#settings.provider) this.#openLists.push(message.id);
    }
    this.#handlers.pass(message, extra);
  }

  #withWireSchemas(response: Message): Message {
    const { provider } = this.#settings;
    const { id, result } = response;
    const at = this.#openLists.indexOf(id);
    if (!provider || at < 0) return response;
    this.#openLists.splice(at, 1);
    if (!isObject(result) || !Array.isArray(result.tools)) return response;
    return { ...response, result: { ...result, tools: this.#tools.toWire(result.tools, provider) } };
  }

  async #listFirst(call: CallRequest, extra: Extra): Promise<void> {
    this.#held.push([call, extra]);
    const _meta = envelopeOf(call);
    // Set first, so that a change which is announced between two pages is not forgotten.
    this.#freshUntil = Infinity;
    // Lets the transport finish with the call before the server is asked anything.
    await undefined;
    const listing = await listPages(async (params) => {
      const deliver = (request: Message): void => this.#handlers.ask(request, extra);
      const page = await this.#requests.ask("tools/list", { ...params, ...(_meta && { _meta }) }, deliver);
      // Since 2026-07-28 only a client that subscribed is told of changes, and a list says how long it holds.
      const lifetime = isObject(page) && typeof page.ttlMs === "number" ? page.ttlMs : _meta ? 0 : Infinity;
      this.#freshUntil = Math.min(this.#freshUntil, Date.now() + lifetime);
      return page;
    });
    const [, ...queue] = this.#held.splice(0);
    if (this.#isClosed) return;

    if (listing.isPartial) this.#freshUntil = 0;
    this.#tools.update(listing);
    this.#judge(call, extra, !listing.isPartial);
    for (const [message, itsExtra] of queue) {
      // Those that waited for a list which failed do not each wait for another.
      if (listing.isPartial && isCallRequest(message)) this.#judge(message, itsExtra, false);
      else this.fromClient(message, itsExtra);
    }
  }

  #judge(call: CallRequest, extra: Extra, isListWhole: boolean): void {
    const { name, arguments: sent } = call.params;
    try {
      const decoded = this.#tools.decode(name, sent);
      // The client may have its wire schema from another connection, and then the server would misread the call.
      const mayBeRewritten = this.#settings.provider !== undefined && !isListWhole;
      if (!decoded && !mayBeRewritten) {
        this.#handlers.pass(call, extra);
        return;
      }
      const result: ArgumentsResult = decoded ?? { ok: false, error: callError("unknown-tool", NO_SCHEMA) };
      this.#tell({ name, ...result }).catch(this.#handlers.onError);
      if (result.ok) this.#handlers.pass({ ...call, params: { ...call.params, arguments: result.arguments } }, extra);
      else this.#handlers.answer(refusalOf(call, result.error.message), extra);
    } catch (error) {
      // A mistake in an override's `check`, for one. The client must not be left waiting.
      this.#handlers.answer(errorReply(call.id, INTERNAL_ERROR, messageOf(error)), extra);
      this.#handlers.onError(error);
    }
  }

  /** Async, so that a logger which throws or rejects does not cost the call. */
  async #tell(call: GuardedCall): Promise<void> {
    await this.#settings.onCall?.(call);
  }
}
