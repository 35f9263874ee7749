// A history as its rules see it: the model's turns, each with what follows it, and each call with its result.

import { type CallPart, callsIn, type Message, partsOf } from "../messages/message.js";
import type { Move } from "./context.js";

/** One turn of the model, which may be several entries, and all that comes before its next. The first may have no turn. */
export interface Exchange {
  model: Message[];
  after: Message[];
}

/** Cuts a history before each turn of the model, and ties each result to its call. */
export function toExchanges(messages: readonly Message[], move: Move): Exchange[] {
  let current: Exchange = { model: [], after: [] };
  const exchanges = [current];
  for (const message of messages) {
    if (message.role === "assistant" && current.after.length > 0) {
      current = { model: [], after: [] };
      exchanges.push(current);
    }
    (message.role === "assistant" ? current.model : current.after).push(message);
  }
  pairResults(exchanges, move);
  return exchanges;
}

/** Whether a result may stand anywhere after its call. In a move, a late one would change entries that were already sent. */
export function resultsMayBeLate({ to, isRepair }: Move): boolean {
  return isRepair && to.rules.results === "anywhere" && !to.provider.callsComeLast;
}

/** Ties each result to the first open call of its own exchange that it can answer, so ids may repeat or be missing. */
function pairResults(exchanges: readonly Exchange[], move: Move): void {
  const waiting = new Map<string | undefined, CallPart>();
  for (const { model, after } of exchanges) {
    const open = new Set(callsIn(model));
    const byId = new Map<string, Set<CallPart>>();
    for (const call of open) {
      // A history that was trimmed has been paired before.
      call.result = undefined;
      byId.set(call.id ?? "", (byId.get(call.id ?? "") ?? new Set<CallPart>()).add(call));
    }
    for (const result of after.flatMap(({ parts }) => partsOf(parts, "result"))) {
      const { id = "", name } = result;
      const call =
        firstOf(byId.get(id), name) ??
        (id ? (firstOf(byId.get(id)) ?? firstOf(byId.get(""), name)) : firstOf(open, name)) ??
        waiting.get(id);
      if (!call) continue;
      open.delete(call);
      byId.get(call.id ?? "")?.delete(call);
      waiting.delete(id);
      if (result.isPartial) waiting.set(id, call);
      result.call = call;
      // Another API has one result for a call, so a move adds those of a running call to its first.
      if (!call.result) call.result = result;
      else if (!move.isRepair) Object.assign(call.result, { isError: result.isError }).content.push(...result.content);
    }
    if (resultsMayBeLate(move)) for (const call of open) waiting.set(call.id, call);
  }
}

/** The first of some calls, or the first to the tool of this name. */
function firstOf(calls: Iterable<CallPart> = [], name?: string): CallPart | undefined {
  for (const call of calls) if (name === undefined || name === call.name) return call;
  return undefined;
}
