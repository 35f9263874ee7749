/**
 * What a move did to an entry: left a thing out, made one up, turned one into text, or altered an id, a name or an order.
 * Two are no change: `kept` is a call that could not be rewritten, and `next-request` says what that request needs.
 */
export type HistoryNoteCode = "dropped" | "invented" | "as-text" | "changed" | "kept" | "next-request";

/** Something that did not move as it was. */
export interface HistoryNote {
  /** The entry's place in the history that was given. */
  index: number;
  code: HistoryNoteCode;
  message: string;
}

/** Takes a note on the entry at `index`. */
export type OnHistoryNote = (index: number, code: HistoryNoteCode, message: string) => void;
