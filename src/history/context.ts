import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import type { Provider } from "../profile/profile.js";
import type { Content } from "../results/content.js";
import type { ConvertedTool } from "../tool/convert.js";
import { conversationOf } from "../toolset/toolset.js";
import type { Toolset } from "../toolset/types.js";
import type { HistoryFormat } from "./format.js";
import type { OnHistoryNote } from "./notes.js";

/** Where a history comes from, or where it goes. */
export interface Side {
  toolset: Pick<Toolset, "decode" | "encode">;
  format: HistoryFormat;
  provider: Provider;
  shared: object;
  search: string | undefined;
  searchName: string;
  offered(): unknown[];
  identify(wireName: string): ConvertedTool | undefined;
  definition(wireName: string): { name: string } | undefined;
  wireNameOf(server: string | undefined, name: string): string | undefined;
  fixedKeys(wireName: string): string[];
  load(wireName: string): boolean;
  deferred(wireName: string): unknown;
}

/** Throws `invalid-option` for anything but a toolset. */
export function sideOf(toolset: object, formatOf: (provider: Provider) => HistoryFormat): Side {
  const offer = conversationOf(toolset).offer();
  return {
    toolset: toolset as Toolset,
    format: formatOf(offer.provider),
    provider: offer.provider,
    shared: offer.catalog,
    search: offer.search,
    searchName: offer.own.search?.wireName ?? offer.provider.searchToolName ?? SEARCH_TOOL_NAME,
    offered: () => offer.listed(),
    identify: (wireName) => offer.get(wireName)?.shown,
    definition: (wireName) => offer.get(wireName)?.shown.definition,
    wireNameOf: (server, name) => offer.find(server, name)?.shown.wireName,
    fixedKeys: (wireName) => Object.keys(offer.get(wireName)?.fixed ?? {}),
    load: (wireName) => offer.load(wireName),
    deferred: (wireName) => offer.unlisted(wireName),
  };
}

/** What the steps of one move share. */
export interface Move {
  from: Side;
  to: Side;
  /** Both sides are one toolset or its forks, so only what its API would refuse is touched. */
  isRepair: boolean;
  report: OnHistoryNote;
  /** Passes the media that the target still has room for. `index` is its entry's. */
  admit(piece: Content, index: number): Content;
}
