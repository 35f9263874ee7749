// What the next request needs that no entry can give it.

import { callsIn, isReasoning, type Message } from "../messages/message.js";
import type { Move } from "./context.js";

/** No user's message is made up at the end: the caller's own comes next, and would change the entry. */
export function adviseOnMove(messages: readonly Message[], { to, report }: Move): void {
  const { rules, provider } = to;
  const turn = messages.findLast(({ role }) => role === "assistant");
  if (!turn) return;
  const say = (advice: string): void => report(turn.index, "next-request", advice);
  if (provider.thinksFirst && callsIn([turn]).length > 0) {
    say(
      `The history ends in a tool loop, whose turn has no thinking block of this model's. Switch \`thinking\` off until the user's next message.`,
    );
  }
  if (rules.userComesLast && turn === messages.at(-1)) {
    say(`Add a user's message: ${provider.name} may refuse a history that ends on the model.`);
  }
  if (rules.needsTools && to.listed().length === 0 && callsIn(messages).length > 0) {
    say(`Offer a tool: ${provider.name} refuses a history with calls in a request that has none.`);
  }
}

/** A repair keeps reasoning, which its API may have bound to entries that are now different. */
export function adviseOnRepair(messages: readonly Message[], { to, report }: Move): void {
  const changed = messages.findIndex(({ source, index }, at) => !source || index !== at);
  const bound = changed >= 0 && messages.slice(changed + 1).find(({ parts }) => parts.some(isReasoning));
  const advice = 'Newer models refuse thinking that follows a repair. Set `prefix_mismatch_behavior` to "drop_block".';
  if (bound && to.provider.bindsReasoning && to.provider.thinksFirst) report(bound.index, "next-request", advice);
}
