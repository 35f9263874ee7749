// The steps of a move and of a repair, in order: read, pair, rewrite, mend, put in order, write.

import { requireOption } from "../base/errors.js";
import { dropRefused } from "../messages/legal.js";
import { type Message, textIn } from "../messages/message.js";
import type { HistoryNote } from "../messages/notes.js";
import { readHistory } from "../messages/read.js";
import { adviseOnMove, adviseOnRepair } from "./advice.js";
import { moveCalls } from "./calls.js";
import { moveContent, repairResults } from "./content.js";
import type { Move, Side } from "./context.js";
import { toExchanges } from "./exchange.js";
import { limitMedia } from "./media.js";
import { putInOrder } from "./order.js";
import { hostedFinds, loadTools, moveSearches, repairSearches } from "./search.js";
import { writeHistory } from "./write.js";

/** A history in another API's form, and all that did not move as it was. */
export interface MovedHistory<Entry = unknown> {
  /** The request's `input`, `messages` or `contents`. */
  history: Entry[];
  /** The text of the system messages, where the new API takes it in a field of its own. */
  system?: string;
  /** In the order of the entries that they are about. */
  notes: HistoryNote[];
}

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
  const given = readHistory(history, from.provider);
  return withNotes({ from, to, isRepair }, (move) =>
    isRepair ? repair(given, move, () => moveCalls(given, move)) : rewrite(given, move),
  );
}

/** Repairs a history that stays with its toolset. */
export function repairFor(history: unknown, side: Side): MovedHistory {
  const given = readHistory(history, side.provider);
  return withNotes({ from: side, to: side, isRepair: true }, (move) => repair(given, move));
}

function withNotes(sides: Omit<Move, "report">, work: (move: Move) => Omit<MovedHistory, "notes">): MovedHistory {
  const notes: HistoryNote[] = [];
  const done = work({ ...sides, report: (index, code, message) => notes.push({ index, code, message }) });
  return { ...done, notes: notes.sort((first, second) => first.index - second.index) };
}

/** `edit` is what the caller changes beside what must be mended. */
function repair(given: Message[], move: Move, edit?: () => void): Pick<MovedHistory, "history"> {
  edit?.();
  for (const message of given) repairResults(message, move);
  const exchanges = toExchanges(dropRefused(given, move.to.provider, move.report), move);
  repairSearches(exchanges, move);
  const ordered = putInOrder(loadTools(exchanges, [], move), move);
  adviseOnRepair(ordered, move);
  return { history: writeHistory(ordered, move) };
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
