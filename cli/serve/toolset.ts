import type { McpTool } from "../../src/base/mcp.js";
import type { Catalog } from "../../src/catalog/catalog.js";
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

/** A toolset, and the function that gives it the servers' latest lists. */
export function toolsetOver(upstreams: readonly Upstream[], flags: ToolOptions): [Toolset, () => void] {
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
  const denied = deny.map((key) =>
    toolMatcher(
      key,
      upstreams.map(({ name }) => name),
    ),
  );
  const toolset = openToolset({ catalog: () => catalog }, settings);
  const readLists = (): void => {
    catalog = read(catalog);
  };
  return [
    deny.length > 0 ? toolset.fork({ allow: (tool) => !denied.some((names) => names(tool)) }) : toolset,
    readLists,
  ];
}
