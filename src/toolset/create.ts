import type { McpTool } from "../base/mcp.js";
import type { Api, Profile } from "../profile/profile.js";
import type { LocalTool } from "../tool/local.js";
import type { Tools } from "./catalog.js";
import { openToolset, requireFixable } from "./open.js";
import type { SearchOptions, ToolsetOptions } from "./options.js";
import { createShared, settingsFrom } from "./shared.js";
import type { LocalToolset, Toolset } from "./toolset.js";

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

/** A toolset of local tools alone. */
export function createToolset<
  Given extends Lists<Given, LocalTool>,
  Types extends Api,
  Search extends SearchOptions | undefined = undefined,
>(
  tools: Given,
  profile: Profile<Types>,
  options?: ToolsetOptions<Search>,
): LocalToolset<Types, ServerOf<Given>, Search>;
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
  options?: ToolsetOptions<Search>,
): Toolset<Types, ServerOf<Given>, Search, RemoteOf<Given>>;
export function createToolset(tools: Tools, profile: Profile, options: ToolsetOptions = {}): Toolset {
  const settings = settingsFrom(profile, options);
  const shared = createShared(tools, settings);
  requireFixable(settings.permissions, shared);
  return openToolset(() => shared, settings.permissions, options.search?.loaded);
}
