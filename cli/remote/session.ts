import { setTimeout as delay } from "node:timers/promises";
import { asString, isObject, valueAt } from "../../src/base/json.js";
import { parseOrUndefined } from "../../src/base/json-text.js";
import type { Message } from "../../src/mcp/guard/message.js";
import { partsOf } from "../input/json-text.js";
import { MALFORMED_ANSWER } from "../relay/line.js";
import { answerIn } from "../relay/salvage.js";
import type { Authorizer } from "./authorizer.js";
import { HttpError, isEventStream, readBody, readEvents } from "./http.js";

/** A message, with the text that keeps every digit of its numbers. */
export interface Line {
  message: Message;
  text: string;
}

interface Waiting {
  id: string;
  isOver: boolean;
  resolve(answer: Line): void;
  reject(error: unknown): void;
}

const CUT_OFF = "the connection ended before the answer came, though the server may have done what was asked.";
/** The causes with which `fetch` fails after the request has left. */
const BROKEN_OFF = /^(?:ECONNRESET|UND_ERR_(?:SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT|RES_CONTENT_LENGTH_MISMATCH))$/;
const ENDPOINT_MILLISECONDS = 10_000;
const MAX_RETRY_MILLISECONDS = 30_000;

/**
 * One session over Streamable HTTP, or after `openSse` over the older SSE transport. The SDK's transports would round
 * large numbers, and say neither which request a fault belongs to nor when no answer can come any more.
 */
export class Session {
  /** The server no longer has it, as when the SSE transport's stream has ended. */
  isLost = false;
  #id: string | undefined;
  #version: string | undefined;
  #endpoint: URL | undefined;
  readonly #url: URL;
  readonly #http: Authorizer;
  readonly #onMessage: (text: string) => Promise<void>;
  readonly #waiting = new Map<string, Waiting>();
  readonly #streams = new AbortController();

  /** `onMessage` takes the server's own requests and notifications. */
  constructor(url: string, http: Authorizer, onMessage: (text: string) => Promise<void>) {
    this.#url = new URL(url);
    this.#http = http;
    this.#onMessage = onMessage;
  }

