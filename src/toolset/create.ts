import type { McpTool } from "../base/mcp.js";
import type { Tools } from "../catalog/catalog.js";
import type { Api, Profile } from "../profile/profile.js";
import type { LocalTool } from "../tool/local.js";
import { type SearchOptions, type ToolsetOptions, validateOptions } from "./options.js";
import { catalogFor, settingsFrom } from "./settings.js";
import { conversationOf, openToolset } from "./toolset.js";
import type { NoServer, Toolset, WithoutExecute, WithPrograms } from "./types.js";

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
 * const { status, items } = await toolset.step(response, (call) =>
 *   clients[call.server].callTool({ name: call.name, arguments: call.arguments }),
 * );
 */
export function createToolset<
  Given extends Lists<Given, McpTool>,
  Types extends Api,
  Search extends SearchOptions | undefined = undefined,
  Reads extends ToolsetOptions["readResult"] = undefined,
  Programs extends ToolsetOptions["programmatic"] = undefined,
>(
  tools: Given,
  profile: Profile<Types>,
  options: ToolsetOptions<Search> & { readResult?: Reads; programmatic?: Programs } = {},
): IfLocal<Given, WithoutExecute<WithPrograms<Types, Programs>, ServerOf<Given> | NoServer<Reads>, Search>> &
  Toolset<WithPrograms<Types, Programs>, ServerOf<Given> | NoServer<Reads>, Search, RemoteOf<Given>> {
  validateOptions(options);
  const settings = settingsFrom(profile, options);
  const catalog = catalogFor(tools as Tools, settings, options);
  const toolset = openToolset({ catalog: () => catalog }, settings, options.search?.loaded);
  conversationOf(toolset).offer().requireRoom();
  return toolset as never;
}
