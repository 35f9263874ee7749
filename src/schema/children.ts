import { cached } from "../base/cache.js";
import { getOwn } from "../base/json.js";
import { inPlaceSubschemas } from "./keywords.js";
import { compilePattern } from "./pattern.js";
import { ANYTHING, asSchema, COMPOSITION, NOTHING, type Schema } from "./schema.js";

const requiredSet = cached((required: string[]) => new Set(required));

/** By the shape's own `required`, whatever its conditions add. */
export function isRequired({ required }: Schema, key: string): boolean {
  if (!required) return false;
  return required.length < 32 ? required.includes(key) : requiredSet(required).has(key);
}

/** By the shape's own `properties`. */
export function declares(shape: Schema, key: string): boolean {
  return shape.properties !== undefined && Object.hasOwn(shape.properties, key);
}

const matchersOf = cached((patterns: Record<string, Schema>) =>
  Object.keys(patterns).map((pattern) => ({ pattern, matcher: compilePattern(pattern) })),
);

/** The keys of `patternProperties` that apply to `key`. */
export function patternsMatching({ patternProperties }: Schema, key: string): string[] {
  if (!patternProperties) return [];
  return matchersOf(patternProperties).flatMap(({ pattern, matcher }) => (matcher.test(key) ? [pattern] : []));
}

/** Whether a pattern of `patternProperties` cannot tell if it applies to `key`. */
export function isUndecidedKey({ patternProperties }: Schema, key: string): boolean {
  if (!patternProperties) return false;
  return matchersOf(patternProperties).some(({ matcher }) => !matcher.alwaysDecides && matcher.test(key) === undefined);
}

/** All that `shape` asks of the value under `key`, declared or not. */
export function propertySchema(shape: Schema, key: string): Schema {
  let schema = getOwn(shape.properties, key);
  if (shape.patternProperties) {
    for (const pattern of patternsMatching(shape, key)) {
      const matched = shape.patternProperties[pattern] as Schema;
      schema = schema ? both(schema, matched) : matched;
    }
  }
  return schema ?? (isUndecidedKey(shape, key) ? ANYTHING : asSchema(shape.additionalProperties));
}

/** What `shape` asks of an array's element, in a tuple or not. */
export function elementSchema(shape: Schema, index: number): Schema {
  return shape.prefixItems?.[index] ?? asSchema(shape.items);
}

/** Keys that only a rule about the object mentions, such as a `then`, with the schema that the rule gives them. */
export function conditionalProperties(shape: Schema): ReadonlyMap<string, Schema | undefined> {
  const { allOf, anyOf, oneOf, if: condition, dependentRequired, dependentSchemas } = shape;
  return allOf || anyOf || oneOf || condition || dependentRequired || dependentSchemas ? mentionedKeys(shape) : NO_KEYS;
}

/** The keys that a shape declares or requires. A key may be listed twice. */
export function namedKeys(shape: Schema): string[] {
  return [...Object.keys(shape.properties ?? {}), ...(shape.required ?? [])];
}

/** The same, and those that it has a condition on. */
export function knownKeys(shape: Schema): string[] {
  return [...namedKeys(shape), ...conditionalProperties(shape).keys()];
}

const NO_KEYS = new Map<string, never>();

const mentionedKeys = cached((shape: Schema) => {
  const found = new Map<string, Schema | undefined>();
  const collect = (rule: Schema): void => {
    const dependents = Object.entries(rule.dependentRequired ?? {}).flat(2);
    const triggers = Object.keys(rule.dependentSchemas ?? {});
    for (const key of [...namedKeys(rule), ...dependents, ...triggers]) {
      if (!declares(shape, key) && !found.get(key)) found.set(key, getOwn(rule.properties, key));
    }
    inPlaceSubschemas(rule, ["not", "if"]).forEach(collect);
  };
  collect({ ...shape, properties: undefined, required: undefined });
  return found;
});

function conjunctsOf(schema: Schema): Schema[] {
  return schema[COMPOSITION] === "joined" ? (schema.allOf as Schema[]) : [schema];
}

const conjunction = cached((first: Schema) =>
  cached((second: Schema): Schema => {
    const firsts = conjunctsOf(first);
    const added = conjunctsOf(second).filter((part) => !firsts.includes(part));
    return added.length === 0 ? first : { allOf: [...firsts, ...added], [COMPOSITION]: "joined" };
  }),
);

/**
 * A schema for what both admit. The same parts give the same object, and no part is listed twice, so merging
 * recursive schemas comes back to one that it has seen.
 */
export function both(first: Schema, second: Schema): Schema {
  if (first === NOTHING || second === NOTHING) return NOTHING;
  if (first === second || isSilent(second)) return first;
  return isSilent(first) ? second : conjunction(first)(second);
}

function isSilent(schema: Schema): boolean {
  return Reflect.ownKeys(schema).length === 0;
}
