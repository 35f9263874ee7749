// What the bridges have in common: a framework's call goes to the toolset, and the outcome comes back as content.

import { cached } from "../base/cache.js";
import { requireOption } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import { fingerprintOf } from "../catalog/tool-info.js";
import type { WireCall } from "../messages/turn.js";
import type { Answer, Api } from "../profile/profile.js";
import { type Content, keepMedia, textOf } from "../results/content.js";
import type { Call, Decision, Execute, Outcome, ProgressOptions, RunOptions } from "../toolset/call.js";
import { decodeCall } from "../toolset/decode.js";
import type { Offer } from "../toolset/offer.js";
import { answersNowTo, answersTo, namesFoundBy } from "../toolset/reply.js";
import { needsApproval, runTask } from "../toolset/run.js";
import type { SearchMode } from "../toolset/settings.js";
import { conversationOf } from "../toolset/toolset.js";
import type { AnyToolset, ConnectedToolset, LocalToolset, Toolset } from "../toolset/types.js";
import { Turn } from "./turn.js";

/** The options of `toolset.run`, but for the signal, which the framework gives. */
export type BridgeOptions<Server = string | undefined> = Omit<RunOptions<Server>, "signal">;

/** The same for a connected toolset, which also hears of a server's progress. */
export type ConnectedBridgeOptions<Server = string> = BridgeOptions<Server> & ProgressOptions<Server>;

/** A bridge that gives a list of tools. A search may add one of another kind. */
export interface ToTools<Tool, SearchTool = never> {
  <Server, Search, Remote>(
    toolset: Toolset<Api, Server, Search, Remote>,
    execute: Execute<Remote>,
    options?: BridgeOptions<Server>,
  ): (Search extends undefined ? Tool : Tool | SearchTool)[];
  /** A connected toolset sends each call to its server itself. */
  <Server, Search>(
    toolset: ConnectedToolset<Api, Server, Search>,
    options?: ConnectedBridgeOptions<Server>,
  ): (Search extends undefined ? Tool : Tool | SearchTool)[];
  /** Local tools run themselves. */
  <Server, Search>(
    toolset: LocalToolset<Api, Server, Search>,
    execute?: undefined,
    options?: BridgeOptions<Server>,
  ): (Search extends undefined ? Tool : Tool | SearchTool)[];
}

/** What a framework can do with a toolset's tools. */
export interface Framework {
  name: string;
  /** The ways in which it can give the model what a search found, besides the pair. */
  searches: readonly SearchMode[];
  /** It can wait for a person, and keep the fingerprint of the tool that they were asked about. */
  hasApprovals: boolean;
}

/** What a framework knows of a call that it is about to run. */
export interface Circumstances {
  turn?: Turn | undefined;
  signal?: AbortSignal | undefined;
  /** What a person said, if one was asked. */
  decision?: Decision;
  /** That of the tool as the model was shown it, or as a person was asked about it. */
  fingerprint?: string | undefined;
}

/** What came of a call, and what the model is shown of it. */
export interface Shown {
  outcome: Outcome;
  /** The length that its turn had room for, if that cut the result. */
  cap: number | undefined;
  content: Content[];
  isError: boolean;
}

/** A toolset as a framework's tools use it. */
export interface Bridge {
  offer(): Offer;
  /** The arguments are an object, or JSON text. */
  decode(call: WireCall): Call;
  needsApproval(call: Call): Promise<boolean>;
  /** It ends once a result that was cut is in its store. */
  run(call: Call, circumstances: Circumstances): Promise<Shown>;
  show(outcome: Outcome, cap: number | undefined): Shown;
}

