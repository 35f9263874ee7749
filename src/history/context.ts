import type { Content } from "../results/content.js";
import type { ToolsetInternals } from "../toolset/internal.js";
import type { Toolset } from "../toolset/toolset.js";
import type { HistoryFormat } from "./format.js";
import type { OnHistoryNote } from "./notes.js";

/** Where a history comes from, or where it goes. */
export interface Side extends ToolsetInternals {
  toolset: Pick<Toolset, "decode" | "encode">;
  format: HistoryFormat;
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
