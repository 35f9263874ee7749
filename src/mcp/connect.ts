import { requireKnownKeys, requireOption } from "../base/errors.js";
import { getOwn, isObject, mapValues } from "../base/json.js";
import type { McpTool } from "../base/mcp.js";
import { toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import type { Api, Profile } from "../profile/profile.js";
import { textResult } from "../results/content.js";
import { hasName } from "../tool/parse.js";
import type { Execute } from "../toolset/call.js";
import { createLiveToolset, type LiveToolset } from "../toolset/internal.js";
import { type SearchOptions, TOOLSET_OPTIONS, type ToolsetOptions } from "../toolset/options.js";
import type { ConnectedToolset, Toolset } from "../toolset/toolset.js";
import { callToolOn, listToolsOf, type McpClient } from "./client.js";
import type { Listing } from "./listing.js";

/** The options of `connectToolset`. */
export interface ConnectOptions<Search extends SearchOptions | undefined = SearchOptions | undefined>
  extends ToolsetOptions<Search> {
  /** How many milliseconds one call may take, or `Infinity`. The default is the MCP SDK's, 60 seconds. */
  timeout?: number | undefined;
}

/**
 * Lists the tools of named, connected MCP clients, and gives a toolset that routes the model's calls back to them.
 *
 * @example
 * const toolset = await connectToolset({ linear, github }, anthropic());
 * const message = await claude.messages.create({ model, max_tokens, messages, tools: toolset.tools });
 * const replies = await toolset.dispatch(message, { signal });
 */
export async function connectToolset<
  Clients extends Readonly<Record<keyof Clients, McpClient>>,
  Types extends Api,
  Search extends SearchOptions | undefined = undefined,
>(
  clients: Clients,
  profile: Profile<Types>,
  options: ConnectOptions<Search> = {},
): Promise<ConnectedToolset<Types, `${keyof Clients & (string | number)}`, Search>> {
  requireKnownKeys(options, [...TOOLSET_OPTIONS, "timeout"], "options");
  const servers = new Servers(requireClients(clients), profile, options);
  await servers.refresh();
  return withRouting(servers.live.toolset, servers) as ConnectedToolset<
    Types,
    `${keyof Clients & (string | number)}`,
    Search
  >;
}

function requireClients(clients: unknown): Record<string, McpClient> {
  const isNamed = isObject(clients) && typeof clients.callTool !== "function";
  requireOption(isNamed, "The clients must be an object with one for each server, such as { linear: client }.");
  return mapValues(clients, (client, server) => {
    const isClient = isObject(client) && typeof client.request === "function" && typeof client.callTool === "function";
    requireOption(isClient, `The client of server ${quote(server)} must be an MCP Client, with request and callTool.`);
    return client as unknown as McpClient;
  });
}

/** What a toolset and its forks know of their servers. */
class Servers {
  readonly live: LiveToolset;
  readonly #clients: Record<string, McpClient>;
  readonly #timeout: number | undefined;
  #tools: Record<string, McpTool[]> = {};
  #started = 0;
  #applied = 0;

  constructor(clients: Record<string, McpClient>, profile: Profile, { timeout, ...options }: ConnectOptions) {
    requireOption(
      timeout === undefined || (typeof timeout === "number" && timeout > 0),
      "timeout must be a number of milliseconds above 0, or Infinity.",
    );
    this.#timeout = timeout;
    this.#clients = clients;
    this.live = createLiveToolset(profile, options);
  }

  async refresh(): Promise<void> {
    const turn = ++this.#started;
    const asked = Object.entries(this.#clients).map(async ([server, client]) => [server, await listToolsOf(client)]);
    const listings: Record<string, Listing> = Object.fromEntries(await Promise.all(asked));
    if (turn < this.#applied) return;

    const tools = mapValues(listings, (listing, server) => {
      const previous = getOwn(this.#tools, server) ?? [];
      return listing.isPartial && previous.length > 0 ? previous : (listing.tools as McpTool[]);
    });
    const notes = Object.entries(listings).flatMap(([server, { problem }]) =>
      problem ? toNote(server, "*", problem) : [],
    );
    this.live.replace(tools, notes);
    this.#tools = tools;
    this.#applied = turn;
  }

  readonly execute: Execute<string | undefined> = ({ server = "", name, arguments: args }, context) => {
    const client = getOwn(this.#clients, server);
    const tool = getOwn(this.#tools, server)?.find((entry) => hasName(entry) && entry.name === name);
    if (!client || !tool) return textResult("The tool was not run: its server no longer offers it.", true);
    return callToolOn(client, tool, args, { ...context, timeout: this.#timeout });
  };
}

function withRouting(toolset: Toolset, servers: Servers): ConnectedToolset {
  const routing: Pick<ConnectedToolset<Api, string | undefined>, "run" | "dispatch" | "step" | "fork" | "refresh"> = {
    async run(call, context = {}) {
      requireKnownKeys(context, ["signal"], "The context of a connected toolset's run");
      return toolset.run(call, servers.execute, context);
    },
    dispatch: (response, options) => toolset.dispatch(response, servers.execute, options),
    step: (response, options) => toolset.step(response, servers.execute, options),
    fork: (options) => withRouting(toolset.fork(options), servers),
    refresh: () => servers.refresh(),
  };
  // By descriptor, since a spread would freeze the getters at their first values.
  const members = { ...Object.getOwnPropertyDescriptors(toolset), ...Object.getOwnPropertyDescriptors(routing) };
  return Object.defineProperties({}, members) as ConnectedToolset;
}
