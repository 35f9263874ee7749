// What the next request needs that no entry can give it.

import { callsIn, has, type Message } from "../messages/message.js";
import type { Move } from "./context.js";

/** No user's message is made up at the end: the caller's own comes next, and would change the entry. */
export function adviseOnMove(messages: readonly Message[], move: Move): void {
  const { to, report } = move;
  const { rules, provider } = to;
  const turn = messages.findLast(({ role }) => role === "assistant");
  if (!turn) return;
  const say = (advice: string): void => report(turn.index, "next-request", advice);
  adviseOnThinking(messages, move);
  if (rules.userComesLast && turn === messages.at(-1)) {
    say(`Add a user's message: ${provider.name} may refuse a history that ends on the model.`);
  }
  if (rules.needsTools && to.listed().length === 0 && callsIn(messages).length > 0) {
    say(`Offer a tool: ${provider.name} refuses a history with calls in a request that has none.`);
  }
}

/** For a history whose last turn has none of this model's thinking. */
export function adviseOnThinking(messages: readonly Message[], { to, report }: Move): void {
  const turn = messages.findLast(({ role }) => role === "assistant");
  if (!to.provider.thinksFirst || !turn || !has(turn, "call")) return;
  const advice =
    "The history ends in a tool loop with no thinking block. Switch `thinking` off until the user's next message.";
  report(turn.index, "next-request", advice);
}
