import { cached } from "../base/cache.js";
import type { JsonObject } from "../base/json.js";
import { type Note, SchemaError, schemaNote, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import type { Catalog } from "../catalog/catalog.js";
import { converted, overBudget, withUniformStrict } from "../catalog/conversions.js";
import { unmatchedKey } from "../policy/tool-keys.js";
import type { Provider } from "../profile/profile.js";
import { type ConvertedTool, notesOn } from "../tool/convert.js";
import type { ParsedTool } from "../tool/parse.js";
import type { AllowedTool } from "../tool/recheck.js";
import { spend } from "../wire/budget.js";
import type { Cost } from "../wire/dialect.js";
import { type OwnTools, ownToolsFor } from "./own-tools.js";
import type { Permitted } from "./permissions.js";
import { whyDirect } from "./programs.js";
import { notesOnRoom, requireRoom } from "./request-limits.js";
import { type SearchMode, type Settings, searchModeOf } from "./settings.js";

const NOTHING_FIXED: JsonObject = {};

/**
 * The tools that one conversation may use, and those that its requests list. Every way to a tool leads through `get`,
 * so `allow` and `fixed` hold on all of them.
 */
export class Offer {
  readonly catalog: Catalog;
  readonly settings: Settings;
  readonly provider: Provider;
  readonly permitted: Permitted;
  readonly search: SearchMode | undefined;
  /** `tool_search`, `tool_call` and `read_result`, where the options ask for them. */
  readonly own: OwnTools;
  /** Beyond the pinned tools, in load order. */
  readonly loaded = new Set<string>();
  /** Names that could not be loaded again. A refresh may bring them back. */
  readonly missing: string[] = [];
  /** With a search: the tools that are listed from the start. */
  readonly #pinned: ReadonlySet<string> | undefined;
  readonly #tools = new Map<string, AllowedTool>();
  readonly #notes = new Map<string, Note>();
  /** What is left of the provider's budget of strict tools, where it has one. */
  #budget: Cost | undefined;
  readonly #budgeted = new Set<string>();

  constructor(catalog: Catalog, settings: Settings, loaded: readonly string[] = []) {
    this.catalog = catalog;
    this.settings = settings;
    this.permitted = settings.permissions.applyTo(catalog);
    this.search = searchModeOf(settings, catalog);
    this.own = ownToolsFor(catalog, settings, this.permitted, this.search);
    this.provider = withUniformStrict(settings.provider, catalog, Object.values(this.own));
    this.#pinned = settings.search && new Set([...namedBy(settings.search.pinned)(catalog), ...this.#reserved()]);

    const { strictDialect } = this.provider;
    this.#budget = typeof strictDialect === "object" ? strictDialect.perRequest : undefined;
    if (this.#budget) {
      // Overrides come first, loaded or not, so that the same tools are strict in whatever order they are loaded.
      const byOverride = catalog.tools.filter(({ policy }) => policy.override.strict);
      for (const { wireName } of [...byOverride, ...this.listed(), ...this.#deferred()]) this.#allotStrict(wireName);
    }
    for (const wireName of loaded) if (!this.load(wireName, "loaded")) this.missing.push(wireName);
  }

  /** The tool that a model calls by this name, if it is allowed. */
  get(wireName: string): AllowedTool | undefined {
    const known = this.#tools.get(wireName);
    if (known) return known;
    // A stored search goes by the usual name, also where this provider needs another.
    const searchName = wireName === SEARCH_TOOL_NAME && this.own.search?.wireName;
    if (searchName && searchName !== wireName) return this.get(searchName);
    const original = this.#permittedTool(wireName) ?? Object.values(this.own).find((own) => own.wireName === wireName);
    if (!original) return undefined;
    const shown = this.#convert(original);
    if (shown instanceof SchemaError) return undefined;
    const tool = { original, shown, fixed: this.permitted.tools?.get(original) ?? NOTHING_FIXED };
    this.#tools.set(wireName, tool);
    return tool;
  }

  /** The same by the server's own names, which are what `execute` goes by. */
  find(server: string | undefined, name: string): AllowedTool | undefined {
    const own = Object.values(this.own).find((tool) => tool.name === name);
    const wireNames = [this.catalog.wireNameOf(server, name), ...(own ? [own.wireName] : [])];
    const tools = wireNames.map((wireName) => this.get(wireName));
    return tools.find((tool) => tool && tool.original.server === server && tool.original.name === name);
  }

  /** Every tool that is allowed and that its server still lists, as the model may know it. */
  allowed(): ConvertedTool[] {
    return this.#shown(this.catalog.tools.map(({ wireName }) => wireName));
  }

  /** The tools that a request defines in full, in its order. It only grows at the end, so prompt caches stay warm. */
  listed(): ConvertedTool[] {
    const pinned = this.#pinned ? this.#shown([...this.#pinned]) : this.allowed();
    const loaded = this.search === "native" ? [] : this.#shown([...this.loaded]);
    return this.#shown(Object.values(this.own).map(({ wireName }) => wireName)).concat(pinned, loaded);
  }

  /** Whether a request holds every tool, most of them deferred until a search refers to them. */
  get defers(): boolean {
    return (
      (this.search === "native" || this.search === "deferred") && this.provider.envelope.native?.deferred !== undefined
    );
  }

  /** Whether `listed` has the tool, if it is allowed. The toolset's own tools are in no catalog, and always listed. */
  isListed(wireName: string): boolean {
    const isLoaded = this.search !== "native" && this.loaded.has(wireName);
    return !this.#pinned || this.#pinned.has(wireName) || isLoaded || !this.catalog.everListed.has(wireName);
  }

  /** The definition of a tool that a request does not list, as a search's reply gives it. */
  unlisted(wireName: string): unknown {
    const tool = this.isListed(wireName) ? undefined : this.get(wireName);
    return tool && this.#define(tool.shown);
  }

  /** The request's `tools` field. Throws `too-many-tools` if the provider would refuse it. */
  definitions(): unknown[] {
    const { list, native, programs } = this.provider.envelope;
    const [listed, deferred] = this.requireRoom();
    const search = this.search === "native" ? listed.splice(0, 1) : [];
    const hasPrograms = this.#programmatic().some((tool) => !this.#whyDirect(tool));
    return [
      ...search.map(({ definition }) => native?.searchTool(definition)),
      ...(hasPrograms ? [programs?.sandbox()] : []),
      ...list(listed.map((tool) => this.#define(tool))),
      ...deferred.map((tool) => native?.deferred?.define(this.#define(tool))),
    ];
  }

  /** The listed and the deferred tools of a request. Throws `too-many-tools` if the provider would refuse them. */
  requireRoom(): [ConvertedTool[], ConvertedTool[]] {
    const [listed, deferred] = [this.listed(), this.#deferred()];
    requireRoom(this.provider, listed, deferred);
    return [listed, deferred];
  }

  /** The model has found or called the tool. It gives whether the model can call it from now on. */
  use(wireName: string): boolean {
    return this.search === "append" || this.search === "native" ? this.load(wireName) : true;
  }

  /** Whether the tool is on offer afterwards. If the application asked for it, in `option`, a failure gets a note. */
  load(wireName: string, option?: string): boolean {
    const { name, dialect } = this.provider;
    if (!this.catalog.everListed.has(wireName) || !this.get(wireName)) {
      if (option) this.report(unmatchedKey(wireName, option));
      return false;
    }
    if (this.isListed(wireName)) return true;
    const room = Math.min(dialect.maxTools ?? Infinity, dialect.safeTools ?? Infinity);
    if (this.search !== "native" && room < Infinity && this.listed().length >= room) {
      const message = `${quote(wireName)} is not loaded: ${name} takes no more tools.`;
      if (option) this.report(toNote(undefined, wireName, schemaNote("tool-limit", message)));
      return false;
    }
    this.loaded.add(wireName);
    this.#allotStrict(wireName);
    return true;
  }

  /** A note on each entry that cannot be read, or cannot be converted for this provider. */
  leftOut(): Note[] {
    const unconverted = this.catalog.tools.flatMap((tool) => {
      const shown = this.#permittedTool(tool.wireName) && this.#convert(tool);
      return shown instanceof SchemaError ? toNote(tool.server, tool.name, shown.note) : [];
    });
    return [...this.catalog.leftOut, ...unconverted];
  }

  /** All that was relaxed, renamed or left out. */
  notes(): Note[] {
    const { catalog, provider, permitted } = this;
    const onTools = this.#shown([...catalog.everListed.keys()]).flatMap(notesOn);
    const reserved =
      "Offered from the start: a search cannot load it, since the provider reserves its name as a namespace.";
    const others = [
      ...(provider.notes ?? []).map((found) => toNote(undefined, "*", found)),
      ...this.leftOut(),
      ...catalog.unmatchedOverrides,
      ...catalog.unmatchedKeys(this.settings.search?.pinned ?? [], "search.pinned"),
      ...this.#shown(this.#reserved()).map(({ server, name }) =>
        toNote(server, name, schemaNote("tool-pinned", reserved)),
      ),
      ...catalog.unmatchedKeys(this.settings.programmatic, "programmatic"),
      ...this.#programmatic().flatMap((tool) => {
        const reason = this.#whyDirect(tool);
        return reason
          ? toNote(tool.server, tool.name, schemaNote("not-programmatic", `It stays direct: ${reason}.`))
          : [];
      }),
      ...notesOnRoom(provider, this.listed().length),
      ...permitted.notes(),
      ...this.#notes.values(),
    ];
    return [...onTools, ...others.map((note) => ({ ...note }))];
  }

  /** Adds to the notes. A later one of the same code and tool takes the place of the earlier. */
  report(note: Note): void {
    this.#notes.set(`${note.code} ${note.tool}`, note);
  }

  #permittedTool(wireName: string): ParsedTool | undefined {
    // A history may refer to a deferred tool that its server has withdrawn, so that stays defined.
    const tool =
      this.search === "native" || this.search === "deferred"
        ? this.catalog.everListed.get(wireName)
        : this.catalog.get(wireName);
    return tool && this.permitted.tools?.has(tool) !== false ? tool : undefined;
  }

  #convert(tool: ParsedTool): ConvertedTool | SchemaError {
    const fixed = this.permitted.tools?.get(tool);
    return converted(tool, this.provider, fixed && Object.keys(fixed));
  }

  #shown(wireNames: readonly string[]): ConvertedTool[] {
    return wireNames.map((wireName) => this.get(wireName)?.shown).filter((tool) => tool !== undefined);
  }

  #define(tool: ConvertedTool): unknown {
    const { define, programs } = this.provider.envelope;
    const keys = this.settings.programmatic;
    const isProgrammatic = keys.length > 0 && namedBy(keys)(this.catalog).has(tool.wireName) && !this.#whyDirect(tool);
    return isProgrammatic ? programs?.allow(define(tool.definition)) : define(tool.definition);
  }

  #programmatic(): ConvertedTool[] {
    return this.#shown([...namedBy(this.settings.programmatic)(this.catalog)]);
  }

  #whyDirect(tool: ConvertedTool): string | undefined {
    return whyDirect(tool, this.provider, this.catalog, this.search !== "pair" || this.isListed(tool.wireName));
  }

  /** The tools that the provider would not let a search load. */
  #reserved(): string[] {
    if (this.search !== "native" && this.search !== "additional") return [];
    return this.provider.envelope.native?.reservedNames?.filter((name) => this.catalog.get(name)) ?? [];
  }

  #deferred(): ConvertedTool[] {
    if (!this.defers) return [];
    return this.#shown([...this.catalog.everListed.keys()].filter((wireName) => !this.isListed(wireName)));
  }

  /** A tool that does not fit goes without strict for good, and a later one may still fit. */
  #allotStrict(wireName: string): void {
    const tool = this.#budget && !this.#budgeted.has(wireName) ? this.get(wireName) : undefined;
    const cost = tool?.shown.definition.strict && tool.shown.conversion.cost;
    if (!this.#budget || !tool || !cost) return;
    const left = spend(this.#budget, cost);
    if (left) this.#budget = left;
    else tool.shown = overBudget(this.provider)(tool.shown);
    this.#budgeted.add(wireName);
  }
}

/** Remembered, so that a fork does not match the keys against every tool again. */
const namedBy = cached((keys: readonly string[]) =>
  cached((catalog: Catalog) => new Set(catalog.matching(keys).map(({ wireName }) => wireName))),
);
