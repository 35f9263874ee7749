import { requireKnownKeys, requireNames, requireOneOf, requireOption, requireType } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import type { ToolInfo } from "../catalog/tool-info.js";
import { type Overrides, validateOverrides } from "../policy/overrides.js";
import type { RankingOptions } from "../search/finder.js";

/** The `search` option of a toolset. */
export interface SearchOptions extends RankingOptions {
  /** Tools that are offered from the start, named as in `overrides`. */
  pinned?: readonly string[] | undefined;
  /** An earlier toolset's `loaded`, to resume its conversation. */
  loaded?: readonly string[] | undefined;
  /** Uses the provider's deferred loading, so that `tools` never changes. OpenAI Responses and Anthropic have it. */
  native?: boolean | undefined;
}

/** What a toolset may use. A fork's are applied on top of its parent's. */
export interface PermissionOptions {
  /** The only tools that are offered, found or run: by keys as in `overrides`, or by a test of each tool. */
  allow?: readonly string[] | ((tool: ToolInfo) => boolean | undefined) | undefined;
  /** By keys as in `overrides`: values that are set on every call to a tool that declares them, and hidden from the model. */
  fixed?: Readonly<Record<string, Readonly<JsonObject>>> | undefined;
}

/** The options of `fork`. */
export interface ForkOptions extends PermissionOptions {
  /** The wire names of the tools to start with. The default is a copy of the parent's. */
  loaded?: readonly string[] | undefined;
}

/** The options of `createToolset`. */
export interface ToolsetOptions<Search extends SearchOptions | undefined = SearchOptions | undefined>
  extends PermissionOptions {
  overrides?: Overrides | undefined;
  /** Offers `tool_search` in place of all the tools, and loads those that it finds. */
  search?: Search;
  limits?: Partial<Limits> | undefined;
}

/** The options of `toolset.find`. */
export interface FindOptions {
  /** How many cards to give at most. */
  limit?: number | undefined;
  /** Once it aborts, the search waits for `embed` no longer, and answers by words alone. */
  signal?: AbortSignal | undefined;
}

/** Throws `invalid-option` for the first that is wrong. */
export function validateOptions(options: ToolsetOptions, further: readonly string[] = []): void {
  requireKnownKeys(options, ["overrides", "search", "limits", "allow", "fixed", ...further], "options");
  const { overrides, search } = options;
  if (overrides !== undefined) validateOverrides(overrides);
  if (search === undefined) return;
  requireKnownKeys(search, ["pinned", "loaded", "native", "embed", "embedWeight"], "search");
  const { embed, embedWeight = 1 } = search;
  requireType(embed, "function", "search.embed");
  requireOption(Number.isFinite(embedWeight) && embedWeight > 0, "search.embedWeight must be a number above 0.");
  requireNames(search.pinned, "search.pinned");
  requireNames(search.loaded, "search.loaded");
  requireOneOf(search.native, [true, false], "search.native");
}
