import { once } from "node:events";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  LATEST_PROTOCOL_VERSION,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  SUBSCRIPTION_ID_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/client";
import { isBlank, isObject, type JsonObject } from "../../src/base/json.js";
import type { Message } from "../../src/mcp/guard/message.js";
import type { Streams } from "../command/terminal.js";
import { respell } from "../input/json-text.js";
import { bytesOf, MAX_HOST_BYTES, MAX_RESULT_BYTES, TOO_LARGE } from "../relay/fit.js";
import { LAST_ANSWER_MILLISECONDS, MAX_REQUEST_BYTES, messagesOn, sendTo } from "../relay/line.js";
import { LIST_CHANGED } from "../relay/pace.js";
import { readStreamLines, within } from "../stdio/streams.js";
import { IDENTITY } from "../tools/connection.js";
import type { GatewayLog } from "./log.js";
import {
  invalidParams,
  metaOf,
  methodNotFound,
  noAnswer,
  Peer,
  type PeerHandlers,
  type Request,
  RpcError,
} from "./peer.js";
import { type Client, MODERN, toLegacyResult, toModernResult, withoutEnvelope } from "./revisions.js";

const LEGACY_ONLY = /^(?:initialize|ping|logging\/setLevel|resources\/(?:un)?subscribe|tasks\/(?:list|result))$/;
const MODERN_ONLY = /^(?:server\/discover|subscriptions\/listen)$/;

/** What a modern host has asked to be told of. */
type Filter = JsonObject & { resourceSubscriptions?: string[] };

/** The host, in whichever revision of MCP it speaks. Nothing goes to it that would make it hang up. */
export class Host {
  client: Client = { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo: IDENTITY };
  isModern = false;
  /** It has been told the capabilities and instructions, which it reads only once. */
  isGreeted = false;
  /** From `logging/setLevel`. */
  level: unknown;
  /** Resolves when the handshake is over. Nothing may be asked or told before. */
  readonly ready: Promise<void>;
  readonly streams: Streams;
  readonly log: GatewayLog;
  readonly #peer: Peer;
  readonly #subscriptions = new Map<Request["id"], Filter>();
  readonly #answering = new Set<Promise<unknown>>();
  #handlers: PeerHandlers | undefined;
  #isReady = false;
  #onReady = (): void => {};