const UNASKED = { reason: "It needs a person's approval, and nobody was asked." };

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
export function openBridge(framework: Framework, toolset: AnyToolset, execute: unknown, given: unknown = {}): Bridge {
  const { offer, prepare } = conversationOf(toolset);
  requireSupport(framework, offer());
  const run = prepare("refresh" in toolset ? [given] : [execute, given], ["around", "onOutcome"]);
  const { limits } = offer().catalog;
  const limitsUnder = (cap = limits.turnCharacters): Limits => ({ ...limits, turnCharacters: cap });
  const uncut = { ...limitsUnder(Infinity), resultCharacters: Infinity };

  function shown(outcome: Outcome, cap: number | undefined, answers: Answer[]): Shown {
    const { content, isError } = answers[0] as Answer;
    // A framework would pass on media of any type, even as base64 in text.
    return { outcome, cap, isError, content: keepMedia(content, isError ? [] : offer().provider.envelope.mediaTypes) };
  }

  const measure = cached((outcome: Outcome): number => {
    const [{ content }] = answersNowTo(offer(), [outcome], uncut) as [Answer];
    return Math.min(textOf(content).length, limits.resultCharacters ?? Infinity);
  });

  async function start(call: Call, { signal, decision }: Circumstances): Promise<Outcome> {
    // An application's own rules on approval can take the place of a tool's, in which case nobody was asked.
    const isUnasked = decision === undefined && (await needsApproval({ offer, signal }, call)) && !signal?.aborted;
    return runTask({ ...run, signal }, { call, decision: isUnasked ? UNASKED : (decision ?? "unneeded") });
  }

  return {
    offer,
    decode: (call) => decodeCall(offer(), call),
    needsApproval: (call) => needsApproval(run, call),
    async run(decoded, circumstances) {
      const { turn = new Turn(), signal, fingerprint } = circumstances;
      const call = decoded.ok && !decoded.search && fingerprint ? { ...decoded, fingerprint } : decoded;
      const wasAborted = signal?.aborted;
      const outcome = await turn.run(call, () => start(call, circumstances), measure);
      if (wasAborted) throw signal?.reason;
      if (call.ok && searchOf(offer()) !== offer().search)
        for (const wireName of [call.wireName, ...namesFoundBy(outcome)]) offer().load(wireName);
      const cap = await turn.capOn(measure(outcome), limits.turnCharacters);
      return shown(outcome, cap, await answersTo(offer(), [outcome], limitsUnder(cap)));
    },
    show: (outcome, cap) => shown(outcome, cap, answersNowTo(offer(), [outcome], limitsUnder(cap))),
  };
}

/** No framework lets a tool write an item of additional tools. The provider's tool search stands in, if the model has it. */
export function searchOf({ search, provider }: Offer): SearchMode | undefined {
  return search === "additional" && !provider.hasToolSearch ? "append" : search;
}

/** Throws `invalid-option` for an option that would otherwise be ignored, or do harm. */
export function requireSupport({ name, searches, hasApprovals }: Framework, offer: Offer): void {
  const { search, programmatic, permissions } = offer.settings;
  const mode = searchOf(offer);
  requireOption(mode !== "native", `search.native does not work through ${name}. Leave it out.`);
  // The pair is never the default here, since a framework's own approvals go by a tool's name and cannot see through it.
  requireOption(
    !mode || search?.pair || searches.includes(mode),
    searches.length > 0
      ? `Through ${name}, this search could only add to the request's tools, which Claude refuses once it has thought. Use search: { pair: true }.`
      : `${name} takes an agent's tools once, so tool_search could load none. Use search: { pair: true }. Leave out search to offer all that allow permits.`,
  );
  requireOption(
    hasApprovals || !permissions.hasApprovals,
    `needsApproval does not work through ${name}, where a tool could change unnoticed while a person decides. Use toolset.step and resume, or leave it out and use ${name}'s own approvals.`,
  );
  requireOption(
    programmatic.length === 0,
    `programmatic does not work through ${name}. Leave it out, or run the loop with toolset.step.`,
  );
}

/** For arguments that a framework has parsed. A string must not be parsed a second time. */
export function asSent(input: unknown): unknown {
  return typeof input === "string" ? JSON.stringify(input) : input;
}

/** That of a server's tool as it is now. A framework that copies its tools shows it so, even after a refresh. */
export function fingerprintNow(offer: Offer, wireName: string): string | undefined {
  const tool = offer.catalog.everListed.get(wireName);
  return tool && fingerprintOf(tool);
}
