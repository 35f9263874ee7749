import { requireOption, requireRecord, requireType } from "../base/errors.js";
import { getOwn, isObject, mapValues } from "../base/json.js";
import type { McpTool } from "../base/mcp.js";
import { SchemaError, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import { infoOf } from "../catalog/tool-info.js";
import type { Api, Profile } from "../profile/profile.js";
import { textResult } from "../results/content.js";
import { implementationOf, type LocalTool } from "../tool/local.js";
import { hasName, type ParsedTool } from "../tool/parse.js";
import type { Progress, ProgressOptions, ToolCall } from "../toolset/call.js";
import { Offer } from "../toolset/offer.js";
import { type SearchOptions, type ToolsetOptions, validateOptions } from "../toolset/options.js";
import { catalogFor, settingsFrom } from "../toolset/settings.js";
import { openToolset, type Source } from "../toolset/toolset.js";
import type { ConnectedToolset, NoServer, WithPrograms } from "../toolset/types.js";
import { callToolOn, listToolsOf, type McpClient } from "./client.js";
import { faultInHeaderMarks } from "./header-marks.js";
import type { Listing } from "./listing.js";

/** The options of `connectToolset`. */
export interface ConnectOptions<Search extends SearchOptions | undefined = SearchOptions | undefined>
  extends ToolsetOptions<Search>,
    ProgressOptions {
  /** How many milliseconds one call may take, or `Infinity`. The default is the MCP SDK's, 60 seconds. */
  timeout?: number | undefined;
  /** Hears what a `refresh` brought, if anything. It is not awaited, and what it throws is ignored. */
  onChange?: ((change: ToolChange) => unknown) | undefined;
}

/** The allowed tools that differ after a refresh, by their wire names. */
export interface ToolChange {
  added: string[];
  changed: string[];
  removed: string[];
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
  Reads extends ToolsetOptions["readResult"] = undefined,
  Programs extends ToolsetOptions["programmatic"] = undefined,
>(
  clients: Clients & Stated<Clients>,
  profile: Profile<Types>,
  options: ConnectOptions<Search> & { readResult?: Reads; programmatic?: Programs } = {},
): Promise<
  ConnectedToolset<WithPrograms<Types, Programs>, `${keyof Clients & (string | number)}` | NoServer<Reads>, Search>
> {
  validateOptions(options, ["timeout", "onProgress", "onChange"]);
  const { timeout, onProgress: onEveryProgress, onChange } = options;
  requireOption(
    timeout === undefined || (typeof timeout === "number" && timeout > 0),
    "timeout must be a number of milliseconds above 0, or Infinity.",
  );
  requireType(onEveryProgress, "function", "onProgress");
  requireType(onChange, "function", "onChange");
  const servers = requireClients(clients);
  const settings = settingsFrom(profile, options);
  let catalog = catalogFor({}, settings, options);
  let listings: Record<string, Listing> = {};
  let [started, applied] = [0, 0];

  /** If it throws, nothing has changed. Of overlapping refreshes, the one that started last wins. */
  async function refresh(): Promise<void> {
    const number = ++started;
    const latest = await listAll(servers);
    if (number < applied) return;
    for (const [server, listing] of Object.entries(latest)) {
      const previous = getOwn(listings, server)?.tools;
      if (listing.isPartial && previous?.length) listing.tools = previous;
    }
    const tools = mapValues(latest, (listing) => listing.tools as McpTool[]);
    const offer = new Offer(catalogFor(tools, settings, options, requireValidMarks, catalog), settings);
    offer.requireRoom();
    const change = onChange && applied > 0 && changeBetween(new Offer(catalog, settings), offer);
    [catalog, listings, applied] = [offer.catalog, latest, number];
    // The change is made, so a listener that fails must not say otherwise.
    if (change) (async () => onChange(change))().catch(() => {});
  }

  function sourceFor(routes: Record<string, Server>): Source {
    return {
      catalog: () => catalog,
      notes: () =>
        Object.entries(listings).flatMap(([server, { problem }]) => (problem ? toNote(server, "*", problem) : [])),
      refresh,
      through: (own) => sourceFor(requireOwnClients(own, servers)),
      execute:
        ({ onProgress = onEveryProgress }) =>
        (call, context) => {
          const client = getOwn(routes, String(call.server)) as McpClient | undefined;
          if (!client) return textResult("The tool was not run: this user has no connection to its server.", true);
          const { source } = catalog.find(call.server, call.name) as ParsedTool;
          const onprogress = onProgress && ((progress: Progress) => onProgress(progress, call as ToolCall<string>));
          return callToolOn(client, source, call.arguments, { ...context, timeout, onprogress });
        },
    };
  }

  await refresh();
  return openToolset(sourceFor(servers), settings, options.search?.loaded) as never;
}

async function listAll(servers: Record<string, Server>): Promise<Record<string, Listing>> {
  const asked = Object.entries(servers).map(async ([server, client]) => [
    server,
    isLocal(client) ? { tools: client, isPartial: false } : inNameOrder(await listToolsOf(client)),
  ]);
  return Object.fromEntries(await Promise.all(asked));
}

/** A server's own order may differ on each connection, and a request's prefix must not. */
function inNameOrder(listing: Listing): Listing {
  const nameOf = (tool: unknown): string => (hasName(tool) ? tool.name : "");
  const compare = (one: unknown, other: unknown): number =>
    Number(nameOf(one) > nameOf(other)) - Number(nameOf(one) < nameOf(other));
  return { ...listing, tools: listing.tools.toSorted(compare) };
}

function requireValidMarks({ source }: ParsedTool): void {
  const fault = implementationOf(source) ? undefined : faultInHeaderMarks(source.inputSchema);
  if (fault) throw new SchemaError("tool-header-invalid", `${fault}.`);
}

function changeBetween(earlier: Offer, later: Offer): ToolChange | undefined {
  const fingerprintsIn = (offer: Offer): Map<string, string> =>
    new Map(offer.allowed().map((tool) => [tool.wireName, infoOf(tool).fingerprint]));
  const [before, after] = [fingerprintsIn(earlier), fingerprintsIn(later)];
  const names = [...after.keys()];
  const added = names.filter((name) => !before.has(name));
  const changed = names.filter((name) => before.has(name) && before.get(name) !== after.get(name));
  const removed = [...before.keys()].filter((name) => !after.has(name));
  return added.length + changed.length + removed.length > 0 ? { added, changed, removed } : undefined;
}

function requireOwnClients(clients: unknown, servers: Record<string, Server>): Record<string, Server> {
  return mapValues(requireClients(clients), (client, server) => {
    const theirs = getOwn(servers, server);
    requireOption(
      theirs && isLocal(theirs) === isLocal(client),
      `The toolset has no MCP server named ${quote(server)} for a fork's client.`,
    );
    requireOption(
      !isLocal(client) || client === theirs,
      `A fork keeps the local tools of ${quote(server)}, and takes no others.`,
    );
    return client;
  });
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
