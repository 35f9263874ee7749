import { isContainer, isEmpty } from "../base/json.js";

/** The values of `type`. */
export type JsonType = "null" | "boolean" | "integer" | "number" | "string" | "array" | "object";

/** Where a `$ref` leads. A symbol survives a spread and stays out of JSON. */
export const TARGET: unique symbol = Symbol("target");

/**
 * What an `allOf` that toolwire wrote holds. `joined`: the parts that `both` put together. `merged`: only what would not
 * merge, so the schema is a shape as it stands.
 */
export const COMPOSITION: unique symbol = Symbol("composition");

/** The target of a reference. */
export interface Definition {
  name: string;
  schema: Schema;
  /** It is kept as a definition, since inlining would multiply the schema. */
  isShared?: boolean;
  /** A reference inside it leads back to it. */
  isRecursive?: boolean;
}

/**
 * The one form that every draft is read into: valid JSON Schema 2020-12, in which `$ref` remains only for recursion
 * and for shared parts, and a boolean only where it is conventional. A schema is never changed once it is read.
 */
export interface Schema {
  $ref?: string;
  [TARGET]?: Definition;
  type?: JsonType | JsonType[];
  enum?: unknown[];
  const?: unknown;
  title?: string;
  description?: string;
  default?: unknown;
  format?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  unevaluatedProperties?: Schema | boolean;
  propertyNames?: Schema;
  minProperties?: number;
  maxProperties?: number;
  required?: string[];
  dependentRequired?: Record<string, string[]>;
  dependentSchemas?: Record<string, Schema>;
  prefixItems?: Schema[];
  items?: Schema;
  unevaluatedItems?: Schema | boolean;
  minItems?: number;
  maxItems?: number;
  contains?: Schema;
  minContains?: number;
  maxContains?: number;
  allOf?: Schema[];
  [COMPOSITION]?: "joined" | "merged";
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
  "x-synonyms"?: string[];
  [keyword: string]: unknown;
}

/** The schema `true`. */
export const ANYTHING: Schema = {};
/** The schema `false`. */
export const NOTHING: Schema = { not: {} };

/** A keyword that is left out asks for nothing, as `true` does. */
export function asSchema(schema: Schema | boolean | undefined): Schema {
  return typeof schema === "object" ? schema : schema === false ? NOTHING : ANYTHING;
}

/** Whether a schema plainly refuses every value. */
export function isNothing(schema: Schema): boolean {
  return schema.not !== undefined && isEmpty(schema.not);
}

/** The narrowest type, so a whole number is an integer. */
export function typeOf(value: unknown): JsonType {
  if (isContainer(value)) return Array.isArray(value) ? "array" : "object";
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "number";
  return value === null ? "null" : (typeof value as JsonType);
}

/** The types that `type` names, or `undefined` where it is silent. */
export function typesOf(schema: Schema): JsonType[] | undefined {
  return typeof schema.type === "string" ? [schema.type] : schema.type;
}

/** Whether `type` lists it. A schema that is silent names none. */
export function namesType({ type }: Schema, wanted: JsonType): boolean {
  return type === wanted || (Array.isArray(type) && type.includes(wanted));
}

/** Whether `type` lets it pass. A schema that is silent allows all. */
export function allowsType({ type }: Schema, wanted: JsonType): boolean {
  if (typeof type === "string") return type === wanted || (type === "number" && wanted === "integer");
  return type === undefined || type.includes(wanted) || (wanted === "integer" && type.includes("number"));
}

/** The values that `const` or `enum` lists. */
export function membersOf(schema: Schema): unknown[] | undefined {
  return schema.const === undefined ? schema.enum : [schema.const];
}

/** The types that a value can have, going by `type`, `enum` and `const`. `undefined` stands for any. */
export function valueTypes(schema: Schema): JsonType[] | undefined {
  const members = membersOf(schema);
  if (!members) return typesOf(schema);
  return [...new Set(members.map(typeOf))].filter((type) => allowsType(schema, type));
}

/** Puts a reference's target in its place, so that one depth of a recursion can differ from the others. */
export function unroll(schema: Schema): Schema {
  const { $ref: _, [TARGET]: target, ...rest } = schema;
  return target ? { ...rest, allOf: [target.schema, ...(schema.allOf ?? [])] } : schema;
}

/** The first answer that `pick` gives for a schema, or for any that it refers to, joins or offers as a branch. */
export function findWithin<Found>(schema: Schema, pick: (part: Schema) => Found | undefined): Found | undefined {
  const own = pick(schema);
  if (own !== undefined) return own;
  const parts = schema.$ref || schema.allOf || schema.oneOf ? partsOf(schema) : schema.anyOf;
  if (!parts) return undefined;
  for (const part of parts) {
    const found = findWithin(part, pick);
    if (found !== undefined) return found;
  }
  return undefined;
}

function partsOf({ [TARGET]: target, allOf = [], anyOf = [], oneOf = [] }: Schema): Schema[] {
  return [...(target ? [target.schema] : []), ...allOf, ...anyOf, ...oneOf];
}
