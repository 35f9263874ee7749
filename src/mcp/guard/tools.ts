import type { ArgumentsResult } from "../../arguments/validate.js";
import type { JsonObject } from "../../base/json.js";
import type { Limits } from "../../base/limits.js";
import type { McpTool } from "../../base/mcp.js";
import { type Note, type SchemaNote, schemaNote, toNote } from "../../base/notes.js";
import { Catalog } from "../../catalog/catalog.js";
import type { Override, Overrides } from "../../policy/overrides.js";
import type { Provider } from "../../profile/profile.js";
import { hasName } from "../../tool/parse.js";
import { decodeCall } from "../../toolset/decode.js";
import { Offer } from "../../toolset/offer.js";
import { settingsFrom } from "../../toolset/settings.js";
import type { Listing } from "../listing.js";
import { mcpProfile } from "../profile.js";

/** How a guard reads its server's tools. */
export interface ToolSettings {
  overrides: Overrides;
  limits: Limits;
  /** Whose wire schemas the client is shown, in place of the server's own. */
  provider?: Provider | undefined;
  /** Takes what cannot be guarded, or is likely to be a mistake. */
  report(note: Note): void;
  /** Takes each rewrite of a listed schema. */
  onRewrite?(note: Note): void;
}

const TOO_DEEP = schemaNote("tool-too-large", "Left out: it is nested too deep to be passed on.");

/** What a guard knows of its server's tools, from its own lists and from those that it rewrote for the client. */
export class KnownTools {
  readonly #settings: ToolSettings;
  #offer: Offer;
  /** The client may call any of these by its wire schema, whatever a later list says. */
  readonly #shown = new Map<string, Offer>();

  constructor(settings: ToolSettings) {
    this.#settings = settings;
    this.#offer = this.#read([]);
  }

  /** Whether the server's list has that name, even for a tool that cannot be read. */
  lists(name: string): boolean {
    return this.#offer.catalog.lists(undefined, name);
  }

  /** Gives nothing for a tool that is not known. What is amiss with a tool is reported now that it matters. */
  decode(name: string, sent: unknown): ArgumentsResult | undefined {
    this.#offer.catalog.notesOn(undefined, name).forEach(this.#settings.report);
    const offer = this.#offer.find(undefined, name) ? this.#offer : this.#shown.get(name);
    if (!offer) return undefined;
    const call = decodeCall(offer, { name: offer.catalog.wireNameOf(undefined, name), arguments: sent });
    return call.ok ? { ok: true, arguments: call.arguments, changes: call.changes } : { ok: false, error: call.error };
  }

  /** Keeps a list that the guard asked for. One that failed takes nothing away. */
  update({ tools, isPartial, problem }: Listing): void {
    const { report, provider } = this.#settings;
    if (problem) report(toNote(undefined, "*", problem));
    const names = new Set(tools.filter(hasName).map(({ name }) => name));
    const earlier = isPartial ? this.#offer.catalog.tools.filter(({ name }) => !names.has(name)) : [];
    const kept = earlier.map((tool) => (this.#shown.get(tool.name)?.catalog.find(undefined, tool.name) ?? tool).source);
    this.#offer = this.#read([...tools, ...kept], this.#offer.catalog);
    const { catalog } = this.#offer;
    if (provider) for (const { name } of this.#offer.allowed()) this.#shown.set(name, this.#offer);
    catalog.notesOn(undefined, "").forEach(report);
    if (!isPartial) [...catalog.unmatchedOverrides, ...notesOnUnused(this.#settings)].forEach(report);
  }

  /** One page of the client's list, with the provider's wire schemas. The names stay, since only a host may change those. */
  toWire(page: unknown[], provider: Provider): JsonObject[] {
    const { report, onRewrite } = this.#settings;
    const offer = this.#read(page, this.#offer.catalog);
    offer.leftOut().forEach(report);
    return offer.allowed().flatMap(({ source, name, readingNotes, definition, conversion }) => {
      const isWritable = canBeWritten(source);
      for (const found of isWritable ? notesOnName(name, provider) : [TOO_DEEP]) report(toNote(undefined, name, found));
      if (!isWritable) return [];
      for (const found of [...readingNotes, ...conversion.notes]) onRewrite?.(toNote(undefined, name, found));
      this.#shown.set(name, offer);
      return { ...source, description: definition.description, inputSchema: conversion.schema };
    });
  }

  #read(tools: unknown[], earlier?: Catalog): Offer {
    const { overrides, limits, provider } = this.#settings;
    const catalog = new Catalog(tools as McpTool[], { overrides, limits }, earlier);
    return new Offer(catalog, settingsFrom(mcpProfile(provider), {}));
  }
}

/** One file of overrides may serve a toolset too, so a field that has no effect here is reported, and does not throw. */
function notesOnUnused({ overrides, provider }: ToolSettings): Note[] {
  const fields: (keyof Override)[] = ["wireName", "keywords", "unconfined"];
  if (!provider) fields.push("description", "strict");
  return Object.entries(overrides).flatMap(([key, override]) =>
    fields
      .filter((field) => override[field] !== undefined)
      .map((field) =>
        toNote(undefined, key, schemaNote("option-unmatched", `The override's ${field} has no effect here.`)),
      ),
  );
}

function notesOnName(name: string, { name: provider, dialect }: Provider): SchemaNote[] {
  const rule = dialect.toolNames?.findLast((accepted) => !accepted.test(name));
  const reason = rule ? `it must match ${rule.source}` : dialect.reservedNames?.includes(name) && "it is reserved";
  return reason
    ? [schemaNote("name-refused", `${provider} refuses this name unless the host changes it: ${reason}.`)]
    : [];
}

/** `JSON.stringify` overflows the stack on what `JSON.parse` took, and one such `outputSchema` must not cost the list. */
function canBeWritten(tool: unknown): boolean {
  try {
    return JSON.stringify(tool) !== undefined;
  } catch {
    return false;
  }
}
