// The tools that a toolset adds itself. Permissions, `around` and approvals do not apply to them.

import { cached } from "../base/cache.js";
import { DEFAULT_LIMITS } from "../base/limits.js";
import type { McpTool } from "../base/mcp.js";
import { freeName } from "../base/text.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import type { Catalog } from "../catalog/catalog.js";
import { READ_RESULT } from "../results/store.js";
import { CALL_TOOL_NAME, callTool, searchTool } from "../search/search-tool.js";
import { type ParsedTool, parseTool } from "../tool/parse.js";
import type { Permitted } from "./permissions.js";
import type { SearchMode, Settings } from "./settings.js";

/** A call to one of them has its key as a flag, as in `call.search`. One to `call` becomes that of the tool it names. */
export interface OwnTools {
  search?: ParsedTool;
  call?: ParsedTool;
  readResult?: ParsedTool;
}

/** In the order in which a request lists them. Each takes the first name that no server's tool has. */
export function ownToolsFor(catalog: Catalog, settings: Settings, permitted: Permitted, mode?: SearchMode): OwnTools {
  const free = (name: string): string => freeName(name, (taken) => catalog.everListed.has(taken));
  const own: OwnTools = {};
  if (mode) {
    const name = free(settings.provider.searchToolName ?? SEARCH_TOOL_NAME);
    const through = mode === "pair" ? free(CALL_TOOL_NAME) : undefined;
    const general = parseOwn(catalog, searchTool(catalog.servers, through), name);
    const servers = serversInUse(catalog, permitted);
    const namesAll = servers.length === catalog.servers.length;
    own.search = namesAll ? general : { ...general, description: searchTool(servers, through).description };
    if (through) own.call = parseOwn(catalog, callTool(name), through);
  }
  if (settings.results) own.readResult = parseOwn(catalog, READ_RESULT, free(READ_RESULT.name));
  return own;
}

/** The search tool names no server of which nothing is allowed. */
function serversInUse(catalog: Catalog, { tools }: Permitted): string[] {
  if (!tools) return catalog.servers;
  const inUse = new Set<string | undefined>();
  for (const tool of tools.keys()) if (!inUse.has(tool.server) && catalog.get(tool.wireName)) inUse.add(tool.server);
  return catalog.servers.filter((server) => inUse.has(server));
}

const parsedFor = cached((_: Catalog) => new Map<string, ParsedTool>());

/** Forks share it. The limits on schemas are for other people's, so only that on a call's size applies. */
function parseOwn(catalog: Catalog, tool: McpTool, wireName: string): ParsedTool {
  const key = `${wireName} ${tool.description}`;
  const limits = { ...DEFAULT_LIMITS, argumentBytes: catalog.limits.argumentBytes };
  const parsed = parsedFor(catalog).get(key) ?? parseTool(tool, { override: { wireName }, limits });
  parsedFor(catalog).set(key, parsed);
  return parsed;
}
