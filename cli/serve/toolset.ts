import { specTypeSchemas, type Tool } from "@modelcontextprotocol/client";
import { cached } from "../../src/base/cache.js";
import { isObject, type JsonObject, setOwn } from "../../src/base/json.js";
import type { McpTool } from "../../src/base/mcp.js";
import { messageOf, quote } from "../../src/base/text.js";
import type { Catalog } from "../../src/catalog/catalog.js";
import type { ToolInfo } from "../../src/catalog/tool-info.js";
import { mcpProvider } from "../../src/mcp/profile.js";
import type { Overrides } from "../../src/policy/overrides.js";
import { toolMatcher } from "../../src/policy/tool-keys.js";
import { type Provider, toProfile } from "../../src/profile/profile.js";
import type { ConvertedTool } from "../../src/tool/convert.js";
import { catalogFor, settingsFrom } from "../../src/toolset/settings.js";
import { conversationOf, openToolset } from "../../src/toolset/toolset.js";
import type { Toolset } from "../../src/toolset/types.js";
import { outputSchemaForHost } from "../relay/output-schema.js";
import type { Host } from "./host.js";
import type { Upstream } from "./upstream.js";

/** What the flags of `toolwire serve` say of tools. */
export interface ToolOptions {
  provider: Provider | undefined;
  mode: "all" | "search" | "search-pair";
  overrides: Overrides;
  allow: string[] | undefined;
  deny: string[];
  resultCharacters: number | undefined;
}

/** An entry of the host's list. The search's own tools have no server. */
export interface Listed {
  upstream: Upstream | undefined;
  tool: Tool;
}

/** The tools of all the servers as one toolset, and as the host is shown them. It is empty until `readLists`. */
export class ServedTools {
  readonly toolset: Toolset;
  /** Takes up the servers' latest lists. */
  readonly readLists: () => void;
  /** With the denied tools too. */
  readonly #all: Toolset;
  readonly #upstreams: readonly Upstream[];
  readonly #flags: ToolOptions;
  readonly #host: Host;

  constructor(upstreams: readonly Upstream[], flags: ToolOptions, host: Host) {
    this.#upstreams = upstreams;
    this.#flags = flags;
    this.#host = host;
    const { provider = mcpProvider(), mode, overrides, allow, deny } = flags;
    const rules: Record<typeof mode, Provider> = {
      all: mcpProvider(provider),
      // A search must stop loading at the provider's limit on tools.
      search: { ...provider, searchMode: "append", isHost: true },
      // Behind the pair, the host could not keep an app's own tools from the model.
      "search-pair": { ...mcpProvider(provider), isHost: false },
    };
    const options = { overrides, allow, search: mode === "all" ? undefined : { pair: mode === "search-pair" } };
    const settings = settingsFrom(toProfile(rules[mode]), options);
    const read = (earlier?: Catalog): Catalog => {
      const lists = upstreams.map(({ name, tools = [] }) => [name, tools as McpTool[]]);
      return catalogFor(Object.fromEntries(lists), settings, options, undefined, earlier);
    };
    let catalog = read();
    this.readLists = () => {
      try {
        catalog = read(catalog);
      } catch (error) {
        host.log.sayOnce(messageOf(error));
      }
    };
    this.#all = openToolset({ catalog: () => catalog }, settings);
    const isServed = (tool: ToolInfo): boolean => !deny.some((key) => this.#denies(key, tool));
    this.toolset = deny.length > 0 ? this.#all.fork({ allow: isServed }) : this.#all;
  }

  listed(): Listed[] {
    return conversationOf(this.toolset).offer().listed().map(this.#entryOf);
  }

  /** For a call that the toolset has accepted. */
  entryFor(wireName: string): Listed {
    return this.#entryOf(conversationOf(this.toolset).offer().get(wireName)?.shown as ConvertedTool);
  }

  /** An app's view calls a tool by its server's own name for it. That is clear if only one server with views has it. */
  nameForView(own: string): string | undefined {
    const listed = this.listed();
    const withViews = new Set(listed.filter(({ tool }) => tool._meta?.ui).map(({ upstream }) => upstream));
    const [only, other] = listed.filter(
      ({ upstream, tool }) => withViews.has(upstream) && tool.name === `${upstream?.name}__${own}`,
    );
    return other ? undefined : only?.tool.name;
  }

  /** Logs what the user should know of the tools and the flags. */
  report(): void {
    const { log } = this.#host;
    log.notes(this.toolset.notes);
    for (const key of this.#flags.deny)
      if (!this.#all.list().some((tool) => this.#denies(key, tool)))
        log.sayOnce(`--deny ${quote(key)} matches no tool.`);
  }

  /** A user may well name a tool as the host shows it, and that must not leave it served. */
  #denies(key: string, tool: ToolInfo): boolean {
    const servers = this.#upstreams.map(({ name }) => name);
    return toolMatcher(key, servers)(tool) || (key.includes("__") && toolMatcher(key)({ name: tool.wireName }));
  }

  /**
   * Hosts refuse the whole list for one malformed entry, so a field that is not as MCP says is left out. For
   * `inputSchema`, the wire schema stands in.
   */
  readonly #entryOf = cached((converted: ConvertedTool): Listed => {
    const { name } = converted.definition;
    const tool = { name, inputSchema: converted.conversion.schema } as Tool;
    for (const [key, value] of Object.entries(this.#fieldsOf(converted))) {
      if (value === undefined || value === null) continue;
      if (isWellFormed({ name, inputSchema: { type: "object" }, [key]: value })) setOwn<unknown>(tool, key, value);
      else this.#host.log.sayOnce(`${name}: its ${key} is malformed, and is not passed on.`);
    }
    return { upstream: this.#upstreams.find((upstream) => upstream.name === converted.server), tool };
  });

  #fieldsOf(tool: ConvertedTool): JsonObject {
    const { provider, mode, resultCharacters } = this.#flags;
    const { isModern } = this.#host;
    const { name: _own, inputSchema, outputSchema, execution, ...others } = tool.source as Tool;
    // A result that is shortened cannot keep its `structuredContent`, and hosts insist on it where there is a schema.
    const isKept = resultCharacters === undefined && mode !== "search-pair";
    // Only a modern host takes an output schema for other values than objects, and only an older one has `execution`.
    const isTaken = isModern || !isObject(outputSchema) || outputSchema.type === "object";
    return {
      ...others,
      description: provider ? tool.definition.description : tool.description,
      inputSchema: provider ? undefined : inputSchema,
      outputSchema: outputSchema && isKept && isTaken ? (outputSchemaForHost(outputSchema) ?? false) : undefined,
      execution: isModern ? undefined : execution,
    };
  }
}

function isWellFormed(tool: Tool): boolean {
  // SDK v1, which most hosts use, takes no `true` for a property.
  const properties = [tool.inputSchema, tool.outputSchema].flatMap((schema) => Object.values(schema?.properties ?? {}));
  try {
    // It overflows the stack on depths that `JSON.parse` took.
    JSON.stringify(tool);
    return properties.every(isObject) && !specTypeSchemas.Tool["~standard"].validate(tool).issues;
  } catch {
    return false;
  }
}
