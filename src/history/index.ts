import { requireKnownKeys, requireOneOf } from "../base/errors.js";
import type { Profile } from "../profile/profile.js";
import { sideOf } from "./context.js";
import { moveBetween } from "./move.js";
import { type MovedHistory, repair, withNotes } from "./repair.js";

export type { HistoryNote, HistoryNoteCode } from "../messages/notes.js";
export type { MovedHistory };

/** A toolset of any kind, connected or not. */
type AnyToolset = Partial<Profile> & { calls(response: never): unknown };
type ApiOf<Given> = Given extends Partial<Profile<infer Types>> ? Types : never;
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
  return withNotes(history, { from: side, to: side, isRepair: true }, (given, move) => repair(given, move, options));
}
