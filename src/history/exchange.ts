// A history as its rules see it: the model's turns, each with what follows it, and each call with its result.

import { type CallPart, callsIn, type Message, partsOf, type ResultPart } from "../messages/message.js";
import type { Move } from "./context.js";

/** One turn of the model, which may be several entries, and all that comes before its next. The first may have no turn. */
export interface Exchange {
  model: Message[];
  after: Message[];
}

/** Cuts a history before each turn of the model, and ties each result to its call. */
export function toExchanges(messages: readonly Message[], { to, isRepair }: Move): Exchange[] {
  let current: Exchange = { model: [], after: [] };
  const exchanges = [current];
  for (const message of messages) {
    if (message.role === "assistant" && current.after.length > 0) {
      current = { model: [], after: [] };
      exchanges.push(current);
    }
    (message.role === "assistant" ? current.model : current.after).push(message);
  }
  pairResults(exchanges, isRepair, isRepair && to.rules.results === "anywhere");
  return exchanges;
}

/**
 * Ties each result to the first open call of its own exchange that it can answer, so ids may repeat or be missing.
 * Only with `mayBeLate` can it answer an earlier turn: in a move, that would change entries that were already sent.
 */
function pairResults(exchanges: readonly Exchange[], isRepair: boolean, mayBeLate: boolean): void {
  const waiting = new Map<string | undefined, CallPart>();
  for (const { model, after } of exchanges) {
    const open = new Set(callsIn(model));
    // A history that was trimmed has been paired before.
    for (const call of open) call.result = undefined;
    for (const result of after.flatMap(({ parts }) => partsOf(parts, "result"))) {
      const call = firstAnswered(open, result) ?? waiting.get(result.id);
      if (!call) continue;
      open.delete(call);
      waiting.delete(result.id);
      if (result.isPartial) waiting.set(result.id, call);
      result.call = call;
      // Another API has one result for a call, so a move adds those of a running call to its first.
      if (!call.result) call.result = result;
      else if (!isRepair) Object.assign(call.result, { isError: result.isError }).content.push(...result.content);
    }
    if (mayBeLate) for (const call of open) waiting.set(call.id, call);
  }
}

function firstAnswered(open: Iterable<CallPart>, { id, name }: ResultPart): CallPart | undefined {
  let sameId: CallPart | undefined;
  let sameName: CallPart | undefined;
  for (const call of open) {
    const namesAgree = name === undefined || name === call.name;
    if (id === call.id && namesAgree) return call;
    if (id && id === call.id) sameId ??= call;
    if (!(id && call.id) && namesAgree) sameName ??= call;
  }
  return sameId ?? sameName;
}
