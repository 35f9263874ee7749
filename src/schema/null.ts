import { isAnnotation, pickKeywords } from "./keywords.js";
import { allowsType, namesType, type Schema, TARGET } from "./schema.js";

/** Whether null is valid. Conversion asks this of every optional property, so it needs no validator. */
export function admitsNull(schema: Schema): boolean {
  if (!allowsType(schema, "null")) return false;
  if (schema.const !== undefined && schema.const !== null) return false;
  if (schema.enum && !schema.enum.includes(null)) return false;
  if (schema[TARGET] && !admitsNull(schema[TARGET].schema)) return false;
  if (schema.allOf && !schema.allOf.every(admitsNull)) return false;
  if (schema.anyOf && !schema.anyOf.some(admitsNull)) return false;
  if (schema.oneOf && schema.oneOf.filter(admitsNull).length !== 1) return false;
  if (schema.not && admitsNull(schema.not)) return false;
  const consequence = schema.if && (admitsNull(schema.if) ? schema.then : schema.else);
  return !consequence || admitsNull(consequence);
}

/** Beside any of these, null in `type` alone would not make null valid. */
const JUDGES_NULL = new Set(["enum", "const", "$ref", "allOf", "anyOf", "oneOf", "not", "if"]);

/** A schema for the same values and null, made from one that is still being built, and may be changed. */
export function addNull(schema: Schema): Schema {
  const { type } = schema;
  for (const keyword in schema) if (JUDGES_NULL.has(keyword)) return withBranch(schema, { type: "null" });
  if (type && !namesType(schema, "null")) schema.type = typeof type === "string" ? [type, "null"] : [...type, "null"];
  return schema;
}

/** A union of `schema` and `branch`, with the annotations on the outside, where models read them. */
export function withBranch(schema: Schema, branch: Schema): Schema {
  // A reference is kept as it is, since a copy by keyword would lose its target.
  if (schema.$ref) return { anyOf: [schema, branch] };
  const rules = pickKeywords(schema, (keyword) => !isAnnotation(keyword));
  const union = pickKeywords(schema, isAnnotation);
  union.anyOf = rules.anyOf && Object.keys(rules).length === 1 ? [...rules.anyOf, branch] : [rules, branch];
  return union;
}
