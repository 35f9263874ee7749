// The tools that a toolset adds and answers itself. Permissions, `around` and approvals do not apply to them.

import { cached } from "../base/cache.js";
import { DEFAULT_LIMITS } from "../base/limits.js";
import type { McpTool } from "../base/mcp.js";
import { freeName } from "../base/text.js";
import type { Catalog } from "../catalog/catalog.js";
import type { Provider } from "../profile/profile.js";
import { describeSearchTool, searchTool } from "../search/search-tool.js";
import { type ParsedTool, parseTool } from "../tool/parse.js";
import type { Permitted } from "./permissions.js";

/** Each is under the name of the flag that its calls have, as in `call.search`. */
export interface OwnTools {
  search?: ParsedTool;
}

/** In the order in which a request lists them. */
export function ownToolsFor(catalog: Catalog, provider: Provider, { tools }: Permitted, search: unknown): OwnTools {
  if (!search) return {};
  const whole = parseOwn(catalog, searchTool(describeSearchTool(catalog.servers), "load"), provider.searchToolName);
  if (!tools) return { search: whole };
  // A server with no allowed tool is not named.
  const inUse = new Set<string | undefined>();
  for (const tool of tools.keys()) if (!inUse.has(tool.server) && catalog.get(tool.wireName)) inUse.add(tool.server);
  const servers = catalog.servers.filter((server) => inUse.has(server));
  return {
    search: servers.length < catalog.servers.length ? { ...whole, description: describeSearchTool(servers) } : whole,
  };
}

const parsedFor = cached((_: Catalog) => new Map<string, ParsedTool>());

/** Forks share it. The limits on schemas are for other people's, so only that on a call's size applies. */
function parseOwn(catalog: Catalog, tool: McpTool, wanted = tool.name): ParsedTool {
  const key = `${wanted} ${tool.description}`;
  const parsed =
    parsedFor(catalog).get(key) ??
    parseTool(tool, {
      override: { wireName: freeName(wanted, (name) => catalog.everListed.has(name)) },
      limits: { ...DEFAULT_LIMITS, argumentBytes: catalog.limits.argumentBytes },
    });
  parsedFor(catalog).set(key, parsed);
  return parsed;
}
