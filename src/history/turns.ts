// Which turns of a history a trim may drop, and in what order.

import { leakedCall } from "../messages/leaked-call.js";
import {
  callsIn,
  has,
  isReasoning,
  type Message,
  type Part,
  partsOf,
  type ResultPart,
  textIn,
} from "../messages/message.js";
import type { Move } from "./context.js";
import { type Exchange, toExchanges } from "./exchange.js";
import { foundBy } from "./search.js";

/** A history as a trim sees it. */
export interface Turns {
  /** The messages whose results and media may be shortened, oldest first. */
  old: Message[];
  /** Each is a turn of the model with the user's messages before it and its results. */
  inOrderOfDropping: Message[][];
  /** They stay though their turn goes. */
  pinned: Set<Message>;
}

/** The newest turn stays, and so does one with a provider's summary, or with the definition of a tool that is still called. */
export function turnsOf(messages: readonly Message[], move: Move): Turns {
  const exchanges = toExchanges(messages, move);
  const turns = group(exchanges);
  const newest = turns.findLastIndex((turn) => turn.some(({ role }) => role === "assistant"));
  const { pinned, request } = pinnedIn(exchanges);
  // A model that binds no thinking may still want its tool loop to open with some.
  const { thinksFirst, bindsReasoning } = move.to.provider;
  const opening =
    thinksFirst &&
    !bindsReasoning &&
    messages.find(({ role, index }) => role === "assistant" && index > (request?.index ?? -1));
  const mustStay = (message: Message): boolean =>
    message.parts.some((part) => part.isCompaction || (message === opening && isReasoning(part)));

  // A turn can go once every turn has gone that calls a tool which it defines.
  const calledUntil = new Map<string, number>();
  const queue = turns.map((): Message[][] => []);
  for (let at = turns.length - 1; at >= 0; at--) {
    const turn = turns[at] as Message[];
    let until = (newest >= 0 && at >= newest) || turn.some(mustStay) ? Infinity : at;
    const parts = turn.flatMap((message) => message.parts).reverse();
    for (const name of parts.flatMap((part) => definedBy(part, move)))
      until = Math.max(until, calledUntil.get(name) ?? at);
    for (const part of parts) {
      for (const name of definedBy(part, move)) calledUntil.delete(name);
      const name = part.type === "call" && move.to.unwrap(part).name;
      if (name) calledUntil.set(name, Math.max(until, calledUntil.get(name) ?? at));
    }
    queue[until]?.push(turn);
  }
  const old = turns.slice(0, newest < 0 ? undefined : newest).flat();
  return {
    old: old.filter((message) => !pinned.has(message) || has(message, "result")),
    inOrderOfDropping: queue.flat(),
    pinned,
  };
}

/** Whether a result must not be shortened: it defines tools, is one of several of a running call, or answers a call of unknown kind. */
export function staysWhole(result: ResultPart, move: Move): boolean {
  return definedBy(result, move).length > 0 || !result.call || !!result.call.result?.isPartial;
}

function definedBy(part: Part, { to }: Move): string[] {
  if (part.type !== "result") return (part.type === "other" && part.found) || [];
  return part.found ?? (to.pairName && part.call?.name === to.searchName ? foundBy(part, to) : []);
}

/** A program, or another call of the provider's own, may go on over several turns, which then stay or go together. */
function group(exchanges: readonly Exchange[]): Message[][] {
  const turns: Message[][] = [];
  let asked: Message[] = [];
  let opened = new Set<unknown>();
  for (const { model, after } of exchanges) {
    const parts = model.flatMap(({ parts }) => parts);
    const goesOn = parts.some((part) =>
      opened.has(part.type === "call" ? part.program : part.type === "other" && part.closes),
    );
    if (!goesOn) {
      // Of several messages from the user, only the last goes together with the turn.
      for (const message of asked.splice(0, asked.length - 1)) turns.push([message]);
      turns.push([]);
      opened = new Set();
    }
    for (const { opens } of partsOf(parts, "other")) if (opens) opened.add(opens);
    // On some APIs a result's images come in a user's message.
    const hasCalls = parts.some(({ type }) => type === "call");
    const replies = after.findLastIndex(
      (message) => has(message, "result") || !isUsers(message) || (hasCalls && has(message, "media")),
    );
    for (const message of [...asked, ...model, ...after.slice(0, replies + 1)]) turns.at(-1)?.push(message);
    asked = after.slice(replies + 1);
  }
  return [...turns, ...asked.map((message) => [message])];
}

function isUsers({ role, parts }: Message): boolean {
  return role === "user" && parts.some((part) => (part.type === "other" ? part.isUpload : part.type !== "result"));
}

/**
 * System messages, and the user's first and latest. What `step` adds for the model has the user's role too, so the last
 * message that follows a finished answer is kept as well: that is the `request` which the model is working on.
 */
function pinnedIn(exchanges: readonly Exchange[]): { pinned: Set<Message>; request: Message | undefined } {
  const all = exchanges.flatMap(({ after }) => after);
  const users = all.filter(isUsers);
  const isAnswered = ({ model, after }: Exchange): boolean =>
    after.some(isUsers) && callsIn(model).length === 0 && !leakedCall(textIn(model.flatMap(({ parts }) => parts)));
  const request = exchanges.findLast(isAnswered)?.after.find(isUsers);
  const said = users.findLast((message) => !has(message, "media"));
  const kept = [users[0], request, said, users.at(-1), ...all.filter(({ role }) => role === "system")];
  return { pinned: new Set(kept.filter((message) => message !== undefined)), request };
}
