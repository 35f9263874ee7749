import { requireOption, requireRecord } from "../base/errors.js";
import { isObject } from "../base/json.js";
import { DEFAULT_LIMITS, type Limits } from "../base/limits.js";
import type { McpTool } from "../base/mcp.js";
import { type Note, orSchemaError, SchemaError, type SchemaNote, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import { type Overrides, overrideFinder } from "../policy/overrides.js";
import { toolMatcher, unmatchedKey } from "../policy/tool-keys.js";
import { Finder, type RankingOptions } from "../search/finder.js";
import { wireNameOf } from "../tool/names.js";
import { hasName, NAMELESS, type ParsedTool, parseTool, unmatchedPath } from "../tool/parse.js";

/** One server's tools, or those of several by the servers' names. */
export type Tools = readonly McpTool[] | Readonly<Record<string, readonly McpTool[]>>;

/** How a catalog reads its tools. */
export interface CatalogOptions {
  overrides?: Overrides | undefined;
  limits?: Limits | undefined;
  /** Throws `SchemaError` to leave a tool out. */
  admit?: ((tool: ParsedTool) => void) | undefined;
  /** Tools will be searched for, so a history may refer to one that its server has withdrawn. */
  search?: RankingOptions | undefined;
}

const DUPLICATE: SchemaNote = { code: "tool-duplicate", message: "Left out: an earlier tool has its name." };

/** Many tools, parsed once and indexed once, for any provider. It never changes: a new list makes a new catalog. */
export class Catalog {
  /** Those that can be used, in the order given. */
  readonly tools: ParsedTool[] = [];
  /** With a search, also those that earlier lists had, each in its first place. */
  readonly everListed: ReadonlyMap<string, ParsedTool>;
  readonly servers: string[];
  /** A note for each entry that is not among `tools`. */
  readonly leftOut: Note[] = [];
  readonly limits: Limits;
  readonly finder: Finder;
  readonly #overrides: Overrides;
  readonly #byServer = new Map<string | undefined, Map<string, ParsedTool>>();
  readonly #byWireName = new Map<string, ParsedTool>();

  /** Tools that have not changed since `earlier` keep their compiled validators and their vectors. */
  constructor(tools: Tools, options: CatalogOptions = {}, earlier?: Catalog) {
    const { overrides = {}, limits = DEFAULT_LIMITS, admit, search } = options;
    this.#overrides = overrides;
    this.limits = limits;
    const groups = groupsOf(tools);
    this.servers = groups.flatMap(([server]) => server ?? []);
    const overrideFor = overrideFinder(overrides, this.servers);
    for (const [server, list] of groups) {
      const byName = new Map<string, ParsedTool>();
      this.#byServer.set(server, byName);
      for (const source of list) {
        if (!hasName(source)) {
          this.leftOut.push(toNote(server, "", NAMELESS));
          continue;
        }
        const { name } = source;
        const override = overrideFor({ server, name });
        const tool = orSchemaError(() => {
          const parsed = parseTool(source, { server, override, limits, earlier: earlier?.find(server, name) });
          admit?.(parsed);
          return parsed;
        });
        if (tool instanceof SchemaError) this.leftOut.push(toNote(server, name, tool.note));
        else if (this.#isTaken(tool)) this.leftOut.push(toNote(server, name, DUPLICATE));
        else {
          this.tools.push(tool);
          this.#byWireName.set(tool.wireName, tool);
          byName.set(name, tool);
        }
      }
    }
    this.everListed = search && earlier ? new Map([...earlier.everListed, ...this.#byWireName]) : this.#byWireName;
    this.finder = new Finder(this.tools, search, earlier?.finder);
  }

  /** A server may list a name twice. Two different tools under one name are the doing of an override. */
  #isTaken(tool: ParsedTool): boolean {
    const first = this.#byWireName.get(tool.wireName);
    if (!first) return false;
    const [one, other] = [first, tool].map(({ server, name }) =>
      quote(server === undefined ? name : `${server}/${name}`),
    );
    const isOverridden = [first, tool].some(({ policy }) => policy.override.wireName);
    requireOption(one === other || !isOverridden, `${one} and ${other} would share the wireName "${tool.wireName}".`);
    return true;
  }

  /** By the name that a model calls. */
  get(wireName: string): ParsedTool | undefined {
    return this.#byWireName.get(wireName);
  }

  /** By the tool's own name. */
  find(server: string | undefined, name: string): ParsedTool | undefined {
    return this.#byServer.get(server)?.get(name);
  }

  /** The wire name of any tool, listed or not. */
  wireNameOf(server: string | undefined, name: string): string {
    return this.find(server, name)?.wireName ?? wireNameOf(server, name);
  }

  /** Whether a name is that of a listed tool, or would be but for an override or its being left out. */
  knows(wireName: string): boolean {
    if (this.#byWireName.has(wireName)) return true;
    const listed = [...this.tools, ...this.leftOut.map(({ server, tool }) => ({ server, name: tool }))];
    return listed.some(({ server, name }) => wireNameOf(server, name) === wireName);
  }

  /** Whether the server listed that name, even if the tool is left out. */
  lists(server: string | undefined, name: string): boolean {
    return this.find(server, name) !== undefined || this.notesOn(server, name).length > 0;
  }

  /** What was ignored in reading one tool, or why it is left out. An entry with no name is listed under `""`. */
  notesOn(server: string | undefined, name: string): Note[] {
    const ignored = this.find(server, name)?.readingNotes.map((found) => toNote(server, name, found)) ?? [];
    return [...ignored, ...this.leftOut.filter((note) => note.server === server && note.tool === name)];
  }

  /** The tools that any of these keys names, as in `overrides`. */
  matching(keys: readonly string[]): ParsedTool[] {
    const matchers = keys.map((key) => toolMatcher(key, this.servers));
    return this.tools.filter((tool) => matchers.some((names) => names(tool)));
  }

  /** A note for each of the keys in `option` that names no tool. */
  unmatchedKeys(keys: readonly string[], option: string): Note[] {
    return [...new Set(keys)]
      .filter((key) => this.matching([key]).length === 0)
      .map((key) => unmatchedKey(key, option));
  }

  /** A path in a shared override is a mistake only if none of the tools that it applies to has it. */
  get unmatchedOverrides(): Note[] {
    return Object.entries(this.#overrides).flatMap(([key, { properties = {} }]) => {
      const tools = this.matching([key]);
      const [first] = tools;
      if (!first) return this.unmatchedKeys([key], "overrides");
      const [server, name] = tools.length === 1 ? [first.server, first.name] : [undefined, key];
      return Object.keys(properties)
        .filter((pointer) => tools.every(({ policy }) => policy.unmatched.includes(pointer)))
        .map((pointer) => toNote(server, name, unmatchedPath(pointer)));
    });
  }
}

/** One server's list as `Tools`, under its name if it has one. */
export function underServer(tools: readonly unknown[], server: string | undefined): Tools {
  return (server === undefined ? tools : { [server]: tools }) as Tools;
}

function groupsOf(tools: Tools): [string | undefined, readonly McpTool[]][] {
  if (Array.isArray(tools)) return [[undefined, tools]];
  requireOption(isObject(tools), "The tools must be an array, or an object with an array for each server.");
  requireRecord(tools, "The tools");
  return Object.entries(tools).map(([server, list]) => {
    requireOption(
      Array.isArray(list),
      `The tools of server ${quote(server)} must be an array, such as (await client.listTools()).tools.`,
    );
    return [server, list];
  });
}
