// The steps of a move, in order: read, pair, rewrite, mend, put in order, write.

import { requireOption } from "../base/errors.js";
import { fingerprint } from "../base/json.js";
import { type Message, textIn } from "../messages/message.js";
import { readHistory } from "../messages/read.js";
import { adviseOnMove } from "./advice.js";
import { moveCalls } from "./calls.js";
import { moveContent } from "./content.js";
import { finish, type Move, type MovedHistory, type Side, startMove } from "./context.js";
import { toExchanges } from "./exchange.js";
import { limitMedia } from "./media.js";
import { putInOrder } from "./order.js";
import { repair } from "./repair.js";
import { hostedFinds, loadTools, moveSearches } from "./search.js";
import { writeHistory } from "./write.js";

/** Moves a history from one side to the other. */
export function moveBetween(history: unknown, from: Side, to: Side): MovedHistory {
  const isSameKind = (["name", "author"] as const).every((key) => from.provider[key] === to.provider[key]);
  const isRepair = isSameKind && from.search === to.search;
  for (const { rules, provider } of [from, to]) {
    requireOption(
      isRepair || !rules.cannotMove,
      `A history of ${provider.name} cannot be moved, only repaired or trimmed.`,
    );
  }
  const move = startMove(from, to, isRepair);
  const given = readHistory(history, from.provider, move.report);
  if (!isRepair) return finish(rewrite(given, move), move);
  return finish(
    repair(given, move, { toolsChanged: definitionsDiffer(from, to), edit: () => moveCalls(given, move) }),
    move,
  );
}

/** Only the tools that both list are compared, since a fork's history is its parent's too. */
function definitionsDiffer(from: Side, to: Side): boolean {
  return from.listed().some((old) => {
    const { definition = old.definition } = to.counterpartOf(old) ?? {};
    return definition !== old.definition && fingerprint(definition) !== fingerprint(old.definition);
  });
}

function rewrite(given: Message[], move: Move): Omit<MovedHistory, "notes"> {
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
    history: writeHistory(ordered, move),
    ...(system.length > 0 && { system: textIn(system.flatMap(({ parts }) => parts)) }),
  };
}
