import { requireOption, ToolwireError } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import type { NamedCall, Piece } from "../messages/joiner.js";
import type { Api } from "../profile/profile.js";
import type { ConvertedTool } from "../tool/convert.js";
import { Preview } from "../tool/preview.js";
import { toolBehindSlip } from "./decode.js";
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
  const pull = (): Promise<void> => (pulling ??= takeEvent().then(() => (pulling = undefined)));

  async function takeEvent(): Promise<void> {
    const { done, value } = await (iterator as AsyncIterator<unknown>).next();
    if (isLeft) return;
    if (!done) {
      hasEvents = true;
      if (isObject(value) && joiner.add(value)) hasKnownEvents = true;
    } else if (hasEvents && !hasKnownEvents) {
      throw new ToolwireError("invalid-response", `Expected the events of ${name}, parsed as its SDK yields them.`);
    } else isOver = true;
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

/** What is shown of one call. */
interface Shown {
  index: number;
  wireName: string;
  tool: ConvertedTool | undefined;
  preview: Preview;
  text: string;
}

/** Gives the event for each piece, in order. */
function previewer(offer: Offer): (piece: Piece) => StreamEvent | undefined {
  const calls = new Map<NamedCall, Shown>();

  /** A name may come late, and then the preview starts over. */
  function shownOf(call: NamedCall): Shown {
    const earlier = calls.get(call);
    if (earlier?.wireName === call.name) return earlier;
    const tool = (offer.get(call.name) ?? toolBehindSlip(offer, call.name))?.shown;
    const { index = calls.size, text = "" } = earlier ?? {};
    const shown = { index, wireName: call.name, tool, preview: new Preview(tool, offer.catalog.limits), text };
    shown.preview.write(text);
    calls.set(call, shown);
    return shown;
  }

  return (piece) => {
    if (!("call" in piece)) return piece;
    const { id } = piece.call;
    const shown = shownOf(piece.call);
    const { index, wireName, tool, preview } = shown;
    if (piece.type === "arguments") {
      shown.text += piece.text;
      preview.write(piece.text);
    } else if (!preview.close(piece.arguments)) return undefined;
    const event: StreamEvent = {
      type: "call",
      index,
      wireName,
      arguments: preview.arguments,
      done: piece.type === "closed",
    };
    if (id !== undefined) event.id = id;
    if (tool?.server !== undefined) event.server = tool.server;
    if (tool) event.name = tool.name;
    return event;
  };
}
