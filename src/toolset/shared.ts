import { ToolwireError } from "../base/errors.js";
import { type Limits, resolveLimits } from "../base/limits.js";
import { type Note, schemaNote, toNote } from "../base/notes.js";
import { type Profile, type Provider, providerOf } from "../profile/profile.js";
import { Finder } from "../search/finder.js";
import { describeSearchTool, parseSearchTool } from "../search/search-tool.js";
import { requireForModels } from "../tool/audience.js";
import { type ConvertedTool, convertTool } from "../tool/convert.js";
import type { ParsedTool } from "../tool/parse.js";
import type { Dialect } from "../wire/dialect.js";
import { Catalog, type Tools } from "./catalog.js";
import { type ToolsetOptions, validateOptions } from "./options.js";
import { type Access, Permissions } from "./permissions.js";

/** What a toolset and all its forks have in common. It never changes: a new list of tools makes a new one. */
export interface Shared {
  provider: Provider;
  limits: Limits;
  catalog: Catalog<ConvertedTool>;
  /** By wire name. With native search it keeps those that are no longer listed, since a history may refer to them. */
  defined: Pick<Catalog<ConvertedTool>, "tools" | "servers" | "get">;
  /** Those that are offered from the start, where they are allowed: all of them, unless there is a search. */
  pinned: ReadonlySet<ConvertedTool>;
  /** Its description names the servers, and only those that have an allowed tool. */
  searchToolFor(access: Access): ConvertedTool | undefined;
  isNative: boolean;
  finder: Finder;
  /** On what is about no usable tool. */
  notes(): Note[];
}

/** What a toolset is made with, besides its tools. */
export interface Settings {
  provider: Provider;
  options: ToolsetOptions;
  /** Those of the first toolset, which no fork can go beyond. */
  permissions: Permissions;
}

/** Throws `invalid-option` for a mistake in the options. */
export function settingsFrom(profile: Profile, options: ToolsetOptions): Settings {
  const provider = providerOf(profile);
  validateOptions(options, provider);
  return { provider, options, permissions: new Permissions(options) };
}

/** Reads and converts the tools. `listingNotes` say what went wrong in getting them. */
export function createShared(tools: Tools, settings: Settings, earlier?: Shared, listingNotes: Note[] = []): Shared {
  const { provider, options, permissions } = settings;
  const { overrides = {}, search } = options;
  const limits = resolveLimits(options.limits);
  const prepare = (tool: ParsedTool): ConvertedTool => convertTool(requireForModels(tool), provider);
  const catalog = new Catalog(tools, { overrides, limits, prepare }, earlier?.catalog);
  const searchTool = search && prepare(parseSearchTool(catalog.servers, limits));

  const isNative = search?.native === true;
  const defined = isNative && earlier ? withEarlier(catalog, earlier.defined.tools) : catalog;
  const pinnedKeys = [...(search?.pinned ?? [])];
  const pinned = new Set(search ? catalog.matching(pinnedKeys) : catalog.tools);

  const { allowed } = permissions.accessTo(defined);
  const offered = [...pinned].filter((tool) => allowed.has(tool)).length;
  const deferred = isNative ? provider.envelope.native?.deferred : undefined;
  if (deferred) requireRoom(allowed.size - offered, provider.name, deferred, "deferred tools");
  const roomNotes = requireRoom(offered + (search ? 1 : 0), provider.name, provider.dialect, "tools");
  return {
    provider,
    limits,
    catalog,
    defined,
    pinned,
    searchToolFor({ isRestricted, allowed }) {
      if (!searchTool || !isRestricted) return searchTool;
      const inUse = new Set(Array.from(allowed, ({ server }) => server));
      const description = describeSearchTool(catalog.servers.filter((server) => inUse.has(server)));
      return prepare({ ...searchTool, description });
    },
    isNative,
    finder: new Finder(catalog.tools, search, earlier?.finder),
    notes: () => [
      ...(provider.notes ?? []).map((found) => toNote(undefined, "*", found)),
      ...catalog.leftOut,
      ...catalog.unmatchedOverrides,
      ...catalog.unmatchedKeys(pinnedKeys, "search.pinned"),
      ...roomNotes,
      ...listingNotes,
    ],
  };
}

function withEarlier({ tools, servers }: Catalog<ConvertedTool>, earlier: ConvertedTool[]): Shared["defined"] {
  const byWireName = new Map([...earlier, ...tools].map((tool) => [tool.wireName, tool]));
  return { tools: [...byWireName.values()], servers, get: (wireName) => byWireName.get(wireName) };
}

function requireRoom(count: number, name: string, { maxTools = Infinity, safeTools }: Dialect, what: string): Note[] {
  if (count > maxTools) {
    const message = `${name} takes ${maxTools} ${what} at most, and this request would have ${count}. Offer fewer, or use the search option and pin only a few.`;
    throw new ToolwireError("too-many-tools", message);
  }
  if (count <= (safeTools ?? maxTools)) return [];
  const message = `${count} tools are within ${name}'s limit of ${maxTools}, but one of its documents says ${safeTools}.`;
  return [toNote(undefined, "*", schemaNote("tool-limit", message))];
}
