// The steps of a repair, which touches only what would be refused.

import { quote } from "../base/text.js";
import { refuseUnfinished, unansweredIn } from "../messages/hosted.js";
import { dropRefused } from "../messages/legal.js";
import {
  has,
  isReasoning,
  type Message,
  NO_RESULT,
  type Part,
  partsOf,
  setParts,
  textPart,
} from "../messages/message.js";
import type { HistoryNote, OnHistoryNote } from "../messages/notes.js";
import { readHistory } from "../messages/read.js";
import { adviseOnThinking } from "./advice.js";
import { repairResults } from "./content.js";
import type { Move } from "./context.js";
import { toExchanges } from "./exchange.js";
import { limitMedia } from "./media.js";
import { putInOrder } from "./order.js";
import { loadTools, repairSearches } from "./search.js";
import { writeHistory } from "./write.js";

/** A history that the provider takes, and all that is not as it was. */
export interface MovedHistory<Entry = unknown> {
  /** The request's `input`, `messages` or `contents`. */
  history: Entry[];
  /** The text of the system messages, where the new API takes it in a field of its own. */
  system?: string;
  /** In the order of the entries that they are about. */
  notes: HistoryNote[];
}

/** The options of `repair`. */
interface RepairOptions {
  toolsChanged?: boolean | undefined;
  /** Makes the caller's own changes first, which are then mended like any other. */
  edit?(): void;
}

/** Reads a history, lets `work` have it, and gathers the notes. */
export function withNotes(
  history: unknown,
  sides: Omit<Move, "report">,
  work: (given: Message[], move: Move) => Omit<MovedHistory, "notes">,
): MovedHistory {
  const notes: HistoryNote[] = [];
  const report: OnHistoryNote = (index, code, message) => notes.push({ index, code, message });
  const done = work(readHistory(history, sides.from.provider, report), { ...sides, report });
  return { ...done, notes: notes.sort((first, second) => first.index - second.index) };
}

/** Gives the very entries of a history that is sound. */
export function repair(
  given: Message[],
  move: Move,
  { toolsChanged, edit }: RepairOptions,
): Pick<MovedHistory, "history"> {
  const { provider } = move.to;
  const asSent = given.map(({ role, parts, wasUnsendable }) => ({ role, parts: wasUnsendable ? [] : [...parts] }));
  edit?.();
  limitMedia(given, move);
  for (const message of given) repairResults(message, move);
  refuseUnfinished(given, true);
  repairHosted(given, move);
  const exchanges = toExchanges(dropRefused(given, provider, move.report), move);
  repairSearches(exchanges, move);
  const ordered = putInOrder(loadTools(exchanges, [], move), move);
  if (!provider.bindsReasoning || !dropBoundReasoning(ordered, toolsChanged ? [] : asSent, move)) {
    return { history: writeHistory(ordered, move) };
  }
  provider.envelope.messages.mend?.(ordered, provider, move.report);
  return {
    history: writeHistory(
      ordered.filter(({ parts }) => parts.length > 0),
      move,
    ),
  };
}

/** Drops a result of the provider's own tool whose call is gone, and tells the model of a call that nobody answered. */
function repairHosted(messages: readonly Message[], { report }: Move): void {
  const unanswered = new Set<Part>(unansweredIn(messages));
  const opened = new Set<unknown>();
  for (const message of messages) {
    for (const part of partsOf(message.parts, "other")) {
      if (!part.isRefused) opened.add(part.opens);
      if (part.closes && !opened.has(part.closes)) part.isRefused = true;
      if (!unanswered.has(part)) continue;
      report(message.index, "as-text", `The ${quote(part.kind)} item had no result, so it is now a line of text.`);
      Object.assign(message, { source: undefined, parts: [textPart(`[${part.kind}: ${NO_RESULT}]`)] });
    }
  }
}

/** Reasoning is bound to all that came before it, so it goes from the first change on. Gives whether any went. */
function dropBoundReasoning(
  messages: readonly Message[],
  asSent: readonly Pick<Message, "role" | "parts">[],
  move: Move,
): boolean {
  let isEdited = false;
  let last: Message | undefined;
  for (const [at, message] of messages.entries()) {
    const sent = asSent[at];
    isEdited ||= message.role !== sent?.role;
    const kept = message.parts.filter((part, place) => {
      isEdited ||=
        part !== sent?.parts[place] ||
        (part.type === "call" ? !!part.isChanged : part.type === "result" && !part.source);
      return !(isEdited && isReasoning(part));
    });
    isEdited ||= message.parts.length !== sent?.parts.length;
    if (kept.length === message.parts.length) continue;
    move.report(
      message.index,
      "dropped",
      "Reasoning is dropped, since it is bound to tools or entries that have changed.",
    );
    setParts(message, kept);
    last = message;
  }
  const rest = last && messages.slice(messages.indexOf(last));
  if (rest?.every((message) => message.role !== "user" || has(message, "result"))) adviseOnThinking(rest, move);
  return last !== undefined;
}
