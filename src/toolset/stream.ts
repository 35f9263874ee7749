import { requireOption, ToolwireError } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import type { NamedCall, Piece } from "../messages/joiner.js";
import type { Api } from "../profile/profile.js";
import type { ConvertedTool } from "../tool/convert.js";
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
  const calls = new Map<NamedCall, ReturnType<typeof previewCall>>();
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
        if ("call" in piece && !calls.has(piece.call))
          calls.set(piece.call, previewCall(offer, piece.call, calls.size));
        const event = "call" in piece ? calls.get(piece.call)?.(piece) : piece;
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

type CallPiece = Extract<Piece, { call: NamedCall }>;
type Shown = { name: string; tool: ConvertedTool | undefined; pair: AllowedTool | undefined; preview: Preview };

/** Turns each piece of one call into an event. A call to `tool_call` has none until it names a tool, and is then that tool's. */
function previewCall(offer: Offer, call: NamedCall, index: number): (piece: CallPiece) => StreamEvent | undefined {
  let text = "";
  let outer = start(call.name, false);
  let shown = outer;

  /** Starts the preview over, for the tool of this name. */
  function start(name: string, isInner: boolean): Shown {
    const found = offer.get(name) ?? toolBehindSlip(offer, name);
    const pair = found?.original === offer.own.call ? found : undefined;
    const tool = pair && isInner ? undefined : found?.shown;
    const codec = pair ? NAME_ONLY : tool && isInner ? argumentsOnly(tool) : undefined;
    const preview = new Preview(tool, offer.catalog.limits, codec);
    preview.write(text);
    return { name, tool, pair, preview };
  }

  function write(piece: string): boolean {
    text += piece;
    shown.preview.write(piece);
    if (shown !== outer || !outer.pair) return true;
    const { name } = outer.preview.arguments;
    if (typeof name === "string") shown = start(name, true);
    return shown !== outer;
  }

  function close(sent: unknown): boolean {
    const inner = outer.pair && throughPair(outer.pair, sent, undefined);
    if (inner?.ok) shown = start(inner.call.name, true);
    return inner?.ok === false ? !shown.preview.isUnfinished : shown.preview.close(inner ? inner.call.arguments : sent);
  }

  return (piece) => {
    // A name may come late.
    if (outer.name !== call.name) shown = outer = start(call.name, false);
    const done = piece.type === "closed";
    if (!(done ? close(piece.arguments) : write(piece.text))) return undefined;
    const { name, tool, preview } = shown;
    const event: StreamEvent = {
      type: "call",
      index,
      wireName: tool?.wireName ?? name,
      arguments: preview.arguments,
      done,
    };
    if (call.id !== undefined) event.id = call.id;
    if (tool?.server !== undefined) event.server = tool.server;
    if (tool) event.name = tool.name;
    return event;
  };
}
