import { type Note, orSchemaError, SchemaError, type SchemaNote, schemaNote, toNote } from "../base/notes.js";
import { joinText } from "../base/text.js";
import type { Provider, WireTool } from "../profile/profile.js";
import { spend } from "../wire/budget.js";
import { type Conversion, convert } from "../wire/convert.js";
import type { Dialect } from "../wire/dialect.js";
import { toOpenApi } from "../wire/openapi.js";
import { joinNames } from "./names.js";
import type { ParsedTool } from "./parse.js";

/** A parsed tool as one provider gets it. */
export interface ConvertedTool extends ParsedTool {
  conversion: Conversion;
  /** Ready for the provider's envelope. */
  definition: WireTool;
}

const TOO_LARGE: SchemaNote = { code: "not-strict", message: "Sent without strict: it would grow too large." };

/** Why a tool that could be strict is not. */
export const OVER_BUDGET: SchemaNote = {
  code: "not-strict",
  message: "Sent without strict: it does not fit the request's budget of strict tools, optional properties and unions.",
};

/** Strict where that is asked for and possible. Throws `SchemaError` where the provider cannot take the tool at all. */
export function convertTool(tool: ParsedTool, provider: Provider): ConvertedTool {
  const { strictDialect } = provider;
  if (!strictDialect || !(tool.policy.override.strict ?? provider.strict))
    return convertTo(provider.dialect, tool, false);
  if (typeof strictDialect === "string") return withoutStrict(tool, provider, schemaNote("not-strict", strictDialect));

  const strict = orSchemaError(() => convertTo(strictDialect, tool, true));
  if (strict instanceof SchemaError) {
    return withoutStrict(tool, provider, strict.note.code === "not-strict" ? strict.note : TOO_LARGE);
  }
  const { cost } = strict.conversion;
  const budget = strictDialect.perTool;
  return cost && budget && !spend(budget, cost) ? withoutStrict(tool, provider, OVER_BUDGET) : strict;
}

/** The tool in the provider's plain dialect, with a note that says why. */
export function withoutStrict(tool: ParsedTool, provider: Provider, reason: SchemaNote): ConvertedTool {
  const converted = convertTo(provider.dialect, tool, false);
  converted.conversion.notes.push(reason);
  return converted;
}

/** The tool in one dialect, whatever its budget. Throws `SchemaError` where the dialect cannot take it. */
export function convertTo(dialect: Dialect, tool: ParsedTool, strict: boolean): ConvertedTool {
  const conversion = convert(tool.policy, dialect);
  const { schema, addendum } = conversion;
  const parameters = (dialect.openApiSpelling ? toOpenApi(schema) : schema) as WireTool["parameters"];
  const [name, description] = [tool.wireName, joinText(tool.description, addendum)];
  const definition = description ? { name, description, parameters, strict } : { name, parameters, strict };
  // Spelled out: after a spread each tool would have a layout of its own, which slows all that reads it.
  return {
    server: tool.server,
    name: tool.name,
    wireName: tool.wireName,
    title: tool.title,
    description: tool.description,
    annotations: tool.annotations,
    source: tool.source,
    policy: tool.policy,
    readingNotes: tool.readingNotes,
    hiddenSpellings: tool.hiddenSpellings,
    whole: tool.whole,
    conversion,
    definition,
  } satisfies Record<keyof ConvertedTool, unknown>;
}

/** All that was relaxed or renamed. A schema that is spread or read in several places says each thing once. */
export function notesOn({ server, name, wireName, readingNotes, policy, conversion }: ConvertedTool): Note[] {
  const renamed =
    wireName === (policy.override.wireName ?? joinNames(server, name))
      ? []
      : [schemaNote("tool-renamed", `The model calls it "${wireName}".`)];
  const all = [...renamed, ...readingNotes, ...policy.notes, ...conversion.notes];
  const distinct = new Map(all.map((found) => [`${found.path} ${found.message}`, found]));
  return [...distinct.values()].map((found) => toNote(server, name, found));
}
