// All that a history asks of a toolset.

import { requireOption } from "../base/errors.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import type { HistoryRules } from "../messages/format.js";
import { type CallPart, fullNameOf, type HistoryNote, type OnHistoryNote } from "../messages/message.js";
import type { Provider } from "../profile/profile.js";
import type { ConvertedTool } from "../tool/convert.js";
import { trimName } from "../tool/wrong-names.js";
import { spellCall, throughPair } from "../toolset/decode.js";
import type { Offer } from "../toolset/offer.js";
import { conversationOf } from "../toolset/toolset.js";

/** A call's name and arguments, as one side's model writes them. */
export type Spelling = Pick<CallPart, "name" | "arguments" | "native">;

/** Where a history comes from, or where it goes. */
export interface Side {
  provider: Provider;
  rules: HistoryRules;
  /** How a search gives the tools that it finds. */
  search: Offer["search"];
  /** With this kind of search, a request does not list the tools that it found: the history defines them. */
  definesInHistory: boolean;
  /** The wire name of the tool that the others are called through, where the search is a pair. */
  pairName: string | undefined;
  /** The search tool's wire name, whether search is on or not. */
  searchName: string;
  /** The wire names of all the servers' tools in order, allowed or not. */
  allNames(): string[];
  /** The tools that a request defines in full. */
  listed(): ConvertedTool[];
  /** The allowed tool that a model means by this name. */
  named(wireName: string): ConvertedTool | undefined;
  /** This side's form of another side's tool. */
  counterpartOf(tool: ConvertedTool): ConvertedTool | undefined;
  /** What a call asks for. Through the pair, that is the call inside it. */
  unwrap(call: CallPart): Spelling;
  /** The inverse of `unwrap`. */
  spell(wireName: string, sent: unknown): Spelling;
  /** The model has found or called the tool. Gives whether it can call it from now on. */
  use(wireName: string): boolean;
  /** The definition of a tool that a request does not list, as a search's reply gives it. */
  unlisted(wireName: string): unknown;
}

/** What the steps of one move or repair share. */
export interface Move {
  from: Side;
  to: Side;
  /** The history stays with the kind of model that wrote it, so only what would be refused is touched. */
  isRepair: boolean;
  report: OnHistoryNote;
  notes: HistoryNote[];
}

/** A history that the provider takes, and all that is not as it was. */
export interface MovedHistory<Entry = unknown> {
  /** The request's `input`, `messages` or `contents`. */
  history: Entry[];
  /** The text of the system messages, where the new API takes it in a field of its own. */
  system?: string;
  /** In the order of the entries that they are about. */
  notes: HistoryNote[];
}

/** A move with no notes yet. */
export function startMove(from: Side, to: Side, isRepair: boolean): Move {
  const notes: HistoryNote[] = [];
  return { from, to, isRepair, notes, report: (index, code, message) => notes.push({ index, code, message }) };
}

/** Throws `invalid-option` for anything but a toolset of an API whose requests hold the history. */
export function sideOf(toolset: object): Side {
  const offer = conversationOf(toolset).offer();
  const { provider } = offer;
  const rules = provider.envelope.messages.history;
  requireOption(
    rules,
    `A history of ${provider.name} cannot be moved, repaired or trimmed, since its server keeps it.`,
  );
  const pairName = offer.own.call?.wireName;
  return {
    provider,
    rules,
    search: offer.search,
    definesInHistory: offer.search !== undefined && offer.search !== "append",
    pairName,
    searchName: offer.own.search?.wireName ?? provider.searchToolName ?? SEARCH_TOOL_NAME,
    allNames: () => offer.catalog.tools.map(({ wireName }) => wireName),
    listed: () => offer.listed(),
    named: (wireName) => (offer.get(wireName) ?? offer.get(trimName(wireName)))?.shown,
    counterpartOf: ({ server, name }) => offer.find(server, name)?.shown,
    unwrap(call) {
      const name = fullNameOf(call);
      const pair = name === pairName ? offer.get(name) : undefined;
      const inner = pair && throughPair(pair, call.arguments, undefined);
      return inner?.ok
        ? { name: inner.call.name, arguments: inner.call.arguments }
        : { name, arguments: call.arguments };
    },
    spell: (wireName, sent) => spellCall(offer, wireName, sent),
    use: (wireName) => offer.use(wireName),
    unlisted: (wireName) => offer.unlisted(wireName),
  };
}
