import { requireOption, requireRecord, requireType } from "../base/errors.js";
import { getOwn, isObject, mapValues } from "../base/json.js";
import type { McpTool } from "../base/mcp.js";
import { type Note, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import type { Api, Profile } from "../profile/profile.js";
import { textResult } from "../results/content.js";
import { implementationOf, type LocalTool } from "../tool/local.js";
import type { Execute, Progress, ProgressOptions } from "../toolset/call.js";
import { Offer } from "../toolset/offer.js";
import { type SearchOptions, type ToolsetOptions, validateOptions } from "../toolset/options.js";
import { catalogFor, settingsFrom } from "../toolset/settings.js";
import { openToolset, type Source } from "../toolset/toolset.js";
import type { ConnectedToolset } from "../toolset/types.js";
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
type Server = McpClient | readonly LocalTool[];

/** A bare `[]` is likelier a server's tools, given in place of its client. */
type Stated<Clients> = { [Server in keyof Clients]: Clients[Server] extends readonly never[] ? McpClient : unknown };

/**
 * Lists the tools of named, connected MCP clients, takes lists of local tools beside them, and gives
 * a toolset that routes the model's calls back to them.
 *
 * @example
 * const toolset = await connectToolset({ linear, github }, anthropic());
 * const message = await claude.messages.create({ model, max_tokens, messages, tools: toolset.tools });
 * const { status, items } = await toolset.step(message, { signal });
 */
export async function connectToolset<
  Clients extends Readonly<Record<keyof Clients, Server>>,
  Types extends Api,
  Search extends SearchOptions | undefined = undefined,
>(
  clients: Clients & Stated<Clients>,
  profile: Profile<Types>,
  options: ConnectOptions<Search> = {},
): Promise<ConnectedToolset<Types, `${keyof Clients & (string | number)}`, Search>> {
  validateOptions(options, ["timeout", "onProgress"]);
  const { timeout, onProgress: onEveryProgress } = options;
  requireOption(
    timeout === undefined || (typeof timeout === "number" && timeout > 0),
    "timeout must be a number of milliseconds above 0, or Infinity.",
  );
  requireType(onEveryProgress, "function", "onProgress");
  const servers = requireClients(clients);
  const settings = settingsFrom(profile, options);
  let listed: Listed = { turn: 0, tools: {}, notes: [] };
  let catalog = catalogFor({}, settings, options);
  let turns = 0;

  /** If it throws, nothing has changed. Of overlapping refreshes, the one that started last wins. */
  async function refresh(): Promise<void> {
    const turn = ++turns;
    const listings = await listAll(servers);
    if (turn < listed.turn) return;
    const tools = mapValues(listings, (listing, server) => {
      const previous = getOwn(listed.tools, server) ?? [];
      return listing.isPartial && previous.length > 0 ? previous : (listing.tools as McpTool[]);
    });
    const notes = Object.entries(listings).flatMap(([server, { problem }]) =>
      problem ? toNote(server, "*", problem) : [],
    );
    const next = catalogFor(tools, settings, options, catalog);
    new Offer(next, settings).requireRoom();
    [catalog, listed] = [next, { turn, tools, notes }];
  }

  function execute({ onProgress = onEveryProgress }: ProgressOptions): Execute<string> {
    return (call, context) => {
      const [client, tool] = [getOwn(servers, call.server), catalog.find(call.server, call.name)];
      if (!client || isLocal(client) || !tool)
        return textResult("The tool was not run: its server no longer offers it.", true);
      const onprogress = onProgress && ((progress: Progress) => onProgress(progress, call));
      return callToolOn(client, tool.source, call.arguments, { ...context, timeout, onprogress });
    };
  }

  await refresh();
  const source = { catalog: () => catalog, notes: () => listed.notes.map((note) => ({ ...note })), refresh, execute };
  return openToolset(source as Source, settings, options.search?.loaded) as never;
}

/** What the servers last listed. */
interface Listed {
  turn: number;
  tools: Record<string, McpTool[]>;
  notes: Note[];
}

async function listAll(servers: Record<string, Server>): Promise<Record<string, Listing>> {
  const asked = Object.entries(servers).map(async ([server, client]) => [
    server,
    isLocal(client) ? { tools: client, isPartial: false } : await listToolsOf(client),
  ]);
  return Object.fromEntries(await Promise.all(asked));
}

function requireClients(clients: unknown): Record<string, Server> {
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

function isLocal(server: Server): server is readonly LocalTool[] {
  return Array.isArray(server);
}
