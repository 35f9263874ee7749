import type { JsonObject } from "../../base/json.js";
import type { Limits } from "../../base/limits.js";
import type { McpTool } from "../../base/mcp.js";
import { type Note, type SchemaNote, schemaNote, toNote } from "../../base/notes.js";
import type { Overrides } from "../../policy/overrides.js";
import type { Provider } from "../../profile/profile.js";
import { type ConvertedTool, convertTool } from "../../tool/convert.js";
import type { DecodableTool } from "../../tool/decode.js";
import { hasName, type ParsedTool } from "../../tool/parse.js";
import { Catalog, type CatalogSettings } from "../../toolset/catalog.js";
import type { Listing } from "../listing.js";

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
  readonly #reading: CatalogSettings<DecodableTool>;
  #catalog: Catalog<DecodableTool>;
  /** The client may call any of these by its wire schema, whatever a later list says. */
  readonly #shown = new Map<string, DecodableTool>();

  constructor(settings: ToolSettings) {
    const { overrides, limits, provider } = settings;
    const prepare = (tool: ParsedTool): DecodableTool => (provider ? convertTool(tool, provider) : tool);
    this.#settings = settings;
    this.#reading = { overrides, limits, prepare };
    this.#catalog = new Catalog([], this.#reading);
  }

  /** Whether the server's list has that name, even for a tool that cannot be read. */
  lists(name: string): boolean {
    return this.#catalog.lists(undefined, name);
  }

  /** The tool that a call is judged by. What is amiss with it is reported now that it matters. */
  find(name: string): DecodableTool | undefined {
    this.#catalog.notesOn(undefined, name).forEach(this.#settings.report);
    return this.#catalog.find(undefined, name) ?? this.#shown.get(name);
  }

  /** Keeps a list that the guard asked for. One that failed takes nothing away. */
  update({ tools, isPartial, problem }: Listing): void {
    const { report } = this.#settings;
    if (problem) report(toNote(undefined, "*", problem));
    const names = new Set(tools.filter(hasName).map(({ name }) => name));
    const earlier = isPartial ? this.#catalog.tools.filter(({ name }) => !names.has(name)) : [];
    const kept = earlier.map((tool) => (this.#shown.get(tool.name) ?? tool).source);
    this.#catalog = new Catalog([...(tools as McpTool[]), ...kept], this.#reading, this.#catalog);
    if (this.#settings.provider) for (const tool of this.#catalog.tools) this.#shown.set(tool.name, tool);
    this.#catalog.notesOn(undefined, "").forEach(report);
    if (!isPartial) this.#catalog.unmatchedOverrides.forEach(report);
  }

  /** One page of the client's list, with the provider's wire schemas. The names stay, since only a host may change those. */
  toWire(page: unknown[], provider: Provider): JsonObject[] {
    const { report, onRewrite } = this.#settings;
    const catalog = new Catalog(page as McpTool[], this.#reading, this.#catalog);
    catalog.leftOut.forEach(report);
    return (catalog.tools as ConvertedTool[]).flatMap((tool) => {
      const { source, name, readingNotes, definition, conversion } = tool;
      const isWritable = canBeWritten(source);
      for (const found of isWritable ? notesOnName(name, provider) : [TOO_DEEP]) report(toNote(undefined, name, found));
      if (!isWritable) return [];
      for (const found of [...readingNotes, ...conversion.notes]) onRewrite?.(toNote(undefined, name, found));
      this.#shown.set(name, tool);
      return { ...source, description: definition.description, inputSchema: conversion.schema };
    });
  }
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
