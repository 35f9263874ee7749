import { type Note, SchemaError, schemaNote, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import { unmatchedKey } from "../policy/tool-keys.js";
import { type ConvertedTool, notesOn } from "../tool/convert.js";
import type { ParsedTool } from "../tool/parse.js";
import type { Grant } from "../tool/recheck.js";
import { variantOf } from "./fixed.js";
import type { Access, Permissions } from "./permissions.js";
import type { Shared } from "./shared.js";
import { StrictBudget } from "./strict-budget.js";

/**
 * One conversation's state: the tools that it may use, and those that its requests offer. The offer only grows at the
 * end, which keeps prompt caches warm. Every way to a tool leads through here, so `allow` and `fixed` hold on all of them.
 */
export class Session {
  readonly shared: Shared;
  readonly access: Access;
  readonly searchTool: ConvertedTool | undefined;
  /** Names that were asked for and could not be loaded. A refresh of the catalog may bring them back. */
  readonly missing: string[] = [];
  readonly #pinned: readonly ConvertedTool[];
  /** Loaded tools, pinned ones aside, in load order. */
  readonly #loaded = new Set<ConvertedTool>();
  readonly #budget: StrictBudget;
  readonly #notes = new Map<string, Note>();

  constructor(shared: Shared, permissions: Permissions, loaded: readonly string[]) {
    this.shared = shared;
    this.access = permissions.accessTo(shared.defined);
    this.searchTool = shared.searchToolFor(this.access);
    this.#pinned = this.#shownOf([...shared.pinned]);
    this.#budget = new StrictBudget(shared.provider, () => [
      // Whether they are loaded yet or not, so that the same tools are strict in whatever order they come.
      ...this.#shownOf(shared.strictByOverride),
      ...this.#offered(),
      ...this.#deferred(),
    ]);
    for (const wireName of loaded) {
      if (this.load({ wireName })) continue;
      this.missing.push(wireName);
      const message = `${quote(wireName)} is not loaded again: ${shared.provider.name} takes no more tools.`;
      const overLimit = toNote(undefined, wireName, schemaNote("tool-limit", message));
      this.report(this.grant(wireName) ? overLimit : unmatchedKey(wireName, "loaded"));
    }
  }

  get loaded(): string[] {
    return [...this.#loaded].map(({ wireName }) => wireName);
  }

  /** Every tool that is allowed and still listed, as the model may know it. */
  get allowed(): readonly ConvertedTool[] {
    return this.#shownOf(this.shared.defined.tools.filter((tool) => this.shared.catalog.get(tool.wireName)));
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
    const onTools = [...this.access.allowed].flatMap((tool) => {
      const shown = this.#variant(tool);
      return shown instanceof SchemaError
        ? toNote(tool.server, tool.name, shown.note)
        : notesOn(this.#budget.asSent(shown));
    });
    const others = [...this.shared.notes(), ...this.access.notes(), ...this.#notes.values()];
    return [...onTools, ...others.map((note) => ({ ...note }))];
  }

  /** Adds to this conversation's notes. A later one of the same code and tool takes the place of the earlier. */
  report(note: Note): void {
    this.#notes.set(`${note.code} ${note.tool}`, note);
  }

  /** The tool that a model calls by this name, as this conversation sends it. */
  get(wireName: string): ConvertedTool | undefined {
    // A stored search goes by the usual name, also where this provider needs another.
    const isSearch = wireName === SEARCH_TOOL_NAME || wireName === this.searchTool?.wireName;
    const tool = isSearch ? this.searchTool : this.#shown(this.shared.defined.get(wireName));
    return tool && this.#budget.asSent(tool);
  }

  /** The leave to run a tool. The search tool needs none. */
  grant(wireName: string): Grant | undefined {
    const original = this.shared.defined.get(wireName);
    const shown = this.#shown(original);
    return (
      original && shown && { original, shown: this.#budget.asSent(shown), fixed: this.access.fixed.get(original) ?? {} }
    );
  }

  isPinned({ wireName }: Pick<ParsedTool, "wireName">): boolean {
    return this.shared.pinned.has(this.shared.defined.get(wireName) as ConvertedTool);
  }

  /** Whether the tool is on offer afterwards. It is not if it is not allowed, or if the provider takes no more. */
  load({ wireName }: Pick<ParsedTool, "wireName">): boolean {
    const { provider, isNative, defined } = this.shared;
    const tool = this.#shown(defined.get(wireName));
    if (!tool) return false;
    if (this.isPinned(tool) || this.#loaded.has(tool)) return true;
    const { maxTools = Infinity, safeTools = Infinity } = provider.dialect;
    if (!isNative && 1 + this.#pinned.length + this.#loaded.size >= Math.min(maxTools, safeTools)) return false;
    this.#loaded.add(tool);
    this.#budget.allot(tool);
    return true;
  }

  #variant(tool: ConvertedTool): ConvertedTool | SchemaError {
    const fixed = this.access.fixed.get(tool);
    return fixed ? variantOf(tool, Object.keys(fixed), this.shared.provider) : tool;
  }

  #shown(tool: ConvertedTool | undefined): ConvertedTool | undefined {
    if (!this.access.isRestricted) return tool;
    const shown = tool && this.access.allowed.has(tool) ? this.#variant(tool) : undefined;
    return shown instanceof SchemaError ? undefined : shown;
  }

  #shownOf(tools: readonly ConvertedTool[]): readonly ConvertedTool[] {
    if (!this.access.isRestricted) return tools;
    return tools.map((tool) => this.#shown(tool)).filter((tool) => tool !== undefined);
  }

  #offered(): ConvertedTool[] {
    return [
      ...(this.searchTool ? [this.searchTool] : []),
      ...this.#pinned,
      ...(this.shared.isNative ? [] : this.#loaded),
    ];
  }

  #deferred(): readonly ConvertedTool[] {
    const { isNative, provider, defined } = this.shared;
    const isDeferring = isNative && provider.envelope.native?.deferred;
    return isDeferring ? this.#shownOf(defined.tools.filter((tool) => !this.isPinned(tool))) : [];
  }
}
