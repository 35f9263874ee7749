// What a turn and a history both go through, so that a repair has nothing to do on what `step` gave.

import { quote } from "../base/text.js";
import type { MessageRules, WriteContext } from "./format.js";
import { isReasoning, type Message, type OnHistoryNote, setParts } from "./message.js";

/** The messages without the blocks that their own API would refuse. One that is left with none is dropped. */
export function dropRefused(messages: readonly Message[], rules: MessageRules, report: OnHistoryNote): Message[] {
  let leadsOn = false;
  for (const message of messages.toReversed()) {
    const { role, index, parts } = message;
    if (parts.length === 0) report(index, "dropped", "An empty message is dropped.");
    else if (role !== "assistant") leadsOn = false;
    else if (message.isRefused) report(index, "changed", "An empty list of calls is dropped.");
    const kept = parts.toReversed().filter((part) => {
      if (part.isRefused && part.type !== "call" && part.type !== "result") {
        const what = part.type === "other" ? `The ${quote(part.kind)}` : "An empty";
        report(index, "dropped", `${what} block is dropped, since ${rules.name} would refuse it.`);
        return false;
      }
      if (!isReasoning(part)) leadsOn = role === "assistant";
      else if (!leadsOn) report(index, "dropped", "Reasoning that leads to no message or call is dropped.");
      return leadsOn || !isReasoning(part);
    });
    if (message.isRefused || kept.length < parts.length) setParts(message, kept.reverse());
  }
  rules.envelope.messages.mend?.(messages, rules, report);
  return messages.filter(({ parts }) => parts.length > 0);
}

/** The API's own entries for a message. One that nothing has touched is the very object that was given. */
export function entriesOf(message: Message, context: WriteContext): unknown[] {
  return message.source && !message.isChanged
    ? [message.source]
    : context.rules.envelope.messages.write(message, context);
}