  /** Whether the server keeps something of it, which it could forget. */
  get hasState(): boolean {
    return Boolean(this.#id ?? this.#endpoint);
  }

  /** Opens the SSE transport's one stream, whose first event says where to post. */
  async openSse(): Promise<void> {
    const timer = setTimeout(() => this.stop(), ENDPOINT_MILLISECONDS);
    try {
      const events = readEvents(await this.#get(this.#streams.signal));
      let first = await events.next();
      while (first.value && first.value.event !== "endpoint") first = await events.next();
      if (!first.value) throw new Error("its event stream names no endpoint.");
      this.#endpoint = new URL(first.value.data, this.#url);
      if (this.#endpoint.origin !== this.#url.origin)
        throw new Error("its event stream names another origin to post to.");
      const read = async (): Promise<void> => {
        for await (const { event = "message", data } of events) if (event === "message") await this.#receive(data);
      };
      const lose = (): void => {
        this.isLost = true;
        for (const waiting of this.#waiting.values()) waiting.reject(new Error(CUT_OFF));
      };
      read().then(lose, lose);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Gives the answer, or rejects as soon as none can come. */
  async request(line: Line, signal: AbortSignal, headers?: Record<string, string>): Promise<Line> {
    const waiting = { id: String(line.message.id), isOver: false } as Waiting;
    const answered = new Promise<Line>((resolve, reject) => Object.assign(waiting, { resolve, reject }));
    this.#waiting.set(waiting.id, waiting);
    signal.addEventListener("abort", () => waiting.reject(signal.reason));
    this.#post(line, signal, headers)
      .then((response) => this.#readAnswer(response, waiting, signal))
      .catch((error) => waiting.reject(BROKEN_OFF.test(error?.cause?.code) ? new Error(CUT_OFF) : error));
    try {
      const answer = await answered;
      if (line.message.method === "initialize")
        this.#version = asString(valueAt(answer.message, ["result", "protocolVersion"]));
      return answer;
    } finally {
      waiting.isOver = true;
      this.#waiting.delete(waiting.id);
    }
  }

  /** Sends a notification or a response. */
  async notify(line: Line, signal: AbortSignal): Promise<void> {
    await (await this.#post(line, signal)).body?.cancel();
    // This stream is for what the server says of its own accord. One that has none refuses it.
    if (line.message.method === "notifications/initialized" && !this.#endpoint)
      this.#follow(undefined, this.#streams.signal).catch(() => {});
  }

  /** Ends the streams that belong to no request. */
  stop(): void {
    this.#streams.abort();
  }

  /** Also tells the server. */
  async close(signal: AbortSignal): Promise<void> {
    this.stop();
    if (this.#id) await this.#http.fetch(this.#url, { method: "DELETE", headers: this.#headers(), signal });
  }

  #headers(): Record<string, string> {
    return {
      ...(this.#id && { "mcp-session-id": this.#id }),
      ...(this.#version && { "mcp-protocol-version": this.#version }),
    };
  }

  async #post({ message, text }: Line, signal: AbortSignal, own?: Record<string, string>): Promise<Response> {
    const types = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const headers = { ...this.#headers(), ...own, ...types };
    const url = this.#endpoint ?? this.#url;
    const response = await this.#http.fetch(url, { method: "POST", headers, body: text, signal });
    if (message.method === "initialize") this.#id = response.headers.get("mcp-session-id") ?? undefined;
    return response;
  }

  async #get(signal: AbortSignal, lastEventId?: string): Promise<Response> {
    const headers = {
      ...this.#headers(),
      accept: "text/event-stream",
      ...(lastEventId && { "last-event-id": lastEventId }),
    };
    const response = await this.#http.fetch(this.#url, { method: "GET", headers, signal });
    if (isEventStream(response)) return response;
    await response.body?.cancel();
    throw new HttpError(405, "it has no event stream.");
  }

  async #readAnswer(response: Response, waiting: Waiting, signal: AbortSignal): Promise<void> {
    // The SSE transport answers on its one stream.
    if (this.#endpoint) return response.body?.cancel();
    if (isEventStream(response)) {
      await this.#follow(response, signal, waiting);
      throw new Error(CUT_OFF);
    }
    const body = await readBody(response);
    await this.#receive(body, waiting);
    if (body.trim()) throw new Error(MALFORMED_ANSWER);
    throw new Error(`HTTP ${response.status} came with no answer, though the server may have done what was asked.`);
  }

  /** Reads a stream, and opens it again where it broke off. A request's can be resumed only from an event with an id. */
  async #follow(first: Response | undefined, signal: AbortSignal, waiting?: Waiting): Promise<void> {
    let lastEventId: string | undefined;
    let [pause, failures] = [1_000, 0];
    const setPause = (milliseconds: number): void => {
      pause = Math.max(milliseconds, 50);
    };
    for (let response = first; ; response = undefined) {
      try {
        response ??= await this.#get(signal, lastEventId);
        for await (const { id, event = "message", data } of readEvents(response, setPause)) {
          [lastEventId, failures] = [id ?? lastEventId, -1];
          if (event === "message") await this.#receive(data, waiting);
        }
      } catch (error) {
        if (error instanceof RangeError) throw error;
        if (error instanceof HttpError && [400, 404, 405].includes(error.status)) return;
      }
      failures++;
      if (waiting && (waiting.isOver || lastEventId === undefined || failures > 2)) return;
      await delay(Math.min(pause * 2 ** (waiting ? 0 : failures), MAX_RETRY_MILLISECONDS), undefined, { signal });
    }
  }

  /** `own` is the request that this text came in reply to. */
  async #receive(json: string, own?: Waiting): Promise<void> {
    const value = parseOrUndefined(json);
    if (Array.isArray(value)) {
      for (const part of partsOf(json).values()) if (part.startsWith("{")) await this.#receive(part, own);
    } else if (isObject(value)) {
      // Outside strings a line break is spacing, and inside them it is escaped.
      const text = json.replace(/[\r\n]+/g, " ").trim();
      if (typeof value.method === "string") return this.#onMessage(text);
      const id = String(value.id);
      const waiting = own && (own.id === id || (value.id ?? null) === null) ? own : this.#waiting.get(id);
      if ("result" in value || isObject(value.error)) waiting?.resolve({ message: value as unknown as Message, text });
      else if (waiting?.id === id) waiting.reject(new Error(MALFORMED_ANSWER));
    } else {
      // Such as an answer with NaN in it. On a request's own stream, a broken object that asks nothing is its answer.
      const isOwn = json.startsWith("{") && !json.includes('"method"');
      (isOwn && own ? own : this.#waiting.get(answerIn(json)?.id ?? ""))?.reject(new Error(MALFORMED_ANSWER));
    }
  }
}
