// The steps of a move, in order: read, pair, rewrite, mend, put in order, write.

import { adviseOnMove, adviseOnRepair, mediaBudget } from "./advice.js";
import { moveCall } from "./calls.js";
import { moveContent, repairContent } from "./content.js";
import type { Move, Side } from "./context.js";
import { pairResults, toExchanges } from "./exchange.js";
import type { HistoryFormat } from "./format.js";
import { makeCallsLegal } from "./legal.js";
import { type Message, partsOf, textIn } from "./message.js";
import type { HistoryNote, OnHistoryNote } from "./notes.js";
import { putInOrder } from "./order.js";
import { readHistory } from "./read.js";
import { hostedFinds, loadTools, moveSearches } from "./search.js";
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

/** Moves a history from one side to the other, or repairs it if both have one toolset, or forks of one. `known` are all the formats. */
export function moveBetween(history: unknown, from: Side, to: Side, known: readonly HistoryFormat[]): MovedHistory {
  const notes: HistoryNote[] = [];
  const report: OnHistoryNote = (index, code, message) => notes.push({ index, code, message });
  const move: Move = { from, to, isRepair: from.shared === to.shared, report, admit: mediaBudget(to.provider, report) };
  const given = readHistory(history, from, known);
  const messages = (move.isRepair ? repairEach(given, move) : moveEach(given, move)).filter(
    ({ parts }) => parts.length > 0,
  );
  const isListed = ({ role }: Message): boolean => role !== "system" || move.isRepair || !!to.format.hasSystemRole;
  const listed = messages.filter(isListed);
  const system = messages.filter((message) => !isListed(message));
  for (const { index } of system.filter(({ index }) => index > (listed[0]?.index ?? Infinity))) {
    move.report(index, "changed", "A system message leaves its place in the conversation, and is in `system`.");
  }

  const paired = toExchanges(listed);
  pairResults(paired, move.isRepair && to.format.results === "anywhere");
  moveSearches(paired, move);
  if (!move.isRepair) {
    for (const { index, parts } of listed) for (const call of partsOf(parts, "call")) moveCall(call, index, move);
  }
  const exchanges = loadTools(paired, hostedFinds(given, move), move);
  makeCallsLegal(
    exchanges.flatMap(({ model }) => model),
    move,
  );
  const ordered = putInOrder(exchanges, move);
  if (!move.isRepair) adviseOnMove(ordered, move);
  else if (notes.length > 0) adviseOnRepair(ordered, notes, move);
  return {
    history: writeHistory(ordered, move),
    ...(system.length > 0 && { system: textIn(system.flatMap(({ parts }) => parts)) }),
    notes: notes.sort((first, second) => first.index - second.index),
  };
}

function moveEach(messages: Message[], move: Move): Message[] {
  return (move.from.format.regroup?.(messages) ?? messages).map((message) => moveContent(message, move));
}

function repairEach(messages: Message[], move: Move): Message[] {
  const repaired = messages.map((message) => repairContent(message, move));
  move.to.format.repair?.(repaired, move.report, move.to.provider);
  return repaired;
}
