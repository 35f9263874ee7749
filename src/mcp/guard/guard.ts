import { isObject } from "../../base/json.js";
import type { McpTool } from "../../base/mcp.js";
import { type Note, toNote } from "../../base/notes.js";
import { messageOf } from "../../base/text.js";
import { type DecodableTool, decodeArguments } from "../../tool/decode.js";
import { Catalog, type CatalogSettings } from "../../toolset/catalog.js";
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

/** What the MCP SDKs pass to a transport's `send`. */
export interface SendOptions {
  relatedRequestId?: string | number | undefined;
}

/** How a guard reads its server's tools, and where it reports what it cannot guard. */
export interface GuardSettings extends CatalogSettings<DecodableTool> {
  report(note: Note): void;
}

/** Where a guard's messages go. `Extra` came with the client's message that led to each, such as who signed in. */
export interface Ends<Extra> {
  /** Hands the client's message on to the server. */
  pass(message: Message, extra: Extra): void;
  /** Replies to the client's call in the server's stead. */
  answer(reply: Message, extra: Extra): void;
  /** Sends the server a request of the guard's own. */
  ask(request: Message, extra: Extra): void;
  onError(error: unknown): void;
}

/** Normalizes the `tools/call` requests of one connection, and asks the server itself for the schemas. */
export class Guard<Extra> {
  readonly #ends: Ends<Extra>;
  readonly #settings: GuardSettings;
  #catalog: Catalog;
  readonly #requests = new OwnRequests();
  /** What came while a call was waiting for the list. */
  readonly #queue: [Message, Extra][] = [];
  #waiting: CallRequest | undefined;
  #freshUntil = 0;
  #isClosed = false;

  constructor(ends: Ends<Extra>, settings: GuardSettings) {
    this.#ends = ends;
    this.#settings = settings;
    this.#catalog = new Catalog([], settings);
  }

  fromClient(message: Message, extra: Extra): void {
    // A response never waits: the server may need it to finish its list.
    if (this.#waiting && !isResponse(message)) this.#queue.push([message, extra]);
    else this.#admit(message, extra);
  }

  /** Sees each message from the server, and keeps the answers to its own requests. */
  keepsFromClient(message: Message): boolean {
    if (message.method === "notifications/tools/list_changed") this.#freshUntil = 0;
    const isOwn = isResponse(message) && this.#requests.owns(message.id);
    if (isOwn) this.#requests.settle(message);
    return isOwn;
  }

  /** Over HTTP a message travels on the stream of its request, and only the client's requests have one. */
  reroute(options: SendOptions | undefined): SendOptions | undefined {
    return this.#requests.owns(options?.relatedRequestId)
      ? { ...options, relatedRequestId: this.#waiting?.id }
      : options;
  }

  close(): void {
    this.#isClosed = true;
    this.#requests.abandon("the connection closed.");
  }

  #admit(message: Message, extra: Extra): void {
    // What the client is about to see must be what its calls are judged by, even if the server announced no change.
    if (message.method === "tools/list") this.#freshUntil = 0;
    if (!isCallRequest(message)) this.#ends.pass(message, extra);
    else if (Date.now() < this.#freshUntil && this.#catalog.lists(undefined, message.params.name))
      this.#judge(message, extra);
    else this.#listFirst(message, extra).catch(this.#ends.onError);
  }

  async #listFirst(call: CallRequest, extra: Extra): Promise<void> {
    this.#waiting = call;
    const _meta = envelopeOf(call);
    // Set first, so that a change which is announced between two pages is not forgotten.
    this.#freshUntil = Infinity;
    // Lets the transport finish with the call before the server is asked anything.
    await undefined;
    const { tools, isPartial, problem } = await listPages(async (params) => {
      const deliver = (request: Message): void => this.#ends.ask(request, extra);
      const page = await this.#requests.ask("tools/list", { ...params, ...(_meta && { _meta }) }, deliver);
      // Since 2026-07-28 only a client that subscribed is told of changes, and a list says how long it holds.
      const lifetime = isObject(page) && typeof page.ttlMs === "number" ? page.ttlMs : _meta ? 0 : Infinity;
      this.#freshUntil = Math.min(this.#freshUntil, Date.now() + lifetime);
      return page;
    });
    this.#waiting = undefined;
    if (this.#isClosed) return;

    if (isPartial) this.#freshUntil = 0;
    if (problem) this.#settings.report(toNote(undefined, "*", problem));
    this.#catalog = new Catalog(tools as McpTool[], this.#settings, this.#catalog);
    this.#catalog.notesOn(undefined, "").forEach(this.#settings.report);
    if (!isPartial) this.#catalog.unmatchedOverrides.forEach(this.#settings.report);
    this.#judge(call, extra);
    for (const [message, itsExtra] of this.#queue.splice(0)) this.fromClient(message, itsExtra);
  }

  #judge(call: CallRequest, extra: Extra): void {
    try {
      const tool = this.#catalog.find(undefined, call.params.name);
      this.#catalog.notesOn(undefined, call.params.name).forEach(this.#settings.report);
      const result = tool && decodeArguments(tool, call.params.arguments);
      if (!result) this.#ends.pass(call, extra);
      else if (!result.ok) this.#ends.answer(refusalOf(call, result.error.message), extra);
      else this.#ends.pass({ ...call, params: { ...call.params, arguments: result.arguments } }, extra);
    } catch (error) {
      // A mistake in an override's `check`, for one. The client must not be left waiting.
      this.#ends.answer(errorReply(call.id, INTERNAL_ERROR, messageOf(error)), extra);
      this.#ends.onError(error);
    }
  }
}
