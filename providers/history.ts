// The entry point `toolwire/history`. No profile imports a reader or a writer, so only a program that moves histories has them.

import { requireKnownKeys, requireOption } from "../src/base/errors.js";
import { sideOf } from "../src/history/context.js";
import type { HistoryFormat } from "../src/history/format.js";
import { type MovedHistory, moveBetween } from "../src/history/move.js";
import type { Provider } from "../src/profile/profile.js";
import type { AnthropicMessages } from "./anthropic/messages/definitions.js";
import { ANTHROPIC_HISTORY, type AnthropicEntry } from "./anthropic/messages/messages.js";
import type { BedrockConverse } from "./bedrock/converse/definitions.js";
import { CONVERSE_HISTORY, type ConverseEntry } from "./bedrock/converse/messages.js";
import type { GeminiGenerateContent } from "./google/generate-content/definitions.js";
import { GEMINI_HISTORY, type GeminiEntry } from "./google/generate-content/messages.js";
import type { OpenAIChat } from "./openai/chat/definitions.js";
import { CHAT_HISTORY, type ChatEntry } from "./openai/chat/messages.js";
import type { OpenAIResponses } from "./openai/responses/definitions.js";
import { RESPONSES_HISTORY, type ResponsesEntry } from "./openai/responses/messages.js";

export type { HistoryNote, HistoryNoteCode } from "../src/history/notes.js";
export type { MovedHistory };

/** By the provider's name. */
const FORMATS = new Map<string, HistoryFormat>([
  ["OpenAI Responses", RESPONSES_HISTORY],
  ["OpenAI Chat", CHAT_HISTORY],
  ["Anthropic", ANTHROPIC_HISTORY],
  ["Gemini", GEMINI_HISTORY],
  ["Bedrock Converse", CONVERSE_HISTORY],
]);

type Entries =
  | [OpenAIResponses["response"], ResponsesEntry]
  | [OpenAIChat["response"], ChatEntry]
  | [AnthropicMessages["response"], AnthropicEntry]
  | [GeminiGenerateContent["response"], GeminiEntry]
  | [BedrockConverse["response"], ConverseEntry];

/** A toolset of any kind, connected or not. The responses that it reads tell its API. */
interface AnyToolset {
  calls(response: never): unknown;
}
type ResponseOf<Given extends AnyToolset> = Parameters<Given["calls"]>[0];
type IfSame<First, Second, Type> = [First, Second] extends [Second, First] ? Type : never;
type EntryFor<Response, Pair = Entries> = Pair extends [infer Own, infer Entry] ? IfSame<Response, Own, Entry> : never;
type OrUnknown<Type> = [Type] extends [never] ? unknown : Type;

/** An entry of a history that was moved to this toolset. It fits the history type of that provider's SDK. */
export type HistoryEntry<To extends AnyToolset> = OrUnknown<EntryFor<ResponseOf<To>>>;

/**
 * Rewrites a stored conversation for another provider: its messages, and each call's name and arguments. The tools that
 * it used are loaded in `to`. With one toolset or its forks on both sides it repairs, and leaves a sound history as it is.
 *
 * @example
 * const { history, notes } = moveHistory(messages, { from: claudeToolset, to: gptToolset });
 * await openai.responses.create({ model, input: history, tools: gptToolset.tools });
 */
export function moveHistory<Entry, From extends AnyToolset, To extends AnyToolset>(
  history: readonly Entry[],
  toolsets: { from: From; to: To },
): MovedHistory<HistoryEntry<To> | IfSame<ResponseOf<From>, ResponseOf<To>, Entry>>;
export function moveHistory(history: unknown, toolsets: { from: object; to: object }): MovedHistory {
  requireKnownKeys(toolsets, ["from", "to"], "moveHistory's second argument");
  return moveBetween(history, sideOf(toolsets.from, formatOf), sideOf(toolsets.to, formatOf), [...FORMATS.values()]);
}

function formatOf({ name }: Provider): HistoryFormat {
  const format = FORMATS.get(name);
  requireOption(format, `A history of ${name} cannot be moved. These can: ${[...FORMATS.keys()].join(", ")}.`);
  return format;
}
