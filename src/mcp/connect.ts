import { requireKnownKeys, requireOption, requireRecord, requireType } from "../base/errors.js";
import { getOwn, isObject, mapValues } from "../base/json.js";
import type { McpTool } from "../base/mcp.js";
import { toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import type { Api, Profile } from "../profile/profile.js";
import { textResult } from "../results/content.js";
import { implementationOf, type LocalTool } from "../tool/local.js";
import { hasName } from "../tool/parse.js";
import type { Execute, Progress, ProgressOptions } from "../toolset/call.js";
import { createLiveToolset, type LiveToolset } from "../toolset/internal.js";
import { DISPATCH_OPTIONS, type SearchOptions, TOOLSET_OPTIONS, type ToolsetOptions } from "../toolset/options.js";
import type { ConnectedToolset, Toolset } from "../toolset/toolset.js";
import { callToolOn, listToolsOf, type McpClient } from "./client.js";
import type { Listing } from "./listing.js";

/** The options of `connectToolset`. */
export interface ConnectOptions<Search extends SearchOptions | undefined = SearchOptions | undefined>
  extends ToolsetOptions<Search>,
    ProgressOptions {
  /** How many milliseconds one call may take, or `Infinity`. The default is the MCP SDK's, 60 seconds. */
  timeout?: number | undefined;
}

/** Where one server's tools come from. */
type Source = McpClient | readonly LocalTool[];

/** A bare `[]` is likelier a server's tools, given in place of its client. */
type Stated<Clients> = { [Server in keyof Clients]: Clients[Server] extends readonly never[] ? McpClient : unknown };

/**
 * Lists the tools of named, connected MCP clients, takes lists of local tools beside them, and gives
 * a toolset that routes the model's calls back to them.
 *
 * @example
 * const toolset = await connectToolset({ linear, github }, anthropic());
 * const message = await claude.messages.create({ model, max_tokens, messages, tools: toolset.tools });
 * const replies = await toolset.dispatch(message, { signal });
 */
export async function connectToolset<
  Clients extends Readonly<Record<keyof Clients, Source>>,
  Types extends Api,
  Search extends SearchOptions | undefined = undefined,
>(
  clients: Clients & Stated<Clients>,
  profile: Profile<Types>,
  options: ConnectOptions<Search> = {},
): Promise<ConnectedToolset<Types, `${keyof Clients & (string | number)}`, Search>> {
  requireKnownKeys(options, [...TOOLSET_OPTIONS, "timeout", "onProgress"], "options");
  const servers = new Servers(requireClients(clients), profile, options);
  await servers.refresh();
  return withRouting(servers.live.toolset, servers) as ConnectedToolset<
    Types,
    `${keyof Clients & (string | number)}`,
    Search
  >;
}

function requireClients(clients: unknown): Record<string, Source> {
  const isNamed = isObject(clients) && typeof clients.callTool !== "function";
  requireOption(isNamed, "The clients must be an object with one for each server, such as { linear: client }.");
  requireRecord(clients, "The clients");
  return mapValues(clients, (client, server) => {
    if (Array.isArray(client) && client.every(implementationOf)) return client as LocalTool[];
    const isClient = isObject(client) && typeof client.request === "function" && typeof client.callTool === "function";
    requireOption(
      isClient,
      `The client of server ${quote(server)} must be an MCP Client, with request and callTool, or a list of tools from defineTool.`,
    );
    return client as unknown as McpClient;
  });
}

type OnProgress = ProgressOptions<string | undefined>["onProgress"];

/** What a toolset and its forks know of their servers. */
class Servers {
  readonly live: LiveToolset;
  readonly #clients: Record<string, Source>;
  readonly #timeout: number | undefined;
  readonly #onProgress: OnProgress;
  #tools: Record<string, McpTool[]> = {};
  #started = 0;
  #applied = 0;

  constructor(clients: Record<string, Source>, profile: Profile, { timeout, onProgress, ...options }: ConnectOptions) {
    requireOption(
      timeout === undefined || (typeof timeout === "number" && timeout > 0),
      "timeout must be a number of milliseconds above 0, or Infinity.",
    );
    requireType(onProgress, "function", "onProgress");
    this.#timeout = timeout;
    this.#onProgress = onProgress as OnProgress;
    this.#clients = clients;
    this.live = createLiveToolset(profile, options);
  }

  async refresh(): Promise<void> {
    const turn = ++this.#started;
    const asked = Object.entries(this.#clients).map(async ([server, client]) => [
      server,
      isLocal(client) ? { tools: client, isPartial: false } : await listToolsOf(client),
    ]);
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

  /** An `execute` that sends each call to its own server. */
  executor(onProgress = this.#onProgress): Execute<string | undefined> {
    requireType(onProgress, "function", "onProgress");
    return (call, context) => {
      const { server = "", name, arguments: args } = call;
      const client = getOwn(this.#clients, server);
      const tool = getOwn(this.#tools, server)?.find((entry) => hasName(entry) && entry.name === name);
      if (!client || isLocal(client) || !tool)
        return textResult("The tool was not run: its server no longer offers it.", true);
      const onprogress = onProgress && ((progress: Progress) => onProgress(progress, call));
      return callToolOn(client, tool, args, { ...context, timeout: this.#timeout, onprogress });
    };
  }
}

function isLocal(source: Source): source is readonly LocalTool[] {
  return Array.isArray(source);
}

function withRouting(toolset: Toolset, servers: Servers): ConnectedToolset {
  const route = <Options extends { onProgress?: OnProgress }>(
    [given, third]: [(Options | undefined)?, unknown?],
    known: string[],
  ) => {
    // Where a plain toolset has its options. Ignored, an `around` there would approve every call.
    requireOption(!isObject(third), "A connected toolset takes no execute, so its options are the second argument.");
    requireKnownKeys(given ?? {}, [...known, "onProgress"], "The second argument of a connected toolset's method");
    const { onProgress, ...options } = given ?? ({} as Options);
    return [servers.executor(onProgress), options] as const;
  };
  const routing: Pick<ConnectedToolset<Api, string | undefined>, "run" | "dispatch" | "step" | "fork" | "refresh"> = {
    run: async (call, ...rest) => toolset.run(call, ...route(rest, ["signal", "around"])),
    dispatch: async (response, ...rest) => toolset.dispatch(response, ...route(rest, DISPATCH_OPTIONS)),
    step: async (response, ...rest) => toolset.step(response, ...route(rest, DISPATCH_OPTIONS)),
    fork: (options) => withRouting(toolset.fork(options), servers),
    refresh: () => servers.refresh(),
  };
  // By descriptor, since a spread would freeze the getters at their first values.
  const members = { ...Object.getOwnPropertyDescriptors(toolset), ...Object.getOwnPropertyDescriptors(routing) };
  return Object.defineProperties({}, members) as ConnectedToolset;
}
