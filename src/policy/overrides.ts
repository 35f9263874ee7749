import {
  requireKnownKeys,
  requireNames,
  requireOneOf,
  requireOption,
  requireRecord,
  requireType,
} from "../base/errors.js";
import { type JsonObject, mapValues } from "../base/json.js";
import { isWireName } from "../base/wire-name.js";
import type { Complaint } from "./issues.js";
import type { ToolKind } from "./kind.js";
import { bySpecificity, type ToolName, toolMatcher } from "./tool-keys.js";

/** What a placeholder is on one property: sent on, dropped, or a reason to refuse the call. */
export type PlaceholderRule = "value" | "absent" | "refused";

/** What each placeholder means on one property. */
export interface PropertyOverride {
  null?: PlaceholderRule;
  blank?: PlaceholderRule;
  /** For `0`, `false`, `[]` and `{}`. */
  empty?: PlaceholderRule;
}

/** What you know about a tool that its definition does not say. */
export interface Override {
  kind?: ToolKind;
  /** Beats the profile's `strict`, either way, on a provider that has it. */
  strict?: boolean;
  /** Refuses a blank string on any required property. */
  rejectBlankRequired?: boolean;
  /** Refuses an undeclared key where the schema is silent on others. */
  rejectUnknownKeys?: boolean;
  /** `false` stops the mending of slips, and the refusal of a chat template's markup. */
  repair?: boolean;
  /** The tool may be used though it lacks a property that `fixed` sets, so that value does not confine it. */
  unconfined?: boolean;
  /** By JSON Pointer, with `*` for any array index or map key. `"/**"` stands for every optional property. */
  properties?: Readonly<Record<string, PropertyOverride>>;
  /** The validator that the arguments will meet downstream. It sees valid, normalized arguments, and `[]` passes. */
  check?: (args: JsonObject) => readonly Complaint[];
  /** What the model calls the tool, in place of `server__tool`. */
  wireName?: string;
  /** What the model reads, in place of the server's description. */
  description?: string;
  /** Further words that a search finds the tool by. */
  keywords?: readonly string[];
}

/** By `"server/name"` or `"name"`, with `*` for any run of characters. The more specific wins, field by field. */
export type Overrides = Readonly<Record<string, Override>>;

export const EVERY_PROPERTY = "/**";

const NO_OVERRIDE: Override = {};
const SWITCHES = ["strict", "rejectBlankRequired", "rejectUnknownKeys", "repair", "unconfined"] as const;
const TEXTS = ["wireName", "description"] as const;
const PLACEHOLDERS = ["null", "blank", "empty"] as const;

/** Throws `invalid-option` for a field that is unknown or wrong. `where` names the override in the message. */
export function validateOverride(override: Override, where: string): void {
  requireKnownKeys(override, ["kind", ...SWITCHES, "properties", "check", ...TEXTS, "keywords"], where);
  const { kind, properties = {}, check, wireName, keywords } = override;
  requireOneOf(kind, ["read", "create", "write"], `${where}.kind`);
  for (const field of SWITCHES) requireOneOf(override[field], [true, false], `${where}.${field}`);
  for (const field of TEXTS) requireType(override[field], "string", `${where}.${field}`);
  requireOption(
    wireName === undefined || isWireName(wireName),
    `${where}.wireName must be a letter and up to 63 letters, digits, _ or -, and not tool_search or python.`,
  );
  requireType(check, "function", `${where}.check`);
  requireNames(keywords, `${where}.keywords`);
  requireRecord(properties, `${where}.properties`);
  for (const [pointer, rule] of Object.entries<PropertyOverride>(properties)) {
    const field = `${where}.properties["${pointer}"]`;
    requireOption(pointer.startsWith("/"), `${field} must be a JSON Pointer, such as "/${pointer}".`);
    requireKnownKeys(rule, PLACEHOLDERS, field);
    for (const name of PLACEHOLDERS) requireOneOf(rule[name], ["value", "absent", "refused"], `${field}.${name}`);
  }
}

/** The same for all of a toolset's overrides. */
export function validateOverrides(overrides: Overrides): void {
  requireRecord(overrides, "overrides");
  for (const [key, override] of Object.entries<Override>(overrides)) validateOverride(override, `overrides["${key}"]`);
}

/** Gives, for a tool, all the overrides that name it, merged field by field. */
export function overrideFinder(overrides: Overrides, servers: readonly string[] = []): (tool: ToolName) => Override {
  const candidates = bySpecificity(overrides).map(([key, override]) => ({
    names: toolMatcher(key, servers),
    override,
  }));
  if (candidates.length === 0) return () => NO_OVERRIDE;
  return (tool) =>
    candidates.reduce((merged, { names, override }) => (names(tool) ? merge(merged, override) : merged), {});
}

function merge(general: Override, specific: Override): Override {
  const merged = { ...general, ...defined(specific) };
  if (!specific.properties) return merged;
  const rules = mapValues(specific.properties, (rule, pointer) => ({
    ...general.properties?.[pointer],
    ...defined(rule),
  }));
  return { ...merged, properties: { ...general.properties, ...rules } };
}

function defined<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;
}
