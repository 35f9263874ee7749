import { requireKnownKeys, requireNames, requireOneOf, requireOption, requireType } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import type { ToolInfo } from "../catalog/tool-info.js";
import { type Overrides, validateOverrides } from "../policy/overrides.js";
import type { ResultStore } from "../results/store.js";
import type { RankingOptions } from "../search/finder.js";
import type { DispatchOptions, Outcome, ProgressOptions, ToolCall } from "./call.js";

/** The `search` option of a toolset. */
export interface SearchOptions extends RankingOptions {
  /** Tools that are offered from the start, named as in `overrides`. */
  pinned?: readonly string[] | undefined;
  /** An earlier toolset's `loaded`, to resume its conversation. */
  loaded?: readonly string[] | undefined;
  /** `true` uses the provider's own search, on OpenAI Responses and Anthropic. `false` appends found tools to `tools`. */
  native?: boolean | undefined;
  /** Offers two fixed tools on any API: `tool_search` shows schemas, and `tool_call` runs any tool by its name. */
  pair?: boolean | undefined;
}

/** What a toolset may use. A fork's are applied on top of its parent's. */
export interface PermissionOptions {
  /** The only tools that are offered, found or run: by keys as in `overrides`, or by a test of each tool. */
  allow?: readonly string[] | ((tool: ToolInfo) => boolean | undefined) | undefined;
  /** By keys as in `overrides`: values that are set on every call to a tool that declares them, and hidden from the model. */
  fixed?: Readonly<Record<string, Readonly<JsonObject>>> | undefined;
  /** The calls that wait for a person: by keys as in `overrides`, or by a test, from which only `false` means "run it". */
  needsApproval?: readonly string[] | ((call: ToolCall) => boolean | PromiseLike<boolean>) | undefined;
}

/** The options of `fork`. */
export interface ForkOptions extends PermissionOptions {
  /** The wire names of the tools to start with. The default is a copy of the parent's. */
  loaded?: readonly string[] | undefined;
  /** Hears of this fork's calls, as its parent's listener does. */
  onOutcome?: ToolsetOptions["onOutcome"];
}

/** The options of `createToolset`. */
export interface ToolsetOptions<Search extends SearchOptions | undefined = SearchOptions | undefined>
  extends PermissionOptions {
  overrides?: Overrides | undefined;
  /** Offers `tool_search` in place of all the tools, and loads those that it finds. */
  search?: Search;
  /** Keeps the whole of a result that is cut, and offers `read_result` for it. The default store is this toolset's memory. */
  readResult?: boolean | { store: ResultStore } | undefined;
  /** The tools that the provider's sandbox may call from the model's code, by keys as in `overrides`. */
  programmatic?: readonly string[] | undefined;
  /** Hears of every call as it ends, refused and declined ones too. It is not awaited, and what it throws is ignored. */
  onOutcome?: ((outcome: Outcome) => unknown) | undefined;
  limits?: Partial<Limits> | undefined;
}

/** The options of `toolset.find`. */
export interface FindOptions {
  /** How many cards to give at most. */
  limit?: number | undefined;
  /** Once it aborts, the search waits for `embed` no longer, and answers by words alone. */
  signal?: AbortSignal | undefined;
}

const SHARED = ["allow", "fixed", "needsApproval", "onOutcome"];

/** Throws `invalid-option` for the first that is wrong. `further` are those of a connected toolset. */
export function validateForkOptions(options: ForkOptions, further: readonly string[]): void {
  requireKnownKeys(options, ["loaded", ...SHARED, "profile", ...further], "fork's options");
  requireNames(options.loaded, "loaded");
  requireType(options.onOutcome, "function", "onOutcome");
}

/** The same for a new toolset. */
export function validateOptions(options: ToolsetOptions, further: readonly string[] = []): void {
  requireKnownKeys(
    options,
    ["overrides", "search", "limits", ...SHARED, "readResult", "programmatic", ...further],
    "options",
  );
  const { overrides, search, readResult = false } = options;
  if (overrides !== undefined) validateOverrides(overrides);
  requireType(options.onOutcome, "function", "onOutcome");
  requireNames(options.programmatic, "programmatic");
  if (typeof readResult !== "boolean") {
    const isStore = typeof readResult?.store?.get === "function" && typeof readResult.store.set === "function";
    requireOption(isStore, "readResult must be true, or { store } with get(key) and set(key, text), such as a Map.");
    requireKnownKeys(readResult, ["store"], "readResult");
  }
  if (search === undefined) return;
  requireOption(typeof search === "object", "search must be an object. Pass {} for the defaults, or leave it out.");
  requireKnownKeys(search, ["pinned", "loaded", "native", "pair", "embed", "embedWeight"], "search");
  const { embed, embedWeight = 1 } = search;
  requireType(embed, "function", "search.embed");
  requireOption(Number.isFinite(embedWeight) && embedWeight > 0, "search.embedWeight must be a number above 0.");
  requireNames(search.pinned, "search.pinned");
  requireNames(search.loaded, "search.loaded");
  requireOneOf(search.native, [true, false], "search.native");
  requireOneOf(search.pair, [true, false], "search.pair");
  requireOption(!(search.native && search.pair), "search.native and search.pair are two ways to search. Choose one.");
}

/** The same for `step` and its kin, which each take the `known` ones. */
export function validateRunOptions(
  options: unknown,
  known: readonly string[],
): asserts options is DispatchOptions & ProgressOptions<string | undefined> {
  requireKnownKeys(options, known, "The last argument");
  const { concurrency = 1, signal, ...functions } = options as DispatchOptions;
  requireOption(
    concurrency === Infinity || (Number.isInteger(concurrency) && concurrency >= 1),
    "concurrency must be a whole number, 1 or more.",
  );
  requireOption(!signal || typeof signal.addEventListener === "function", "signal must be an AbortSignal.");
  for (const [name, value] of Object.entries(functions)) requireType(value, "function", name);
}
