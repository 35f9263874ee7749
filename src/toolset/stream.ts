import { requireOption, ToolwireError } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import type { NamedCall, Piece } from "../messages/joiner.js";
import type { Api } from "../profile/profile.js";
import { argumentsOnly, NAME_ONLY, Preview } from "../tool/preview.js";
import type { AllowedTool } from "../tool/recheck.js";
import { throughPair, toolBehindSlip } from "./decode.js";
import type { Offer } from "./offer.js";

/** What a stream shows as it goes. `text` is the new piece, and a call's `arguments` are all of them so far. */
export type StreamEvent<Server = string | undefined> =
  | { type: "text" | "reasoning"; text: string }
  | {
      type: "call";
      /** Counts the stream's calls from 0. */
      index: number;
      id?: string;
      wireName: string;
      server?: Server;
      /** Missing for a tool that is unknown or not allowed. */
      name?: string;
      /** In the server's terms, but not validated. The object may be updated in place. */
      arguments: JsonObject;
      /** The model has finished writing the call. Only `step` decides whether it runs. */
      done: boolean;
    };

/** A response that is arriving. Loop over it once for its events, or not at all. */
export interface ResponseStream<Response = unknown, Server = string | undefined>
  extends AsyncIterable<StreamEvent<Server>> {
  /**
   * Reads what is left, and gives the API's own response, for `step`. If the stream broke off, or the loop over it was
   * left, no call of that response runs. It rejects with an error of the source.
   */
  response(): Promise<Response>;
}

/** The response that events of this type add up to, in the SDK's own types where they are known. */
export type JoinedOf<Types extends Api, Event> = unknown extends Event
  ? Types["response"]
  : OrResponse<(Types & { given: Event })["joined"], Types["response"]>;

type OrResponse<Joined, Response> = [Joined] extends [never] ? Response : Joined extends Response ? Joined : Response;

type Source = Partial<AsyncIterable<unknown> & Iterable<unknown>> & { abort?: unknown };

/** Joins `events` into a response. Previews are made only for a reader, and at its pace. */
export function openStream(offer: Offer, events: unknown): ResponseStream {
  const { name, envelope } = offer.provider;
  requireOption(envelope.join, `${name} has no stream to join. Pass each of its messages to step.`);
  const source = events as Source | undefined;
  // An SDK's event emitter loses what comes before this.
  const iterator = typeof source === "object" && (source?.[Symbol.asyncIterator]?.() ?? source?.[Symbol.iterator]?.());
  requireOption(iterator, "stream takes the events of a streamed response, as an iterable. Await the request first.");

  let pieces: Piece[] = [];
  let unread = 0;
  const joiner = envelope.join((piece) => pieces.push(piece));
  const eventOf = previewer(offer);
  let [hasEvents, hasKnownEvents, isOver, isLeft] = [false, false, false, false];
  let pulling: Promise<void> | undefined;
  let response: Promise<unknown> | undefined;
  let stopWaiting = (): void => {};

  /** The reader and `response` share each pull, and one that failed stays. */
  const pull = (): Promise<void> => (pulling ??= takeEvent());

  async function takeEvent(): Promise<void> {
    const { done, value } = await (iterator as AsyncIterator<unknown>).next();
    if (isLeft) return;
    if (!done) {
      hasEvents = true;
      if (isObject(value) && joiner.add(value)) hasKnownEvents = true;
    } else if (hasEvents && !hasKnownEvents) {
      throw new ToolwireError("invalid-response", `Expected the events of ${name}, parsed as its SDK yields them.`);
    } else isOver = true;
    pulling = undefined;
  }

  async function next(): Promise<IteratorResult<StreamEvent, undefined>> {
    while (!isLeft) {
      const piece = pieces[unread];
      if (piece) {
        unread++;
        const event = eventOf(piece);
        if (event) return { done: false, value: event };
      } else if (isOver) break;
      else {
        [pieces, unread] = [[], 0];
        await pull();
      }
    }
    return { done: true, value: undefined };
  }

  async function leave(): Promise<IteratorResult<StreamEvent, undefined>> {
    const isOpen = !isOver && !isLeft;
    isLeft = true;
    stopWaiting();
    if (isOpen) {
      // Ollama's iterator keeps its connection until it is aborted.
      if (typeof source?.abort === "function") source.abort();
      const released = Promise.resolve((iterator as AsyncIterator<unknown>).return?.()).catch(() => {});
      // A generator returns only after the event that it is waiting for, which may never come.
      if (!pulling) await released;
    }
    return { done: true, value: undefined };
  }

  async function readRest(): Promise<void> {
    while (!isOver && !isLeft) await pull();
  }

  return {
    [Symbol.asyncIterator]: () => ({ next, return: leave }),
    response() {
      response ??= new Promise<void>((resolve, reject) => {
        stopWaiting = resolve;
        readRest().then(resolve, reject);
      }).then(() => joiner.response(isLeft || !joiner.hasEnded()));
      return response;
    },
  };
}

