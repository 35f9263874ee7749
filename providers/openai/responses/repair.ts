// OpenAI ties items together by their `id`, and reasoning to the items that it led to.

import { getOwn } from "../../../src/base/json.js";
import { quote } from "../../../src/base/text.js";
import type { MessageRules } from "../../../src/messages/format.js";
import { has, type Message, type OnHistoryNote } from "../../../src/messages/message.js";
import { without } from "../../envelope.js";

/** "Expected an ID that begins with 'fc'" */
const ID_PREFIXES = { message: "msg", function_call: "fc", reasoning: "rs" };

/** The API adds the first, and the SDK the second. */
const OUTPUT_ONLY = ["created_by", "parsed_arguments"];

/** Drops the ids, the fields and the reasoning that a request would be refused for. */
export function mendItems(messages: readonly Message[], { isThirdParty }: MessageRules, report: OnHistoryNote): void {
  const drop = (message: Message, field: string): void => {
    const { source = {}, parts, index } = message;
    report(index, "dropped", `An item's ${quote(field)} is dropped, since it would be refused.`);
    message.source = without(source, field);
    for (const part of parts) if (part.source === source) part.source = message.source;
  };
  for (const message of messages) {
    for (const field of OUTPUT_ONLY) if (message.source?.[field] !== undefined) drop(message, field);
    // "Unknown parameter: 'input[1].status'", of the null that Python's SDK writes.
    if (isReasoningItem(message) && message.source?.status === null) drop(message, "status");
  }
  // No application makes up reasoning, so an id of another form there shows that another server gave all the ids.
  if (isThirdParty || messages.some((message) => isReasoningItem(message) && !hasOwnForm(message))) return;

  const seen = new Set<unknown>();
  // "Duplicate item found with id"
  const isRepeated = ({ source }: Message): boolean => !!source?.id && seen.size === seen.add(source.id).size;
  const refused = new Set(messages.filter((message) => isRepeated(message) || !hasOwnForm(message)));
  const chains = chainsIn(messages);
  const first = chains.findIndex(({ reasoning }) => reasoning.length > 0);
  for (const [at, chain] of chains.entries()) {
    const { reasoning, following } = chain;
    // "was provided without its required 'reasoning' item". After a result, a model often goes on without any.
    if (reasoning.length === 0 && first >= 0 && chain.opensAnswer) {
      for (const message of following) if (has(message, "call")) refused.add(message);
    }
    if (reasoning.length > 0 ? holds(chain, refused) : at > first) continue;
    for (const message of reasoning.filter(({ parts }) => parts.length > 0)) {
      report(message.index, "dropped", "Reasoning that is tied to no message or call is dropped.");
      message.parts = [];
    }
    for (const message of following) refused.add(message);
  }
  // A message, a call or a result is whole without its id.
  for (const message of refused) {
    const { source = {}, parts } = message;
    if (parts.length > 0 && source.id && ("role" in source || "call_id" in source)) drop(message, "id");
  }
}

const isReasoningItem = ({ source }: Message): boolean => source?.type === "reasoning";

const isUsers = (message?: Message): boolean =>
  message?.role === "user" && !has(message, "result") && !has(message, "other");

function hasOwnForm({ source: { id, type = "message" } = {} }: Message): boolean {
  if (id === undefined || id === null) return true;
  return /^[\w-]{1,64}$/.test(String(id)) && String(id).startsWith(getOwn(ID_PREFIXES, String(type)) ?? "");
}

/** Some reasoning, or none at the start of a turn, and the model's items after it. */
interface Chain {
  reasoning: Message[];
  following: Message[];
  /** It comes straight after a user's message. */
  opensAnswer: boolean;
}

function chainsIn(messages: readonly Message[]): Chain[] {
  const chains: Chain[] = [];
  let open: Chain | undefined;
  for (const [at, message] of messages.entries()) {
    if (message.role !== "assistant" || (isReasoningItem(message) && open?.following.length)) open = undefined;
    if (message.role !== "assistant") continue;
    open ??= { reasoning: [], following: [], opensAnswer: isUsers(messages[at - 1]) };
    if (chains.at(-1) !== open) chains.push(open);
    (isReasoningItem(message) ? open.reasoning : open.following).push(message);
  }
  return chains;
}

/** "of type 'reasoning' was provided without its required following item", which a message written by hand is not. */
function holds({ reasoning, following: [next] }: Chain, refused: ReadonlySet<Message>): boolean {
  if (!next?.source) return false;
  const isByHand =
    typeof next.source.content === "string" && !next.source.id && reasoning.some(({ source }) => source?.id);
  return !isByHand && [...reasoning, next].every((message) => message.parts.length > 0 && !refused.has(message));
}
