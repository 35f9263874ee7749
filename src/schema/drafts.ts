import { isObject, type JsonObject, mapValues } from "../base/json.js";
import { KEYWORDS } from "./keywords.js";
import { addNull } from "./null.js";
import { isNothing, type Schema } from "./schema.js";

/** The dynamic ones are followed as if they were static, which is exact unless a definition is extended. */
export const REFERENCE_KEYWORDS: readonly string[] = ["$ref", "$dynamicRef", "$recursiveRef"];

/** Keywords that have done their work once references are resolved and drafts are one. */
export const SPENT_KEYWORDS: ReadonlySet<string> = new Set([
  ...REFERENCE_KEYWORDS,
  ...["$schema", "$vocabulary", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$defs", "definitions"],
  ...["nullable", "additionalItems", "dependencies", "~standard", "__proto__"],
]);

/** Respells one node's keywords from drafts 4 to 2019-09. The spelling tells the draft: `$schema` is often wrong. */
export function upgrade(written: JsonObject): JsonObject {
  let schema = written;
  for (const keyword in written) {
    const value = written[keyword];
    if (keyword === "items" && Array.isArray(value))
      schema = { ...schema, prefixItems: value.length > 0 ? value : undefined, items: written.additionalItems };
    else if (typeof value === "boolean" && (keyword === "exclusiveMinimum" || keyword === "exclusiveMaximum"))
      schema = upgradeBound(schema, keyword === "exclusiveMinimum" ? "minimum" : "maximum", keyword);
  }
  if (!isObject(written.dependencies)) return schema;
  const entries = Object.entries(written.dependencies);
  const names = entries.filter(([, dependency]) => Array.isArray(dependency));
  const schemas = entries.filter(([, dependency]) => !Array.isArray(dependency));
  return addEntries(addEntries(schema, "dependentRequired", names), "dependentSchemas", schemas);
}

function upgradeBound(schema: JsonObject, inclusive: string, exclusive: string): JsonObject {
  return schema[exclusive]
    ? { ...schema, [inclusive]: undefined, [exclusive]: schema[inclusive] }
    : { ...schema, [exclusive]: undefined };
}

function addEntries(schema: JsonObject, keyword: string, entries: [string, unknown][]): JsonObject {
  const present = schema[keyword];
  if (entries.length === 0) return schema;
  return { ...schema, [keyword]: { ...Object.fromEntries(entries), ...(isObject(present) ? present : {}) } };
}

/** Of two ways to say one thing, leaves the one that every provider takes. `schema` is still being read. */
export function simplify(schema: Schema, nullable: boolean): Schema {
  const { type, required, dependentRequired, enum: members, items } = schema;
  if (Array.isArray(type)) {
    const types = withoutRepeats(type);
    schema.type = types.length === 1 ? types[0] : types;
  }
  if (required) schema.required = withoutRepeats(required);
  if (dependentRequired) schema.dependentRequired = mapValues(dependentRequired, withoutRepeats);
  if (members?.length === 0) {
    delete schema.enum;
    schema.not = {};
  }
  if (items && isNothing(items)) {
    delete schema.items;
    schema.maxItems = Math.min(schema.maxItems ?? Infinity, schema.prefixItems?.length ?? 0);
  }
  return nullable ? addNull(schema) : schema;
}

/** The list itself, where it has no repeats. */
export function withoutRepeats<Name>(names: Name[]): Name[] {
  // Most lists are short and have none, and a set costs more to make than they do to search.
  return names.length < 16 && names.every(isFirst) ? names : [...new Set(names)];
}

function isFirst<Name>(name: Name, at: number, names: Name[]): boolean {
  return names.indexOf(name) === at;
}

/** An unknown keyword that holds references, such as OpenAPI's `components` or `discriminator`. Left in, they would dangle. */
export function isReferenceStore(keyword: string, value: unknown): boolean {
  return !KEYWORDS.has(keyword) && holdsReference(value);
}

function holdsReference(value: unknown): boolean {
  if (!isObject(value)) return Array.isArray(value) && value.some(holdsReference);
  return Object.entries(value).some(
    ([key, child]) => key === "$ref" || (typeof child === "string" ? child.startsWith("#/") : holdsReference(child)),
  );
}
