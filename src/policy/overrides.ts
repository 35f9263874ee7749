import { requireKnownKeys, requireOneOf, requireOption } from "../base/errors.js";
import { getOwn, isObject, type JsonObject, pointerKeys } from "../base/json.js";
import { KEYWORDS, mapSubschemas } from "../schema/keywords.js";
import { findWithin, type Schema, TARGET } from "../schema/schema.js";
import type { Complaint } from "./issues.js";
import type { ToolKind } from "./kind.js";

/** What each placeholder means on one property. */
export interface PropertyOverride {
  null?: "value" | "absent";
  blank?: "value" | "absent";
}

/** What you know about a tool that its definition does not say. */
export interface Override {
  kind?: ToolKind;
  /** Beats the profile's `strict`, either way, on a provider that has it. */
  strict?: boolean;
  /** Refuses a blank string on any required property. */
  rejectBlankRequired?: boolean;
  /** By JSON Pointer, with `*` for any array index or map key. */
  properties?: Readonly<Record<string, PropertyOverride>>;
  /** The validator that the arguments will meet downstream. It sees valid, normalized arguments, and `[]` passes. */
  check?: (args: JsonObject) => readonly Complaint[];
}

/** By `"server/name"`, `"name"` or `"*"`. The more specific wins, field by field. */
export type Overrides = Readonly<Record<string, Override>>;

/** Throws `invalid-option` for a field that is unknown or wrong. `where` names the override in the message. */
export function validateOverride(override: Override, where: string): void {
  requireKnownKeys(override, ["kind", "strict", "rejectBlankRequired", "properties", "check"], where);
  const { kind, strict, rejectBlankRequired, properties = {}, check } = override;
  requireOneOf(kind, ["read", "create", "write"], `${where}.kind`);
  requireOneOf(strict, [true, false], `${where}.strict`);
  requireOneOf(rejectBlankRequired, [true, false], `${where}.rejectBlankRequired`);
  requireOption(check === undefined || typeof check === "function", `${where}.check must be a function.`);
  requireOption(isObject(properties), `${where}.properties must be an object.`);
  for (const [pointer, rule] of Object.entries<PropertyOverride>(properties)) {
    const field = `.properties["${pointer}"]`;
    requireOption(pointer.startsWith("/"), `${where}${field} must be a JSON Pointer, such as "/${pointer}".`);
    requireKnownKeys(rule, ["null", "blank"], where + field);
    requireOneOf(rule.null, ["value", "absent"], `${where}${field}.null`);
    requireOneOf(rule.blank, ["value", "absent"], `${where}${field}.blank`);
  }
}

/** The same for all of a toolset's overrides. */
export function validateOverrides(overrides: Overrides): void {
  requireOption(isObject(overrides), "overrides must be an object.");
  for (const [key, override] of Object.entries<Override>(overrides)) validateOverride(override, `overrides["${key}"]`);
}

/** The keys that name a tool in `overrides` and `pinned`, least specific first. */
export function keysFor(server: string | undefined, name: string): string[] {
  return server === undefined ? ["*", name] : ["*", name, `${server}/${name}`];
}

/** All the overrides that name a tool, merged field by field. */
export function overrideFor(overrides: Overrides, server: string | undefined, name: string): Override {
  let merged: Override = {};
  for (const key of keysFor(server, name)) {
    const override = getOwn(overrides, key);
    if (!override) continue;
    const properties = { ...merged.properties };
    for (const [pointer, rule] of Object.entries(override.properties ?? {})) {
      properties[pointer] = { ...properties[pointer], ...defined(rule) };
    }
    merged = { ...merged, ...defined(override), properties };
  }
  return merged;
}

function defined<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;
}

const RULE = Symbol("rule");
type Ruled = Schema & { [RULE]?: PropertyOverride };

/** The override that `attachRule` put on a property. */
export function ruleOn(property: Schema): PropertyOverride | undefined {
  return findWithin(property, ownRule);
}

function ownRule(part: Ruled): PropertyOverride | undefined {
  return part[RULE];
}

/**
 * A copy of `root` with `rule` attached to the property at `pointer`, or `undefined` if there is none. With rules on
 * the schema itself, neither direction has to track paths, and they cannot disagree about one.
 */
export function attachRule(root: Schema, pointer: string, rule: PropertyOverride): Schema | undefined {
  let isMatched = false;
  const attach = (schema: Schema, keys: string[]): Ruled => {
    const [next, ...rest] = keys;
    if (next === undefined) {
      isMatched = true;
      return { ...schema, [RULE]: rule };
    }
    return mapSubschemas(unroll(schema), (child, keyword, key) => {
      if (KEYWORDS.get(keyword)?.inPlace) return attach(child, keys);
      const leadsOn = keyword === "properties" ? key === next : next === "*" && rest.length > 0;
      return leadsOn ? attach(child, rest) : child;
    });
  };
  const attached = attach(root, pointerKeys(pointer));
  return isMatched ? attached : undefined;
}

/** A rule holds at one depth of a recursion only, so that depth gets a copy of the definition. */
function unroll(schema: Schema): Schema {
  const { $ref: _, [TARGET]: target, ...rest } = schema;
  return target ? { ...rest, allOf: [target.schema, ...(schema.allOf ?? [])] } : schema;
}
