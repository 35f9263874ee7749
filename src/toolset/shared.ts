import { ToolwireError } from "../base/errors.js";
import { type Limits, resolveLimits } from "../base/limits.js";
import { type Note, schemaNote, toNote } from "../base/notes.js";
import type { Provider } from "../profile/profile.js";
import { Finder } from "../search/finder.js";
import { parseSearchTool } from "../search/search-tool.js";
import { type ConvertedTool, convertTool } from "../tool/convert.js";
import type { ParsedTool } from "../tool/parse.js";
import type { Dialect } from "../wire/dialect.js";
import { Catalog, type Tools } from "./catalog.js";
import { type ToolsetOptions, validateOptions } from "./options.js";

/** What a toolset and all its forks have in common. It never changes: a new list of tools makes a new one. */
export interface Shared {
  provider: Provider;
  limits: Limits;
  catalog: Catalog<ConvertedTool>;
  /** By wire name. With native search it keeps those that are no longer listed, since a history may refer to them. */
  defined: Pick<Catalog<ConvertedTool>, "tools" | "get">;
  /** Those that are offered from the start: all of them, unless there is a search. */
  pinned: readonly ConvertedTool[];
  searchTool: ConvertedTool | undefined;
  isNative: boolean;
  finder: Finder;
  /** On what is about no usable tool. */
  notes(): Note[];
}

/** Reads and converts the tools. `listingNotes` say what went wrong in getting them. */
export function createShared(
  tools: Tools,
  provider: Provider,
  options: ToolsetOptions,
  earlier?: Shared,
  listingNotes: Note[] = [],
): Shared {
  validateOptions(options, provider);
  const { overrides = {}, search } = options;
  const limits = resolveLimits(options.limits);
  const prepare = (tool: ParsedTool): ConvertedTool => convertTool(tool, provider);
  const catalog = new Catalog(tools, { overrides, limits, prepare }, earlier?.catalog);
  const pinnedKeys = [...(search?.pinned ?? [])];
  const pinned = search ? catalog.matching(pinnedKeys) : catalog.tools;
  const isNative = search?.native === true;

  const deferred = isNative ? provider.envelope.native?.deferred : undefined;
  if (deferred) requireRoom(catalog.tools.length - pinned.length, provider.name, deferred, "deferred tools");
  const roomNotes = requireRoom(pinned.length + (search ? 1 : 0), provider.name, provider.dialect, "tools");
  return {
    provider,
    limits,
    catalog,
    defined: isNative && earlier ? withEarlier(catalog.tools, earlier.defined.tools) : catalog,
    pinned,
    searchTool: search && prepare(parseSearchTool(catalog.servers, limits)),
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

function withEarlier(tools: ConvertedTool[], earlier: ConvertedTool[]): Shared["defined"] {
  const byWireName = new Map([...earlier, ...tools].map((tool) => [tool.wireName, tool]));
  return { tools: [...byWireName.values()], get: (wireName) => byWireName.get(wireName) };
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
