import { requireOption } from "../base/errors.js";
import { resolveLimits } from "../base/limits.js";
import { Catalog, type Tools } from "../catalog/catalog.js";
import { type Profile, type Provider, providerOf } from "../profile/profile.js";
import { PAGE_CHARACTERS, type ResultStore, StoredResults } from "../results/store.js";
import type { ParsedTool } from "../tool/parse.js";
import { requireForModels } from "../tool/parse.js";
import type { Outcome } from "./call.js";
import type { ForkOptions, SearchOptions, ToolsetOptions } from "./options.js";
import { Permissions } from "./permissions.js";
import { canDeferAll } from "./request-limits.js";

/** What a toolset is made with, besides its tools. A fork has a copy, with its own changes. */
export interface Settings {
  provider: Provider;
  permissions: Permissions;
  search: (Pick<SearchOptions, "native" | "pair"> & { pinned: readonly string[] }) | undefined;
  programmatic: readonly string[];
  listeners: readonly ((outcome: Outcome) => unknown)[];
  /** With `readResult`: where cut results are kept, and the application's own store if that is behind it. */
  results: StoredResults | undefined;
  store: ResultStore | undefined;
}

/**
 * How a search gives the model the tools that it finds. All but `"append"` leave the request's `tools` as they were.
 * `"native"` is the provider's own search, in which the application can load nothing.
 */
export type SearchMode = NonNullable<Provider["searchMode"]> | "native";

/** Copies the options, so that later changes to them have no effect. */
export function settingsFrom(profile: Profile, options: ToolsetOptions): Settings {
  const { search, programmatic = [], readResult, onOutcome } = options;
  const store = typeof readResult === "object" ? readResult.store : undefined;
  return {
    provider: providerOf(profile),
    permissions: new Permissions(options),
    search: search && { native: search.native, pair: search.pair, pinned: [...(search.pinned ?? [])] },
    programmatic: [...programmatic],
    listeners: onOutcome ? [onOutcome] : [],
    results: readResult ? new StoredResults(store) : undefined,
    store,
  };
}

/** A fork adds to its parent's permissions and listeners, and has no share in the results that it keeps in memory. */
export function forkSettings(parent: Settings, options: ForkOptions & { profile?: Profile | undefined }): Settings {
  const { profile, onOutcome } = options;
  return {
    ...parent,
    provider: profile === undefined ? parent.provider : providerOf(profile),
    permissions: new Permissions(options, parent.permissions),
    listeners: onOutcome ? [...parent.listeners, onOutcome] : parent.listeners,
    results: parent.results && new StoredResults(parent.store),
  };
}

/** Throws `invalid-option` for a search that the provider lacks. */
export function searchModeOf({ search, provider }: Settings, catalog: Catalog): SearchMode | undefined {
  if (!search) return undefined;
  if (search.native) {
    const message = `${provider.name} has no native tool search: only OpenAI Responses and Anthropic do. Leave out search.native.`;
    requireOption(provider.envelope.native, message);
    return "native";
  }
  if (search.pair || search.native === false) return search.pair ? "pair" : "append";
  const { searchMode = "append" } = provider;
  const mode = searchMode === "deferred" && !canDeferAll(provider)(catalog) ? "pair" : searchMode;
  return mode === "pair" && search.pair === false ? "append" : mode;
}

/** Reads the tools for a toolset. `admit` may leave more of them out, and `earlier` is the catalog that a refresh replaces. */
export function catalogFor(
  tools: Tools,
  { provider }: Settings,
  options: ToolsetOptions,
  admit?: (tool: ParsedTool) => void,
  earlier?: Catalog,
): Catalog {
  const { overrides, search, readResult } = options;
  const limits = resolveLimits(options.limits);
  if (readResult) limits.resultCharacters = options.limits?.resultCharacters ?? PAGE_CHARACTERS;
  const admitToAll = (tool: ParsedTool): void => {
    if (!provider.isHost) requireForModels(tool);
    admit?.(tool);
  };
  return new Catalog(tools, { overrides, limits, search, admit: admitToAll }, earlier);
}
