import { requireOption } from "../base/errors.js";
import { resolveLimits } from "../base/limits.js";
import { Catalog, type Tools } from "../catalog/catalog.js";
import { type Profile, type Provider, providerOf } from "../profile/profile.js";
import { requireForModels } from "../tool/audience.js";
import type { ToolsetOptions } from "./options.js";
import { Permissions } from "./permissions.js";

/** What a toolset is made with, besides its tools. A fork has a copy, with its own changes. */
export interface Settings {
  provider: Provider;
  permissions: Permissions;
  search: { native: boolean; pinned: readonly string[] } | undefined;
}

/** Throws `invalid-option` for options that do not suit the profile. */
export function settingsFrom(profile: Profile, options: ToolsetOptions): Settings {
  const provider = providerOf(profile);
  const search = options.search && {
    native: options.search.native === true,
    pinned: [...(options.search.pinned ?? [])],
  };
  requireOption(
    !search?.native || provider.envelope.native,
    `${provider.name} has no native tool search: only OpenAI Responses and Anthropic do. Leave out search.native, and toolwire loads the tools itself.`,
  );
  return { provider, permissions: new Permissions(options), search };
}

/** Reads the tools for a toolset. `earlier` is the catalog that a refresh replaces. */
export function catalogFor(tools: Tools, { provider }: Settings, options: ToolsetOptions, earlier?: Catalog): Catalog {
  const { overrides, search } = options;
  const admit = provider.isHost ? undefined : requireForModels;
  return new Catalog(tools, { overrides, limits: resolveLimits(options.limits), search, admit }, earlier);
}
