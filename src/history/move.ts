// The steps of a move, in order: read, pair, rewrite, mend, put in order, write.

import { requireOption } from "../base/errors.js";
import { canonicalJson } from "../base/json.js";
import { callsIn, type Message, textIn } from "../messages/message.js";
import { readHistory } from "../messages/read.js";
import type { ConvertedTool } from "../tool/convert.js";
import { moveCalls } from "./calls.js";
import { moveContent } from "./content.js";
import { type Move, type MovedHistory, type Side, startMove } from "./context.js";
import { toExchanges } from "./exchange.js";
import { limitMedia } from "./media.js";
import { putInOrder } from "./order.js";
import { adviseOnThinking, repair } from "./repair.js";
import { hostedFinds, loadTools, moveSearches } from "./search.js";
import { writeHistory } from "./write.js";

/** Moves a history from one side to the other. */
export function moveBetween(history: unknown, from: Side, to: Side): MovedHistory {
  // Each mode of search has a form of its own, which only a full rewrite can give. A toolset with none has made no search.
  const isRepair = areSameKind(from, to) && (from.search === undefined || from.search === (to.search ?? "append"));
  for (const { rules, provider } of isRepair ? [] : [from, to]) {
    requireOption(!rules.cannotMove, `A history of ${provider.name} cannot be moved, only repaired or trimmed.`);
  }
  const move = startMove(from, to, isRepair);
  const given = readHistory(history, from.provider, move.report);
  return isRepair ? repair(given, move, toolsDiffer(from, to), () => moveCalls(given, move)) : rewrite(given, move);
}

/** Whether both are for one family of models, on one API. */
export function areSameKind({ provider: from }: Side, { provider: to }: Side): boolean {
  return from.name === to.name && from.author === to.author;
}

/** What `allow` leaves out or a search has loaded does not count, since a fork's history may be moved from its parent. */
export function toolsDiffer(from: Side, to: Side): boolean {
  const isRespelled = (old: ConvertedTool): boolean => {
    const { definition = old.definition } = to.counterpartOf(old) ?? {};
    return definition !== old.definition && canonicalJson(definition) !== canonicalJson(old.definition);
  };
  return (
    from.search !== to.search || from.allNames().join() !== to.allNames().join() || from.listed().some(isRespelled)
  );
}

function rewrite(given: Message[], move: Move): MovedHistory {
  const { from, to, report } = move;
  const regrouped = from.provider.envelope.messages.regroup?.(given) ?? given;
  const messages = regrouped.map((message) => moveContent(message, move)).filter(({ parts }) => parts.length > 0);
  limitMedia(messages, move);
  const system = to.rules.hasSystemRole ? [] : messages.filter(({ role }) => role === "system");
  const listed = to.rules.hasSystemRole ? messages : messages.filter(({ role }) => role !== "system");
  for (const { index } of system.filter(({ index }) => index > (listed[0]?.index ?? Infinity))) {
    report(index, "changed", "A system message leaves its place in the conversation, and is in `system`.");
  }

  const exchanges = toExchanges(listed, move);
  moveSearches(exchanges, move);
  moveCalls(listed, move);
  const ordered = putInOrder(loadTools(exchanges, hostedFinds(given, move), move), move);
  adviseOnMove(ordered, move);
  return {
    ...writeHistory(ordered, move),
    ...(system.length > 0 && { system: textIn(system.flatMap(({ parts }) => parts)) }),
  };
}

/** Says what the next request needs. No user's message is made up at the end: the caller's own comes next, and would change the entry. */
function adviseOnMove(messages: readonly Message[], move: Move): void {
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
