// What the next request needs that no entry can give it.

import type { Provider } from "../profile/profile.js";
import { mediaFilter } from "../results/media-limits.js";
import type { Move } from "./context.js";
import { callsIn } from "./exchange.js";
import { type Message, partsOf } from "./message.js";
import type { HistoryNote, OnHistoryNote } from "./notes.js";

/** No user's message is made up at the end: the caller's own comes next, and would change the entry. */
export function adviseOnMove(messages: readonly Message[], { to, report }: Move): void {
  const { format, provider } = to;
  const turn = messages.findLast(({ role }) => role === "assistant");
  if (!turn) return;
  const say = (advice: string): void => report(turn.index, "next-request", advice);
  if (provider.thinksFirst && callsIn([turn]).length > 0) {
    say(
      `The history ends in a tool loop, whose turn has no thinking block of this model's. Switch ${format.thinkingField} off until the user's next message.`,
    );
  }
  if (format.userComesLast && turn === messages.at(-1)) {
    say(`Add a user's message: ${provider.name} may refuse a history that ends on the model.`);
  }
  if (format.needsTools && to.offered().length === 0 && callsIn(messages).length > 0) {
    say(`Offer a tool: ${provider.name} refuses a history with calls in a request that has none.`);
  }
}

/** Media count from the oldest on, since making room for a new one would change an entry that was already sent. */
export function mediaBudget(provider: Provider, report: OnHistoryNote): Move["admit"] {
  const limits = provider.mediaLimits ?? provider.envelope.mediaLimits;
  const withinLimits = mediaFilter(limits);
  let wasFull = false;
  return (piece, index) => {
    const admitted = withinLimits(piece);
    if (!wasFull && admitted !== piece && mediaFilter(limits)(piece) === piece) {
      wasFull = true;
      const advice = `Remove old images and files, and move again: ${provider.name} has no room for those from here on.`;
      report(index, "next-request", advice);
    }
    return admitted;
  };
}

/** A repair keeps reasoning, which its API may have bound to entries that are now different. */
export function adviseOnRepair(
  messages: readonly Message[],
  notes: readonly HistoryNote[],
  { to, report }: Move,
): void {
  const { boundReasoning } = to.format;
  const firstChange = notes.reduce((first, { index }) => Math.min(first, index), Infinity);
  const isBound = ({ index, parts }: Message): boolean =>
    index > firstChange && partsOf(parts, "other").some(({ kind }) => boundReasoning?.kinds.includes(kind));
  const bound = messages.find(isBound);
  if (bound && boundReasoning) report(bound.index, "next-request", boundReasoning.advice);
}
