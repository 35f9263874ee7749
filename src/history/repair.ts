// The steps of a repair, which touches only what would be refused.

import { quote } from "../base/text.js";
import { refuseUnfinished, unansweredIn } from "../messages/hosted.js";
import { dropRefused } from "../messages/legal.js";
import {
  type Entry,
  has,
  isReasoning,
  type Message,
  NO_RESULT,
  type Part,
  partsOf,
  setParts,
  textPart,
} from "../messages/message.js";
import { repairResults } from "./content.js";
import type { Move, MovedHistory } from "./context.js";
import { toExchanges } from "./exchange.js";
import { limitMedia } from "./media.js";
import { putInOrder } from "./order.js";
import { hostedFinds, loadTools, repairSearches } from "./search.js";
import { writeHistory } from "./write.js";

/** Gives the very entries of a sound history. `edit` makes the caller's own changes first, and gives the messages that stay. */
export function repair(given: Message[], move: Move, toolsChanged = false, edit = () => given): MovedHistory {
  const { provider } = move.to;
  const asSent = given.map(({ role, parts, wasUnsendable }) => ({ role, parts: wasUnsendable ? [] : [...parts] }));
  const kept = edit();
  limitMedia(kept, move);
  for (const message of kept) repairResults(message, move);
  refuseUnfinished(kept, true);
  repairHosted(kept, move);
  const exchanges = toExchanges(dropRefused(kept, provider, move.report), move);
  repairSearches(exchanges, move);
  const hosted = move.from.search === move.to.search ? [] : hostedFinds(kept, move);
  const ordered = putInOrder(loadTools(exchanges, hosted, move), move);
  if (provider.bindsReasoning) dropBoundReasoning(ordered, toolsChanged ? [] : asSent, move);
  // What the steps above did may have cut an API's own ties between entries.
  provider.envelope.messages.mend?.(ordered, provider, move.report);
  return writeHistory(ordered, move);
}

/** Drops a result of the provider's own tool whose call is gone, and tells the model of a call that nobody answered. */
function repairHosted(messages: readonly Message[], { report }: Move): void {
  const unanswered = new Set<Part>(unansweredIn(messages));
  const opened = new Set<unknown>();
  let hasUnseenCalls = false;
  for (const message of messages) {
    for (const part of partsOf(message.parts, "other")) {
      if (!part.isRefused) opened.add(part.opens);
      hasUnseenCalls ||= !!part.mayBeCall;
      if (part.closes && !opened.has(part.closes) && !hasUnseenCalls) part.isRefused = true;
      if (!unanswered.has(part)) continue;
      report(message.index, "as-text", `The ${quote(part.kind)} item had no result, so it is now a line of text.`);
      Object.assign(message, { source: undefined, parts: [textPart(`[${part.kind}: ${NO_RESULT}]`)] });
    }
  }
}

/** Reasoning is bound to all that came before it, so it goes from the first change on. */
function dropBoundReasoning(messages: readonly Message[], asSent: readonly Entry[], move: Move): void {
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
    move.report(message.index, "dropped", "Reasoning is dropped: the tools or entries before it have changed.");
    setParts(message, kept);
    last = message;
  }
  const rest = last && messages.slice(messages.indexOf(last));
  if (rest?.every((message) => message.role !== "user" || has(message, "result"))) adviseOnThinking(rest, move);
}

/** For a history whose last turn has none of this model's thinking. */
export function adviseOnThinking(messages: readonly Message[], { to, report }: Move): void {
  const turn = messages.findLast(({ role }) => role === "assistant");
  if (!to.provider.thinksFirst || !turn || !has(turn, "call")) return;
  const advice =
    "The history ends in a tool loop with no thinking block. Switch `thinking` off until the user's next message.";
  report(turn.index, "next-request", advice);
}
