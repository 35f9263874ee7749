import { isContainer, isObject, mapValues } from "../base/json.js";
import { allowsType, type JsonType, type Schema } from "./schema.js";

/** What toolwire knows of one keyword. */
export interface Keyword {
  /** How it holds subschemas, if it does. */
  holds?: "one" | "list" | "map";
  /** Whether its subschemas judge the value itself, rather than the value's children. */
  inPlace?: boolean;
  /** The only type of value that it says anything about. */
  about?: JsonType;
  /** It never makes a value invalid. */
  annotates?: boolean;
  isValid?: (value: unknown) => boolean;
}

const TYPES = new Set<unknown>(["null", "boolean", "integer", "number", "string", "array", "object"]);

const isString = (value: unknown): boolean => typeof value === "string";
const isBoolean = (value: unknown): boolean => typeof value === "boolean";
const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;
const isNames = (value: unknown): boolean => Array.isArray(value) && value.every(isString);
const isList = (value: unknown): boolean => Array.isArray(value) && value.length > 0;
/** One of JSON Schema's seven types. */
export const isTypeName = (value: unknown): value is JsonType => TYPES.has(value);
const isType = (value: unknown): boolean =>
  isTypeName(value) || (isList(value) && (value as unknown[]).every(isTypeName));

function each(names: string, keyword: Keyword): [string, Keyword][] {
  return names.split(" ").map((name) => [name, keyword]);
}

/** The keywords of 2020-12 that a read schema can hold. Any other is an annotation. */
export const KEYWORDS: ReadonlyMap<string, Keyword> = new Map([
  ...each("type", { isValid: isType }),
  ...each("enum", { isValid: Array.isArray }),
  ...each("const", {}),
  ...each("$ref format", { isValid: isString }),
  ...each("allOf anyOf oneOf", { holds: "list", inPlace: true, isValid: isList }),
  ...each("not if then else", { holds: "one", inPlace: true }),

  ...each("minimum maximum exclusiveMinimum exclusiveMaximum", { about: "number", isValid: Number.isFinite }),
  ...each("multipleOf", { about: "number", isValid: (value) => Number.isFinite(value) && (value as number) > 0 }),
  ...each("minLength maxLength", { about: "string", isValid: isCount }),
  ...each("pattern", { about: "string", isValid: isString }),

  ...each("items contains unevaluatedItems", { about: "array", holds: "one" }),
  ...each("prefixItems", { about: "array", holds: "list", isValid: isList }),
  ...each("minItems maxItems minContains maxContains", { about: "array", isValid: isCount }),
  ...each("uniqueItems", { about: "array", isValid: isBoolean }),

  ...each("properties patternProperties", { about: "object", holds: "map", isValid: isObject }),
  ...each("additionalProperties unevaluatedProperties propertyNames", { about: "object", holds: "one" }),
  ...each("dependentSchemas", { about: "object", holds: "map", inPlace: true, isValid: isObject }),
  ...each("dependentRequired", {
    about: "object",
    isValid: (value) => isObject(value) && Object.values(value).every(isNames),
  }),
  ...each("required", { about: "object", isValid: isNames }),
  ...each("minProperties maxProperties", { about: "object", isValid: isCount }),

  ...each("title description $comment contentEncoding contentMediaType", { annotates: true, isValid: isString }),
  ...each("deprecated readOnly writeOnly", { annotates: true, isValid: isBoolean }),
  ...each("default", { annotates: true }),
  ...each("examples", { annotates: true, isValid: Array.isArray }),
  ...each("contentSchema", { annotates: true, holds: "one" }),
  ...each("x-synonyms", { annotates: true, isValid: isNames }),
]);

/** Whether a keyword never makes a value invalid. Unknown ones do not. */
export function isAnnotation(keyword: string): boolean {
  const known = KEYWORDS.get(keyword);
  return !known || known.annotates === true;
}

/** Whether a keyword speaks only of a type that the schema does not allow, as `minLength` does on a number. */
export function isAboutOtherType(schema: Schema, keyword: string): boolean {
  const about = KEYWORDS.get(keyword)?.about;
  return about !== undefined && !allowsType(schema, about === "number" ? "integer" : about);
}

/** A copy with some of the keywords, and with none of the symbols. */
export function pickKeywords(schema: Schema, keep: (keyword: string) => boolean): Schema {
  const picked: Schema = {};
  for (const keyword in schema) if (keep(keyword)) picked[keyword] = schema[keyword];
  return picked;
}

/** A copy of `schema` with each direct subschema replaced. `key` is its name in a map. */
export function mapSubschemas(schema: Schema, map: (child: Schema, keyword: string, key?: string) => Schema): Schema {
  const copy = { ...schema };
  for (const keyword in schema) {
    const holds = KEYWORDS.get(keyword)?.holds;
    const value = schema[keyword];
    if (holds === "one" && isObject(value)) copy[keyword] = map(value, keyword);
    if (holds === "list") copy[keyword] = (value as Schema[]).map((child) => map(child, keyword));
    if (holds === "map")
      copy[keyword] = mapValues(value as Record<string, Schema>, (child, key) => map(child, keyword, key));
  }
  return copy;
}

/** The direct subschemas, under every keyword or those that are `wanted`. */
export function subschemasOf(schema: Schema, wanted = (_keyword: string): unknown => true): Schema[] {
  const found: Schema[] = [];
  for (const keyword in schema) {
    const holds = KEYWORDS.get(keyword)?.holds;
    const value = schema[keyword];
    if (holds && isContainer(value) && wanted(keyword))
      for (const child of holds === "one" ? [value] : Object.values(value)) found.push(child as Schema);
  }
  return found;
}

/** The direct subschemas that judge the same value as `schema` does. */
export function inPlaceSubschemas(schema: Schema, except: readonly string[] = []): Schema[] {
  return subschemasOf(schema, (keyword) => KEYWORDS.get(keyword)?.inPlace && !except.includes(keyword));
}

/** Whether judging a value enters a recursive or shared definition before it reaches any child of the value. */
export function hasReference(schema: Schema): boolean {
  return schema.$ref !== undefined || inPlaceSubschemas(schema).some(hasReference);
}
