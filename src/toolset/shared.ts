import { ToolwireError } from "../base/errors.js";
import { type Limits, resolveLimits } from "../base/limits.js";
import { type Note, type SchemaNote, schemaNote, toNote } from "../base/notes.js";
import { freeName } from "../base/text.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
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
  /** They come first in line for a provider's budget of strict tools. */
  strictByOverride: readonly ConvertedTool[];
  /** The search tool's wire name, whether search is on or not. No other tool has it. */
  searchName: string;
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

const RESERVED: SchemaNote = {
  code: "tool-pinned",
  message: "Offered from the start: a search cannot load it, since the provider reserves its name as a namespace.",
};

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
  const searchName = freeName(provider.searchToolName ?? SEARCH_TOOL_NAME, (name) => Boolean(catalog.get(name)));
  const searchTool = search && prepare(parseSearchTool(catalog.servers, limits, searchName));
  if (mustForgoStrict(provider, [...catalog.tools, ...(searchTool ? [searchTool] : [])])) {
    const strictDialect = `Sent without strict: ${provider.name} wants one value for all the tools, and not all are strict.`;
    return createShared(tools, { ...settings, provider: { ...provider, strictDialect } }, earlier, listingNotes);
  }

  const isNative = search?.native === true;
  const defined = isNative && earlier ? withEarlier(catalog, earlier.defined.tools) : catalog;
  const pinnedKeys = [...(search?.pinned ?? [])];
  const reservedNames = (isNative && provider.envelope.native?.reservedNames) || [];
  const reserved = reservedNames.flatMap((name) => catalog.get(name) ?? []);
  const pinned = new Set(search ? [...catalog.matching(pinnedKeys), ...reserved] : catalog.tools);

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
    strictByOverride: catalog.tools.filter(({ policy }) => policy.override.strict),
    searchName,
    searchToolFor({ isRestricted, allowed }) {
      if (!searchTool || !isRestricted) return searchTool;
      const inUse = catalog.servers.filter((server) => catalog.hasAny(server, (tool) => allowed.has(tool)));
      if (inUse.length === catalog.servers.length) return searchTool;
      return prepare({ ...searchTool, description: describeSearchTool(inUse) });
    },
    isNative,
    finder: new Finder(catalog.tools, search, earlier?.finder),
    notes: () => [
      ...(provider.notes ?? []).map((found) => toNote(undefined, "*", found)),
      ...catalog.leftOut,
      ...catalog.unmatchedOverrides,
      ...catalog.unmatchedKeys(pinnedKeys, "search.pinned"),
      ...reserved.map(({ server, name }) => toNote(server, name, RESERVED)),
      ...roomNotes,
      ...listingNotes,
    ],
  };
}

/** It is decided for the whole catalog, so that loading a tool never changes the others. */
function mustForgoStrict({ uniformStrict, strictDialect }: Provider, tools: ConvertedTool[]): boolean {
  return (
    uniformStrict === true && typeof strictDialect === "object" && tools.some(({ definition }) => !definition.strict)
  );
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
