// What the next request needs that no entry can give it.

import type { Move } from "./context.js";
import { callsIn } from "./exchange.js";
import { type Message, partsOf } from "./message.js";
import type { HistoryNote } from "./notes.js";

/** No user's message is made up at the end: the caller's own comes next, and would change the entry. */
export function adviseOnMove(messages: readonly Message[], { to, report }: Move): void {
  const { format, provider } = to;
  const turn = messages.findLast(({ role }) => role === "assistant");
  if (!turn) return;
  const say = (advice: string): void => report(turn.index, "next-request", advice);
  if (format.midLoop && callsIn([turn]).length > 0) say(format.midLoop);
  if (format.userComesLast && turn === messages.at(-1)) {
    say(`Add a user's message: ${provider.name} may refuse a history that ends on the model.`);
  }
  if (format.needsTools && to.offered().length === 0 && callsIn(messages).length > 0) {
    say(`Offer a tool: ${provider.name} refuses a history with calls in a request that has none.`);
  }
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
