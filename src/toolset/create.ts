import type { McpTool } from "../base/mcp.js";
import type { Api, Profile } from "../profile/profile.js";
import type { LocalTool } from "../tool/local.js";
import type { Tools } from "./catalog.js";
import { openToolset, requireFixable } from "./open.js";
import type { SearchOptions, ToolsetOptions } from "./options.js";
import { createShared, settingsFrom } from "./shared.js";
import type { Toolset, WithoutExecute } from "./toolset.js";

type Lists<Given, Tool> = readonly Tool[] | { readonly [Server in keyof Given]: readonly Tool[] };
type ServerOf<Given> = Given extends readonly unknown[]
  ? undefined
  : `${Exclude<keyof Given, symbol> & (string | number)}`;
/** Without the servers whose tools are all local. An empty list may stand for any tools. */
type RemoteOf<Given> = Given extends readonly unknown[]
  ? undefined
  : ServerOf<{
      [Server in keyof Given as Given[Server] extends readonly never[]
        ? Server
        : Given[Server] extends readonly LocalTool[]
          ? never
          : Server]: 0;
    }>;

/** Beside `Toolset` and not in its place, so that code which is generic in the tools still sees every member. */
type IfLocal<Given, Extra> = Given extends Lists<Given, LocalTool> ? Extra : unknown;

/**
 * Rewrites MCP tools for a provider, and turns the model's calls back into what their servers ask for.
 *
 * @example
 * const toolset = createToolset({ linear: linearTools }, openaiResponses());
 * const response = await openai.responses.create({ model, input, tools: toolset.tools });
 * const replies = await toolset.dispatch(response, (call) =>
 *   clients[call.server].callTool({ name: call.name, arguments: call.arguments }),
 * );
 */
export function createToolset<
  Given extends Lists<Given, McpTool>,
  Types extends Api,
  Search extends SearchOptions | undefined = undefined,
>(
  tools: Given,
  profile: Profile<Types>,
  options: ToolsetOptions<Search> = {},
): IfLocal<Given, WithoutExecute<Types, ServerOf<Given>, Search>> &
  Toolset<Types, ServerOf<Given>, Search, RemoteOf<Given>> {
  const settings = settingsFrom(profile, options);
  const shared = createShared(tools as Tools, settings);
  requireFixable(settings.permissions, shared);
  return openToolset(() => shared, settings.permissions, options.search?.loaded) as never;
}