/** Gives the event for each piece, in order. */
function previewer(offer: Offer): (piece: Piece) => StreamEvent | undefined {
  const calls = new Map<NamedCall, ShownCall>();
  return (piece) => {
    if (!("call" in piece)) return piece;
    const shown = calls.get(piece.call) ?? new ShownCall(offer, piece.call, calls.size);
    calls.set(piece.call, shown);
    return piece.type === "arguments" ? shown.write(piece.text) : shown.close(piece.arguments);
  };
}

/** The events of one call. One to `tool_call` has none until it has named its tool, and is that tool's from then on. */
class ShownCall {
  readonly #offer: Offer;
  readonly #call: NamedCall;
  readonly #index: number;
  #text = "";
  /** The name that the API has for the call, and the pair if that is its name. */
  #outer?: { name: string; pair: AllowedTool | undefined };
  #shown!: { wireName: string; tool: AllowedTool | undefined; preview: Preview };

  constructor(offer: Offer, call: NamedCall, index: number) {
    this.#offer = offer;
    this.#call = call;
    this.#index = index;
  }

  write(text: string): StreamEvent | undefined {
    this.#followName();
    this.#text += text;
    const { tool, preview } = this.#shown;
    preview.write(text);
    if (tool && tool === this.#outer?.pair) {
      if (typeof preview.arguments.name !== "string") return undefined;
      this.#show(preview.arguments.name, true);
    }
    return this.#event(false);
  }

  close(sent: unknown): StreamEvent | undefined {
    this.#followName();
    const pair = this.#outer?.pair;
    const inner = pair && throughPair(pair, sent, undefined);
    if (inner?.ok) this.#show(inner.call.name, true);
    const { preview } = this.#shown;
    const isDone = inner?.ok === false ? !preview.isUnfinished : preview.close(inner ? inner.call.arguments : sent);
    return isDone ? this.#event(true) : undefined;
  }

  /** A name may come late. */
  #followName(): void {
    const { name } = this.#call;
    if (this.#outer?.name === name) return;
    this.#show(name, false);
    const { tool } = this.#shown;
    this.#outer = { name, pair: tool?.original === this.#offer.own.call ? tool : undefined };
  }

  /** Starts the preview over, for the tool of this name. */
  #show(name: string, isInner: boolean): void {
    const offer = this.#offer;
    const found = offer.get(name) ?? toolBehindSlip(offer, name);
    const isPair = found !== undefined && found.original === offer.own.call;
    const tool = isPair && isInner ? undefined : found;
    const codec = isPair ? NAME_ONLY : tool && isInner ? argumentsOnly(tool.shown) : undefined;
    const preview = new Preview(tool?.shown, offer.catalog.limits, codec);
    preview.write(this.#text);
    this.#shown = { wireName: tool?.shown.wireName ?? name, tool, preview };
  }

  #event(done: boolean): StreamEvent {
    const { wireName, tool, preview } = this.#shown;
    const event: StreamEvent = { type: "call", index: this.#index, wireName, arguments: preview.arguments, done };
    if (this.#call.id !== undefined) event.id = this.#call.id;
    if (tool?.original.server !== undefined) event.server = tool.original.server;
    if (tool) event.name = tool.original.name;
    return event;
  }
}
