// What the bridges have in common: a framework's call goes to the toolset, and the outcome comes back as content.

import { requireOption } from "../base/errors.js";
import type { Answer, Api } from "../profile/profile.js";
import { type Content, keepMedia } from "../results/content.js";
import type { Call, Outcome, ProgressOptions, RunOptions } from "../toolset/call.js";
import type { Offer } from "../toolset/offer.js";
import { answersNowTo } from "../toolset/reply.js";
import { runTask } from "../toolset/run.js";
import { conversationOf } from "../toolset/toolset.js";
import type { ConnectedToolset, Toolset } from "../toolset/types.js";

/** The options of `toolset.run`, but for the signal, which the framework gives. */
export type BridgeOptions<Server = string | undefined> = Omit<RunOptions<Server>, "signal">;

/** The same for a connected toolset, which also hears of a server's progress. */
export type ConnectedBridgeOptions<Server = string> = BridgeOptions<Server> & ProgressOptions<Server>;

/** A toolset of any kind. */
export type AnyToolset = Toolset | ConnectedToolset<Api, string | undefined>;

/** A toolset as a framework's tools use it. */
export interface Bridge {
  offer(): Offer;
  /** For arguments that the framework has parsed. */
  decode(name: string, input: unknown, id?: string): Call;
  /** For arguments as the model wrote them. */
  decodeText(name: string, text: string, id?: string): Call;
  run(call: Call, signal: AbortSignal | undefined): Promise<Outcome>;
  /** What the model is shown. Media of other types are named: frameworks pass on anything, even base64 as text. */
  show(outcome: Outcome, mediaTypes?: readonly string[]): { content: Content[]; isError: boolean };
}

/**
 * The `count` arguments that follow a toolset, starting with `execute`, which a connected toolset does not take.
 * Options in the wrong place throw, since an `around` that asks for approval must not be skipped.
 */
export function splitArguments(toolset: AnyToolset, given: unknown[], count: number): unknown[] {
  conversationOf(toolset);
  if (!("refresh" in toolset)) return given;
  requireOption(
    typeof given[0] !== "function" && given[count - 1] === undefined,
    "A connected toolset routes its own calls, so it takes no execute. Leave that argument out.",
  );
  return [undefined, ...given];
}

/** Throws `invalid-option` for a mistake in the arguments, so that none waits for the model's first call. */
export function openBridge(framework: string, toolset: AnyToolset, execute: unknown, given: unknown = {}): Bridge {
  const { offer, prepare } = conversationOf(toolset);
  requireOption(
    offer().search !== "native",
    `Native tool search does not work through ${framework}. Leave out search.native, and toolwire loads the tools itself.`,
  );
  const run = prepare("refresh" in toolset ? [given] : [execute, given], ["around", "onOutcome"]);
  return {
    offer,
    // A string must not be parsed a second time.
    decode: (name, input, id) =>
      toolset.decode({ id, name, arguments: typeof input === "string" ? JSON.stringify(input) : input }),
    decodeText: (name, text, id) => toolset.decode({ id, name, arguments: text }),
    async run(call, signal) {
      signal?.throwIfAborted();
      return runTask({ ...run, signal }, { call });
    },
    show(outcome, mediaTypes = offer().provider.envelope.mediaTypes) {
      const { content, isError } = answersNowTo(offer(), [outcome])[0] as Answer;
      return { content: keepMedia(content, isError ? [] : mediaTypes), isError };
    },
  };
}
