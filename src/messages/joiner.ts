import type { JsonObject } from "../base/json.js";

/** Turns one stream's events into the response that would have come whole. It never changes an event. */
export interface Joiner {
  /** Gives `false` for an event that is not this API's. */
  add(event: JsonObject): boolean;
  /** Whether the end mark has come, and no error. */
  hasEnded(): boolean;
  /** A broken response gets a stop reason under which no call runs. */
  response(isBroken: boolean): JsonObject;
}

/** What a joiner reports as it goes: new text, new argument text, or all the arguments of a call that was closed. */
export type Piece =
  | { type: "text" | "reasoning"; text: string }
  | { type: "arguments"; call: NamedCall; text: string }
  | { type: "closed"; call: NamedCall; arguments: unknown };

export type Report = (piece: Piece) => void;

/** One object for each call of a stream. Its id and name may come late. */
export interface NamedCall {
  readonly id: string | undefined;
  readonly name: string;
}
