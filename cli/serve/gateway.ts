import type { Tool } from "@modelcontextprotocol/client";
import { cached } from "../../src/base/cache.js";
import type { McpResult } from "../../src/base/mcp.js";
import { messageOf } from "../../src/base/text.js";
import { SEARCH_TOOL_NAME } from "../../src/base/wire-name.js";
import { connectToolset } from "../../src/mcp/connect.js";
import { mcpProvider } from "../../src/mcp/profile.js";
import type { Overrides } from "../../src/policy/overrides.js";
import { type Provider, toProfile } from "../../src/profile/profile.js";
import { capResult } from "../../src/results/cap.js";
import { textResult } from "../../src/results/content.js";
import { DEFAULT_RESULTS, MAX_RESULTS } from "../../src/search/search-tool.js";
import type { ConvertedTool } from "../../src/tool/convert.js";
import type { Progress } from "../../src/toolset/call.js";
import { conversationOf } from "../../src/toolset/toolset.js";
import type { ConnectedToolset } from "../../src/toolset/types.js";
import { within } from "../stdio/streams.js";
import { describeCall } from "../tools/call-log.js";
import { toListed } from "./listing.js";
import type { GatewayLog } from "./log.js";
import { SearchPair } from "./pair.js";
import type { Upstream } from "./upstream.js";

/** What the flags of `toolwire serve` say. */
export interface GatewayOptions {
  provider: Provider | undefined;
  mode: "all" | "search" | "search-pair";
  overrides: Overrides;
  allow: string[] | undefined;
  resultCharacters: number | undefined;
}

/** What the host's request brings besides the call. */
export interface CallContext {
  signal: AbortSignal;
  onProgress: ((progress: Progress) => void) | undefined;
}

/** How long the first list waits for the slowest server. One that comes later is announced. */
const FIRST_LIST_MILLISECONDS = 4_000;

/** The tools of all the servers as one list, and each call's way to its server. It knows nothing of the transport. */
export class Gateway {
  /** Is called when the list is no longer the one that the host has. */
  onListChanged = (): void => {};
  readonly #toolset: ConnectedToolset;
  readonly #upstreams: Upstream[];
  readonly #options: GatewayOptions;
  readonly #log: GatewayLog;
  readonly #pair: SearchPair | undefined;
  readonly #started: Promise<void>;
  /** The host's list, as JSON. */
  #shown: string | undefined;

  /** Starts the servers side by side, and waits for none of them. */
  static async start(upstreams: Upstream[], options: GatewayOptions, log: GatewayLog): Promise<Gateway> {
    const { provider = mcpProvider(), mode, overrides, allow } = options;
    // Behind the pair a tool's schema is text in a result, where no provider's rules apply.
    const rules = { all: mcpProvider(provider), search: provider, "search-pair": mcpProvider() }[mode];
    const clients = Object.fromEntries(upstreams.map((upstream) => [upstream.name, upstream]));
    const search = mode === "all" ? undefined : {};
    // The host has a time limit of its own, and cancels.
    const toolset = await connectToolset(clients, toProfile({ ...rules, searchMode: "append", isHost: false }), {
      overrides,
      allow,
      search,
      timeout: Infinity,
    });
    return new Gateway(toolset, upstreams, options, log);
  }

