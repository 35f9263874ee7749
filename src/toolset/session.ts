import { type Note, schemaNote, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import { type ConvertedTool, notesOn } from "../tool/convert.js";
import { SEARCH_TOOL_NAME } from "../tool/names.js";
import type { ParsedTool } from "../tool/parse.js";
import type { Shared } from "./shared.js";
import { StrictBudget } from "./strict-budget.js";

/** One conversation's state: the tools that its requests offer. They only grow at the end, which keeps prompt caches warm. */
export class Session {
  readonly shared: Shared;
  /** Names that were asked for and could not be loaded. A refresh of the catalog may bring them back. */
  readonly missing: string[] = [];
  /** Loaded tools, pinned ones aside, in load order. */
  readonly #loaded = new Set<ConvertedTool>();
  readonly #pinned: ReadonlySet<ConvertedTool> | undefined;
  readonly #budget: StrictBudget;
  readonly #notes = new Map<string, Note>();

  constructor(shared: Shared, loaded: readonly string[]) {
    this.shared = shared;
    const { provider, catalog, defined, pinned, searchTool } = shared;
    this.#pinned = searchTool && new Set(pinned);
    this.#budget = new StrictBudget(provider, () => [
      // Whether they are loaded yet or not, so that the same tools are strict in whatever order they come.
      ...catalog.tools.filter(({ policy }) => policy.override.strict),
      ...this.#offered(),
      ...this.#deferred(),
    ]);
    for (const name of loaded) {
      const tool = defined.get(name);
      if (tool && this.load(tool)) continue;
      this.missing.push(name);
      const found = tool
        ? schemaNote("tool-limit", `${quote(name)} is not loaded again: ${provider.name} takes no more tools.`)
        : schemaNote("option-unmatched", `${quote(name)} in loaded matches no tool.`);
      this.report(toNote(undefined, name, found));
    }
  }

  get loaded(): string[] {
    return [...this.#loaded].map(({ wireName }) => wireName);
  }

  /** The tools that the model may call without a search, in the order of the request. */
  get offered(): ConvertedTool[] {
    return this.#offered().map((tool) => this.#budget.asSent(tool));
  }

  /** The request's `tools` field. */
  get tools(): unknown[] {
    const { envelope } = this.shared.provider;
    const native = this.shared.isNative ? envelope.native : undefined;
    const define = (tool: ConvertedTool): unknown => envelope.define(this.#budget.asSent(tool).definition);
    if (!native) return envelope.list(this.#offered().map(define));
    const [searchTool, ...pinned] = this.#offered() as [ConvertedTool, ...ConvertedTool[]];
    return [
      native.searchTool(this.#budget.asSent(searchTool).definition),
      ...envelope.list(pinned.map(define)),
      ...this.#deferred().map((tool) => native.deferred?.define(define(tool))),
    ];
  }

  get notes(): Note[] {
    const onTools = this.shared.defined.tools.flatMap((tool) => notesOn(this.#budget.asSent(tool)));
    return [...onTools, ...[...this.shared.notes(), ...this.#notes.values()].map((note) => ({ ...note }))];
  }

  /** Adds to this conversation's notes. A later one of the same code and tool takes the place of the earlier. */
  report(note: Note): void {
    this.#notes.set(`${note.code} ${note.tool}`, note);
  }

  /** The tool that a model calls by this name, as this conversation sends it. */
  get(wireName: string): ConvertedTool | undefined {
    const tool = wireName === SEARCH_TOOL_NAME ? this.shared.searchTool : this.shared.defined.get(wireName);
    return tool && this.#budget.asSent(tool);
  }

  isPinned({ wireName }: ParsedTool): boolean {
    return this.#pinned?.has(this.shared.defined.get(wireName) as ConvertedTool) ?? true;
  }

  /** Whether the tool is on offer afterwards. It is not if the provider takes no more. */
  load({ wireName }: Pick<ParsedTool, "wireName">): boolean {
    const { provider, pinned, isNative, defined } = this.shared;
    const tool = defined.get(wireName);
    if (!tool) return false;
    if (this.isPinned(tool) || this.#loaded.has(tool)) return true;
    const { maxTools = Infinity, safeTools = Infinity } = provider.dialect;
    if (!isNative && 1 + pinned.length + this.#loaded.size >= Math.min(maxTools, safeTools)) return false;
    this.#loaded.add(tool);
    this.#budget.allot(tool);
    return true;
  }

  #offered(): ConvertedTool[] {
    const { searchTool, pinned, isNative } = this.shared;
    return [...(searchTool ? [searchTool] : []), ...pinned, ...(isNative ? [] : this.#loaded)];
  }

  #deferred(): ConvertedTool[] {
    const { isNative, provider, defined } = this.shared;
    return isNative && provider.envelope.native?.deferred ? defined.tools.filter((tool) => !this.isPinned(tool)) : [];
  }
}
