// The Responses API ties items together by their `id`, and reasoning to the items that it led to.

import { getOwn } from "../../../src/base/json.js";
import type { MessageRules } from "../../../src/messages/format.js";
import type { Message } from "../../../src/messages/message.js";
import type { OnHistoryNote } from "../../../src/messages/notes.js";
import { without } from "../../envelope.js";

/** "Expected an ID that begins with 'fc'" */
const ID_PREFIXES = { message: "msg", function_call: "fc", reasoning: "rs" };

/** Drops the ids and the reasoning that a request would be refused for. */
export function mendItems(messages: readonly Message[], rules: MessageRules, report: OnHistoryNote): void {
  const refused = withRefusedIds(messages, rules);
  for (const { reasoning, following } of chainsIn(messages)) {
    const [next] = following;
    if (next && ![...reasoning, next].some((message) => refused.has(message))) continue;
    // "of type 'reasoning' was provided without its required following item"
    for (const message of reasoning) {
      report(message.index, "dropped", "Reasoning that is tied to no message or call is dropped.");
      message.parts = [];
    }
    // "was provided without its required 'reasoning' item"
    for (const message of following.filter(hasOptionalId)) refused.add(message);
  }
  for (const message of [...refused].filter(hasOptionalId)) {
    const { source = {}, parts, index } = message;
    report(index, "dropped", "An item's id that is repeated or would be refused is dropped.");
    message.source = without(source, "id");
    for (const part of parts) if (part.source === source) part.source = message.source;
  }
}

function withRefusedIds(messages: readonly Message[], { isThirdParty }: MessageRules): Set<Message> {
  const seen = new Set<unknown>();
  const isRefused = ({ source: { id, type = "message" } = {} }: Message): boolean => {
    if (id === undefined || id === null) return false;
    // "Duplicate item found with id"
    if (seen.has(id)) return true;
    seen.add(id);
    const prefix = getOwn(ID_PREFIXES, String(type)) ?? "";
    return !isThirdParty && !(/^[\w-]{1,64}$/.test(String(id)) && String(id).startsWith(prefix));
  };
  return new Set(messages.filter(isRefused));
}

/** Some reasoning, and the model's items after it. */
interface Chain {
  reasoning: Message[];
  following: Message[];
}

function chainsIn(messages: readonly Message[]): Chain[] {
  const chains: Chain[] = [];
  let open: Chain | undefined;
  for (const message of messages.filter(({ parts }) => parts.length > 0)) {
    if (message.role !== "assistant") open = undefined;
    else if (message.source?.type !== "reasoning") open?.following.push(message);
    else if (open?.following.length === 0) open.reasoning.push(message);
    else {
      open = { reasoning: [message], following: [] };
      chains.push(open);
    }
  }
  return chains;
}

/** A message, a call or a result is whole without its id. */
function hasOptionalId({ source = {} }: Message): boolean {
  return source.id !== undefined && source.id !== null && ("role" in source || "call_id" in source);
}
