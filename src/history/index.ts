import { requireKnownKeys, requireOneOf, requireOption, requireType } from "../base/errors.js";
import { readHistory } from "../messages/read.js";
import type { AnyToolset, ApiOf } from "../toolset/types.js";
import { type MovedHistory, sideOf, startMove } from "./context.js";
import { moveBetween } from "./move.js";
import { repair } from "./repair.js";
import { type TrimOptions, trim } from "./trim.js";

export type { HistoryNote, HistoryNoteCode } from "../messages/message.js";
export type { MovedHistory, TrimOptions };

type IfSame<First, Second, Type> = [First, Second] extends [Second, First] ? Type : never;

/** An entry of a history that was moved to this toolset. It fits the history type of that provider's SDK. */
export type HistoryEntry<To extends AnyToolset> = ApiOf<To>["entry"];

/**
 * Rewrites a stored conversation for another model: its messages, and each call's name and arguments. Between two
 * toolsets for one family of models on one API, it keeps all that a repair keeps.
 *
 * @example
 * const { history, notes } = moveHistory(messages, { from: claudeToolset, to: gptToolset });
 * await openai.responses.create({ model, input: history, tools: gptToolset.tools });
 */
export function moveHistory<Entry, From extends AnyToolset, To extends AnyToolset>(
  history: readonly Entry[],
  toolsets: { from: From; to: To },
): MovedHistory<HistoryEntry<To> | IfSame<ApiOf<From>, ApiOf<To>, Entry>>;
export function moveHistory(history: unknown, toolsets: { from: object; to: object }): MovedHistory {
  requireKnownKeys(toolsets, ["from", "to"], "moveHistory's second argument");
  return moveBetween(history, sideOf(toolsets.from), sideOf(toolsets.to));
}

/**
 * Mends what the provider would refuse in a stored conversation, as after a crash. A sound one keeps its very entries.
 *
 * @example
 * const { history, notes } = repairHistory(await load(id), toolset);
 */
export function repairHistory<Entry, To extends AnyToolset>(
  history: readonly Entry[],
  toolset: To,
  options?: {
    /** The request's tools are not those that the history was made with, so reasoning that is bound to them goes. */
    toolsChanged?: boolean | undefined;
  },
): MovedHistory<HistoryEntry<To> | Entry>;
export function repairHistory(
  history: unknown,
  toolset: object,
  options: { toolsChanged?: boolean } = {},
): MovedHistory {
  requireKnownKeys(options, ["toolsChanged"], "repairHistory's options");
  requireOneOf(options.toolsChanged, [true, false], "toolsChanged");
  const side = sideOf(toolset);
  const move = startMove(side, side, true);
  return repair(readHistory(history, side.provider, move.report), move, options.toolsChanged);
}

/**
 * Makes a conversation fit a budget. One within it comes back as it is. Otherwise the oldest media and results become a
 * line each, and then the oldest turns go, down to half the budget, so that the request's prefix changes seldom.
 *
 * @example
 * messages = trimHistory(messages, toolset, { maxTokens: 150_000 }).history;
 */
export function trimHistory<Entry, To extends AnyToolset>(
  history: readonly Entry[],
  toolset: To,
  options: TrimOptions,
): MovedHistory<HistoryEntry<To> | Entry>;
export function trimHistory(history: readonly unknown[], toolset: object, options: TrimOptions): MovedHistory {
  requireKnownKeys(options, ["maxTokens", "countTokens"], "trimHistory's options");
  requireOption(typeof options.maxTokens === "number" && options.maxTokens > 0, "maxTokens must be a number above 0.");
  requireType(options.countTokens, "function", "countTokens");
  const side = sideOf(toolset);
  const move = startMove(side, side, true);
  const trimmed = trim(readHistory(history, side.provider, move.report), move, options);
  return trimmed ?? { history: [...history], notes: [] };
}
