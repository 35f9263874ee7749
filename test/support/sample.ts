// @ts-nocheck: tests have no types, and the benchmarks, which do, import this.
import { isObject, put } from "./random.js";

const TEXTS = [
  "a",
  "abc",
  "0042",
  "42",
  "null",
  "true",
  '{"a":1}',
  'say "hi"\n',
  "(empty)",
  "世界",
  "",
  " ",
  "x-1",
  "G",
];
const PATTERNED = [
  ...[
    "2026-01-31",
    "2026-01-31T09:30:00Z",
    "2026-01-01to2026-01-31",
    "1",
    "1:2",
    "a/b",
    "a=b",
    "a.png",
    "aw_abc",
    "team::1",
  ],
  ...["AB", "AB-1", "AS1", "abc", "a", "G", "f".repeat(64), "123e4567-e89b-12d3-a456-426614174000"],
  ...["https://github.com/orgs/a/projects/1", "https://github\\xcom/orgs/a/projects/\\d"],
];
const FREE_KEYS = ["k", "x-y", "x_y", "x_y~", "__proto__", "constructor", "other_properties", "set_null", "n1"];
const FREE_VALUES = [
  1,
  0,
  "text",
  "42",
  true,
  null,
  "",
  [],
  {},
  [1, "a", null],
  { deep: { list: [null] } },
  { set_null: true },
];

/**
 * Arguments that are likely, not certain, to be valid. They stay clear of law 3's exceptions: no undeclared key where
 * an object is silent on others, and no null where the default is null. `gaps` are the optional properties that
 * were left out, `choices` the branches that were taken, and `extras` the keys that were not declared.
 */
export function sampleArguments(root, random) {
  const gaps = [];
  const choices = [];
  const extras = [];
  const resolve = (reference) =>
    reference
      .split("/")
      .slice(1)
      .reduce((node, key) => node?.[key], root);

  const sample = (schema, depth, into?) => {
    if (!isObject(schema) || depth > 14) return structuredClone(random.pick(FREE_VALUES));
    if ("const" in schema) return structuredClone(schema.const);
    if (schema.enum) return structuredClone(random.pick(schema.enum));
    if (schema.nullable && random.chance(0.2)) return null;
    const branches = [schema.anyOf, schema.oneOf].flatMap((union) => (union ? [random.pick(union)] : []));
    const chosen = (value) => {
      choices.push(...branches.map((branch) => ({ branch, value })));
      return value;
    };
    const parts = [...(schema.$ref ? [resolve(schema.$ref)] : []), ...(schema.allOf ?? []), ...branches];
    const type = Array.isArray(schema.type)
      ? random.pick(schema.type)
      : (schema.type ?? (schema.properties && "object"));
    if (type === "object" || (into && !type)) {
      const object = sampleObject(schema, depth, into ?? {}, parts.length > 0 || into !== undefined);
      for (const part of parts) sample(part, depth, object);
      return chosen(object);
    }
    if (!type && parts.length > 0) {
      const value = sample(parts[0], depth + 1);
      if (isObject(value)) for (const part of parts.slice(1)) sample(part, depth, value);
      return chosen(value);
    }
    return type === "array" ? sampleArray(schema, depth) : sampleScalar(type, schema, random);
  };

  const sampleObject = (schema, depth, object, isPart) => {
    const { properties = {}, required = [], additionalProperties, patternProperties = {} } = schema;
    for (const key of new Set([...Object.keys(properties), ...required])) {
      if (Object.hasOwn(object, key)) continue;
      const property = Object.hasOwn(properties, key) ? properties[key] : (additionalProperties ?? true);
      const value =
        required.includes(key) || random.chance(depth < 5 ? 0.5 : 0.1) ? sample(property, depth + 1) : undefined;
      const isDefault =
        value === null && !required.includes(key) && JSON.stringify(property).includes('"default":null');
      if (value === undefined || isDefault) gaps.push({ object, key });
      else put(object, key, value);
    }
    const isFreeForm =
      depth > 0 && !isPart && Object.keys(properties).length === 0 && additionalProperties === undefined;
    const key = random.pick(FREE_KEYS);
    const patterned = Object.entries(patternProperties).find(([pattern]) => new RegExp(pattern).test(key))?.[1];
    const others = patterned ?? (isFreeForm || additionalProperties);
    if (others && !Object.hasOwn(properties, key) && random.chance(0.7)) {
      put(object, key, sample(others, depth + 1));
      extras.push({ object, key });
    }
    return object;
  };

  const sampleArray = (schema, depth) => {
    const prefix = schema.prefixItems ?? (Array.isArray(schema.items) ? schema.items : []);
    const rest = Array.isArray(schema.items) ? schema.additionalItems : schema.items;
    const wanted = Math.max(schema.minItems ?? 0, prefix.length + (rest === false || depth > 5 ? 0 : random.below(3)));
    const length = Math.min(wanted, schema.maxItems ?? Infinity, 50);
    return Array.from({ length }, (_, index) => sample(prefix[index] ?? rest, depth + 1));
  };

  const value = sample(root, 0, {});
  return { value, choices, extras, gaps: gaps.filter(({ object, key }) => !Object.hasOwn(object, key)) };
}

function sampleScalar(type, schema, random) {
  if (type === "null") return null;
  if (type === "boolean") return random.chance(0.5);
  if (type === "integer" || type === "number") {
    const low = schema.minimum ?? (schema.exclusiveMinimum === undefined ? 0 : schema.exclusiveMinimum + 1);
    const high = schema.maximum ?? (schema.exclusiveMaximum === undefined ? Infinity : schema.exclusiveMaximum - 1);
    return Math.min(high, Math.max(low, random.pick(type === "number" ? [0, 1, 2.5, 7] : [0, 1, 2, 7])));
  }
  if (type !== "string") return structuredClone(random.pick(FREE_VALUES));
  if (schema.pattern) return PATTERNED.find((text) => new RegExp(schema.pattern).test(text)) ?? "a";
  return random
    .pick(TEXTS)
    .padEnd(Math.min(schema.minLength ?? 0, 1000), "x")
    .slice(0, schema.maxLength);
}

const SLIPS = [
  null,
  "",
  " ",
  0,
  false,
  [],
  {},
  "null",
  "4",
  "RED",
  "[1]",
  '{"a":null}',
  { a: null },
  { a: "" },
  [null],
  2 ** 60,
  '""',
];

/** What models get wrong: padding in the gaps, values in quotes, values of the wrong kind, unknown and missing keys. */
export function spoil({ value, gaps }, random) {
  for (const { object, key } of gaps)
    if (random.chance(0.4)) put(object, key, structuredClone(random.pick(SLIPS.slice(0, 7))));
  const visit = (container) => {
    for (const key of Object.keys(container)) {
      const child = container[key];
      if (typeof child === "object" && child !== null) visit(child);
      if (!random.chance(0.12)) continue;
      const slip = random.below(4);
      if (slip === 0) put(container, key, JSON.stringify(child));
      else if (slip === 1 && isObject(container)) delete container[key];
      else if (slip === 2 && isObject(container)) put(container, random.pick(["alias", "a", "extra"]), child);
      else put(container, key, structuredClone(random.pick(SLIPS)));
    }
  };
  visit(value);
  return value;
}
