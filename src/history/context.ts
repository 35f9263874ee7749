// All that a history asks of a toolset.

import { requireOption } from "../base/errors.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import type { HistoryRules } from "../messages/format.js";
import type { OnHistoryNote } from "../messages/notes.js";
import type { Provider } from "../profile/profile.js";
import type { ConvertedTool } from "../tool/convert.js";
import { trimName } from "../tool/wrong-names.js";
import type { Offer } from "../toolset/offer.js";
import { conversationOf } from "../toolset/toolset.js";

/** Where a history comes from, or where it goes. */
export interface Side {
  provider: Provider;
  rules: HistoryRules;
  /** How a search gives the tools that it finds. */
  search: Offer["search"];
  /** The search tool's wire name, whether search is on or not. */
  searchName: string;
  /** The tools that a request defines in full. */
  listed(): ConvertedTool[];
  /** The allowed tool that a model means by this name. */
  named(wireName: string): ConvertedTool | undefined;
  /** This side's form of another side's tool. */
  counterpartOf(tool: ConvertedTool): ConvertedTool | undefined;
  /** Gives whether the tool is on offer afterwards. */
  load(wireName: string): boolean;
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
  return {
    provider,
    rules,
    search: offer.search,
    searchName: offer.own.search?.wireName ?? provider.searchToolName ?? SEARCH_TOOL_NAME,
    listed: () => offer.listed(),
    named: (wireName) => (offer.get(wireName) ?? offer.get(trimName(wireName)))?.shown,
    counterpartOf: ({ server, name }) => offer.find(server, name)?.shown,
    load: (wireName) => offer.load(wireName),
    unlisted: (wireName) => offer.unlisted(wireName),
  };
}
