import type { JsonObject } from "../base/json.js";
import { quote } from "../base/text.js";

/** A call as it was found in a response. */
export interface WireCall {
  id?: string | undefined;
  name: string;
  /** An object, or JSON text. */
  arguments?: unknown;
  /** Why it must not run, in words for the model. */
  halted?: string | undefined;
  /** It is the provider's own kind of search call, and needs that kind of answer. */
  native?: boolean;
  /** Fields of the call that its reply must repeat. */
  echo?: JsonObject | undefined;
}

/**
 * How a response ended. A `paused` one goes on when it is sent back. In a `malformed` one a call failed to form.
 * A `cut-off` one met a limit, so all but its end is sound. Of an `aborted` or `blocked` one, nothing is.
 */
export type Ending = "finished" | "paused" | "malformed" | "cut-off" | "aborted" | "blocked";

/** A call as the history keeps it: its id is unique, its name is legal, and its arguments hold an object. */
export type ReplayedCall = Pick<WireCall, "id" | "name" | "arguments">;

/** A response, in no provider's shape. */
export interface Turn {
  /** Whatever tells this response from others. Ids that are made for its calls derive from it. */
  id?: unknown;
  ending: Ending;
  /** The provider's own word for the ending. */
  reason: string;
  calls: WireCall[];
  /** What the model said, without its reasoning. */
  text: string;
  /** The part of `text` that is the final answer, where the API marks the rest as commentary. */
  answer?: string;
  /** The words of a refusal, where the provider gives any. */
  refusal?: string | undefined;
  /**
   * The turn as items of the history, with `calls` in place of its own, one for one. An empty turn gives none.
   * It is left out where the server keeps the conversation.
   */
  replay?(calls: readonly ReplayedCall[]): unknown[];
}

/** The `halted` of a call that lacks its end. */
export function cutOff(reason: string): string {
  return `the response was cut off (${quote(reason)}). Send it again, shorter if you can`;
}