  constructor(streams: Streams, log: GatewayLog) {
    this.streams = streams;
    this.log = log;
    this.ready = new Promise((resolve) => {
      this.#onReady = () => {
        this.#isReady = true;
        resolve();
      };
    });
    this.#peer = new Peer((message) => this.#write(message), {
      onRequest: (request) => {
        const answer = this.#answer(request).finally(() => this.#answering.delete(answer));
        if (request.method !== "subscriptions/listen") this.#answering.add(answer);
        return answer;
      },
      onNotification: (method, params) =>
        method === "notifications/initialized" ? this.#onReady() : this.#handlers?.onNotification(method, params),
    });
  }

  /** Reads the host's messages until it hangs up. */
  async serve(handlers: PeerHandlers): Promise<void> {
    const back = sendTo(this.streams.stdout);
    this.#handlers = handlers;
    for await (const line of readStreamLines(this.streams.stdin, () => MAX_REQUEST_BYTES)) {
      const messages = messagesOn(line, () => {}, back);
      for (const pending of messages) this.#peer.take(pending);
      if (messages.length === 0 && !isBlank(line.toString()))
        this.log.say("the host sent a line that is not JSON-RPC.");
    }
    // Stopping a server under a request could leave a write half done.
    await within(LAST_ANSWER_MILLISECONDS, Promise.allSettled(this.#answering));
  }

  /** Only an older host takes requests. */
  async ask(request: Request): Promise<JsonObject> {
    if (!this.#isReady) await this.ready;
    return this.#peer.request(request);
  }

  /** Gives whether the host was told. A modern one hears of a change only on a subscription that asks for it. */
  notify(method: string, given?: JsonObject): boolean {
    const params = given && withoutEnvelope(given);
    const [, list] = LIST_CHANGED.exec(method) ?? [];
    if (!this.isModern || !(list || method === "notifications/resources/updated")) {
      if (this.#isReady) this.#peer.notify(method, params);
      else void this.ready.then(() => this.#peer.notify(method, params));
      return true;
    }
    const listeners = [...this.#subscriptions].filter(([, filter]) =>
      list ? filter[`${list}ListChanged`] : filter.resourceSubscriptions?.includes(String(params?.uri)),
    );
    for (const [id] of listeners) this.#notifyOn(id, method, params);
    return listeners.length > 0;
  }

  /** Acknowledges `subscriptions/listen`, and serves it until it is cancelled. */
  async listen({ id, signal }: Request, filter: Filter): Promise<void> {
    if (!signal || signal.aborted) return;
    this.#subscriptions.set(id, filter);
    this.#notifyOn(id, "notifications/subscriptions/acknowledged", { notifications: filter });
    await once(signal, "abort");
    this.#subscriptions.delete(id);
  }

  #notifyOn(id: Request["id"], method: string, params: JsonObject = {}): void {
    this.#peer.notify(method, { ...params, _meta: { ...metaOf(params), [SUBSCRIPTION_ID_META_KEY]: id } });
  }

  async #answer(request: Request): Promise<JsonObject> {
    const { method } = request;
    this.#meet(request);
    const { isModern } = this;
    if ((isModern ? LEGACY_ONLY : MODERN_ONLY).test(method)) throw methodNotFound(method);
    // Some hosts never say that the handshake is over.
    if (method !== "initialize" && method !== "ping") this.#onReady();
    const result = await (this.#handlers as PeerHandlers).onRequest(request).catch((error: unknown) => {
      throw error instanceof RpcError && bytesOf(error.body) > MAX_RESULT_BYTES
        ? noAnswer(`The error: ${TOO_LARGE}`)
        : error;
    });
    if (bytesOf(result) > MAX_RESULT_BYTES) throw noAnswer(`The answer to ${method} is not passed on: ${TOO_LARGE}`);
    return isModern ? toModernResult(method, result) : toLegacyResult(result);
  }

  /** A modern host says who it is in each request. One that has only probed may still fall back to `initialize`. */
  #meet({ method, params }: Request): void {
    const meta = metaOf(params);
    const { [PROTOCOL_VERSION_META_KEY]: requested, [CLIENT_CAPABILITIES_META_KEY]: capabilities } = meta;
    if (method === "initialize" && requested === undefined) {
      const protocolVersion = SUPPORTED_PROTOCOL_VERSIONS.find((version) => version === params.protocolVersion);
      this.isModern = this.#isReady = false;
      this.client = {
        protocolVersion: protocolVersion ?? LATEST_PROTOCOL_VERSION,
        capabilities: isObject(params.capabilities) ? params.capabilities : {},
        clientInfo: params.clientInfo ?? IDENTITY,
      };
    } else if (this.isModern || requested !== undefined || method === "server/discover") {
      if (typeof requested !== "string" || !isObject(capabilities))
        throw invalidParams(`_meta needs ${PROTOCOL_VERSION_META_KEY} and ${CLIENT_CAPABILITIES_META_KEY}.`);
      const [code, data] = [ProtocolErrorCode.UnsupportedProtocolVersion, { supported: [MODERN], requested }];
      if (requested !== MODERN) throw new RpcError({ code, message: "Unsupported protocol version", data });
      this.isModern = true;
      this.client = { ...this.client, capabilities, clientInfo: meta[CLIENT_INFO_META_KEY] ?? IDENTITY };
    }
  }

  #write(message: Message): void {
    const line = respell(message);
    const cause = `${message.method} is not passed on: ${TOO_LARGE}`;
    if (Buffer.byteLength(line) <= MAX_HOST_BYTES) sendTo(this.streams.stdout)(line);
    else if (message.id === undefined) this.log.say(cause);
    else throw noAnswer(cause);
  }
}
