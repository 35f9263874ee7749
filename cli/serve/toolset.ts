import type { McpTool } from "../../src/base/mcp.js";
import type { Catalog } from "../../src/catalog/catalog.js";
import type { ToolInfo } from "../../src/catalog/tool-info.js";
import { mcpProvider } from "../../src/mcp/profile.js";
import type { Overrides } from "../../src/policy/overrides.js";
import { toolMatcher } from "../../src/policy/tool-keys.js";
import { type Provider, toProfile } from "../../src/profile/profile.js";
import { catalogFor, settingsFrom } from "../../src/toolset/settings.js";
import { openToolset } from "../../src/toolset/toolset.js";
import type { Toolset } from "../../src/toolset/types.js";
import type { Upstream } from "./upstream.js";

/** What the flags of `toolwire serve` say of tools. */
export interface ToolOptions {
  provider: Provider | undefined;
  mode: "all" | "search" | "search-pair";
  overrides: Overrides;
  allow: string[] | undefined;
  deny: string[];
  resultCharacters: number | undefined;
}

/** The toolset that reads the gateway's calls. */
export interface Served {
  toolset: Toolset;
  /** Takes up the servers' latest lists. */
  readLists(): void;
  unmatchedDenials(): string[];
}

/** It has no tools until the lists are read. */
export function toolsetOver(upstreams: readonly Upstream[], flags: ToolOptions): Served {
  const { provider = mcpProvider(), mode, overrides, allow, deny } = flags;
  const rules: Record<typeof mode, Provider> = {
    all: mcpProvider(provider),
    // A search must stop loading at the provider's limit on tools.
    search: { ...provider, searchMode: "append", isHost: true },
    // Behind the pair, the host could not keep an app's own tools from the model.
    "search-pair": { ...mcpProvider(provider), isHost: false },
  };
  const options = { overrides, allow, search: mode === "all" ? undefined : { pair: mode === "search-pair" } };
  const settings = settingsFrom(toProfile(rules[mode]), options);
  const read = (earlier?: Catalog): Catalog => {
    const lists = upstreams.map(({ name, tools = [] }) => [name, tools as McpTool[]]);
    return catalogFor(Object.fromEntries(lists), settings, options, undefined, earlier);
  };
  let catalog = read();
  const toolset = openToolset({ catalog: () => catalog }, settings);
  const servers = upstreams.map(({ name }) => name);
  // A user may well name a tool as the host shows it, and that must not leave it served.
  const denies = (key: string) => (tool: ToolInfo) =>
    toolMatcher(key, servers)(tool) || (key.includes("__") && toolMatcher(key)({ name: tool.wireName }));
  return {
    toolset: deny.length > 0 ? toolset.fork({ allow: (tool) => !deny.some((key) => denies(key)(tool)) }) : toolset,
    readLists() {
      catalog = read(catalog);
    },
    unmatchedDenials: () => deny.filter((key) => !toolset.list().some(denies(key))),
  };
}