  private constructor(toolset: ConnectedToolset, upstreams: Upstream[], options: GatewayOptions, log: GatewayLog) {
    this.#toolset = toolset;
    this.#upstreams = upstreams;
    this.#options = options;
    this.#log = log;
    const names = upstreams.map(({ name }) => name);
    this.#pair = options.mode === "search-pair" ? new SearchPair(names, options.provider ?? mcpProvider()) : undefined;
    // Not before the first list: an override would be said to match nothing while its server is still starting.
    let isStarting = true;
    for (const upstream of upstreams) upstream.onListed = () => this.#refresh(isStarting);
    this.#started = within(FIRST_LIST_MILLISECONDS, Promise.all(upstreams.map((each) => each.start()))).then(() => {
      isStarting = false;
      log.notes(toolset.notes);
    });
  }

  async list(): Promise<Tool[]> {
    if (this.#shown !== undefined) this.#retry();
    if (this.#options.mode === "all") await this.#started;
    const tools = this.#listed();
    const { name, dialect } = this.#options.provider ?? mcpProvider();
    if (tools.length > (dialect.maxTools ?? Infinity))
      this.#log.sayOnce(
        `${name} takes ${dialect.maxTools} tools, and ${tools.length} are listed. Use --search or --allow.`,
      );
    this.#shown = JSON.stringify(tools);
    return tools;
  }

  async call(name: string, sent: unknown, context: CallContext): Promise<McpResult> {
    const pair = this.#pair;
    const outer = pair?.decode(name, sent);
    if (!pair || !outer) return this.#run(name, sent, context);
    describeCall(name, outer).forEach(this.#log.say);
    if (!outer.ok) return textResult(outer.error.message, true);
    const { query, limit = DEFAULT_RESULTS, name: inner, arguments: args } = outer.arguments;
    if (name === SEARCH_TOOL_NAME) return this.#search(pair, query as string, limit as number);
    return inner === SEARCH_TOOL_NAME ? this.call(inner, args, context) : this.#run(inner as string, args, context);
  }

  /** The server's own, even where it is not listed. */
  outputSchemaOf(name: string): Tool["outputSchema"] {
    const source = conversationOf(this.#toolset).offer().get(name)?.shown.source as Tool | undefined;
    return source?.outputSchema;
  }

  async #search(pair: SearchPair, query: string, limit: number): Promise<McpResult> {
    await this.#started;
    this.#retry();
    const cards = await this.#toolset.find(query, { limit: Math.min(limit, MAX_RESULTS) });
    return textResult(pair.describe(cards.flatMap(({ wireName }) => this.#entry(wireName))));
  }

  async #run(name: string, sent: unknown, context: CallContext): Promise<McpResult> {
    const toolset = this.#toolset;
    if (name === SEARCH_TOOL_NAME) await this.#started;
    // A host may call from a list that it has kept from an earlier run.
    else if (!conversationOf(toolset).offer().get(name)) await this.#awaitOwnerOf(name);
    const call = toolset.decode({ name, arguments: sent });
    describeCall(name, call).forEach(this.#log.say);
    if (!call.ok) return textResult(call.error.message, true);

    const loaded = toolset.loaded.length;
    const { result = { content: [] } } = await toolset.run(call, context);
    if (toolset.loaded.length > loaded) this.#announce();
    if (call.search) this.#retry();
    return call.search ? result : finish(result, this.#options.resultCharacters, call.notice);
  }

  async #awaitOwnerOf(name: string): Promise<void> {
    const owner = this.#upstreams.find((upstream) => name.startsWith(`${upstream.name}__`));
    await (owner ? owner.hasListed || owner.start() : this.#started);
  }

  /** A server that has never listed has no tool whose call could start it again. */
  #retry(): void {
    for (const upstream of this.#upstreams) if (!upstream.hasListed) void upstream.start();
  }

  async #refresh(isStarting: boolean): Promise<void> {
    await this.#toolset.refresh().catch((error: unknown) => this.#log.sayOnce(messageOf(error)));
    if (!isStarting) this.#log.notes(this.#toolset.notes);
    this.#announce();
  }

  #announce(): void {
    if (this.#shown !== undefined && this.#shown !== JSON.stringify(this.#listed())) this.onListChanged();
  }

  #listed(): Tool[] {
    const offered = conversationOf(this.#toolset).offer().listed();
    return this.#pair?.listed ?? offered.flatMap(({ wireName }) => this.#entry(wireName));
  }

  #entry(wireName: string): Tool | [] {
    const definition = conversationOf(this.#toolset).offer().get(wireName)?.shown;
    return definition ? this.#entryOf(definition) : [];
  }

  readonly #entryOf = cached((definition: ConvertedTool): Tool => {
    const { provider, resultCharacters } = this.#options;
    const { listed, faults } = toListed(definition, {
      showsWireSchema: provider !== undefined && !this.#pair,
      showsOutputSchema: resultCharacters === undefined,
    });
    for (const field of faults) this.#log.sayOnce(`${listed.name}: its ${field} is malformed, and is not passed on.`);
    return listed;
  });
}

/** The result as the host gets it: within the limit, and then the line that tells the model of a drop. */
function finish(result: McpResult, limit: number | undefined, notice: string | undefined): McpResult {
  const capped = limit === undefined ? result : capResult(result, limit);
  if (!notice) return capped;
  const { content = [] } = capped as { content?: object[] };
  return { ...capped, content: [...content, ...textResult(notice).content] };
}
