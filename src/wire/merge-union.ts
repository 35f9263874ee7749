// A union of objects that cannot be sent as one becomes a single object.
//   { a: string } | { b: number }  →  { a?: string, b?: number }

import { cached } from "../base/cache.js";
import { isObject, setOwn } from "../base/json.js";
import { SchemaError } from "../base/notes.js";
import { declares, isRequired, namedKeys, propertySchema } from "../schema/children.js";
import { isAnnotation, pickKeywords } from "../schema/keywords.js";
import { isNothing, membersOf, type Schema } from "../schema/schema.js";
import { type Codec, followParts, locate, UNCHANGED } from "./codec.js";
import { mapKeys, withoutTildes } from "./keys.js";
import { allowsOthers } from "./rest.js";
import { note, type Place, type Walk } from "./walk.js";

/** Of a merged key and a branch that must be asked about it. No real union comes near this. */
const MAX_PAIRS = 100_000;

/** Every branch that has a key is compared with that key's merged schema. */
const textOf = cached((schema: Schema) => JSON.stringify(schema));

/** One object that takes what any of `branches` takes. Which properties go together is left as a rule to describe. */
export function mergeUnion(branches: readonly Schema[], place: Place, walk: Walk): Schema {
  note(walk, "union-merged", place, "A union is offered as one object. The original still decides what is valid.");
  const options = new Map<string, Set<Schema>>();
  for (const branch of branches) {
    for (const key of namedKeys(branch)) {
      options.set(key, (options.get(key) ?? new Set()).add(propertySchema(branch, key)));
    }
  }
  const open = branches.filter(allowsOthers);
  // A closed wire must say what each open branch takes under each key, and one that requires all, what null means there.
  const asked = walk.optional === "required" ? branches : open;
  if (walk.dialect.closesObjects && options.size * asked.length > MAX_PAIRS) {
    throw new SchemaError("tool-too-large", "its union has too many branches and keys for this dialect.");
  }
  const properties: Record<string, Schema> = {};
  for (const [key, schemas] of options) {
    for (const branch of walk.dialect.closesObjects ? open : []) schemas.add(propertySchema(branch, key));
    setOwn(properties, key, either([...schemas]));
  }
  const required = [...options.keys()].filter((key) => branches.every((branch) => isRequired(branch, key)));
  const isClosed = branches.every((branch) => branch.additionalProperties === false);
  return {
    type: "object",
    properties,
    ...(required.length > 0 && { required }),
    ...((open.length > 0 || isClosed) && { additionalProperties: open.length > 0 }),
    anyOf: branches.map((branch) => summarize(branch, properties)),
  };
}

function either(schemas: Schema[]): Schema {
  if (schemas.length === 1) return schemas[0] as Schema;
  const distinct = [...new Map(schemas.map((schema) => [textOf(schema), schema])).values()];
  const options = distinct.filter((schema) => !isNothing(schema));
  if (options.length <= 1) return (options[0] ?? distinct[0]) as Schema;
  // The tags of the branches read better as one enum.
  const { type } = options[0] as Schema;
  const isTag = (schema: Schema): boolean =>
    schema.type === type && membersOf(schema) !== undefined && Object.keys(schema).length === (type ? 2 : 1);
  if (!options.every(isTag)) return { anyOf: options };
  return { ...(type && { type }), enum: [...new Set(options.flatMap((schema) => membersOf(schema) ?? []))] };
}

/** A branch without what the merged object already says about its properties. */
function summarize(branch: Schema, merged: Record<string, Schema>): Schema {
  const properties: Record<string, Schema> = {};
  for (const [key, schema] of Object.entries(branch.properties ?? {})) {
    const isSaid = textOf(schema) === textOf(merged[key] as Schema);
    setOwn(properties, key, isSaid ? {} : pickKeywords(schema, (keyword) => !isAnnotation(keyword)));
  }
  return { properties, ...pickKeywords(branch, (keyword) => keyword !== "type" && keyword !== "properties") };
}

/**
 * An open branch takes any value under a key that only another branch declares, and the merged object does not. Such
 * a value travels under the key with a `~` added, where the wire is open too.
 */
export function withStrayValues(
  merged: Schema,
  branches: readonly Schema[],
  given: Codec | undefined,
  walk: Walk,
): Codec | undefined {
  const open = branches.filter((branch) => branch.additionalProperties !== false || branch.patternProperties);
  if (walk.dialect.closesObjects || open.length === 0) return given;
  const { policy } = walk;
  const inner = given ?? UNCHANGED;
  const isEscaped = (key: string): boolean =>
    key.endsWith("~") && !declares(merged, key) && declares(merged, withoutTildes(key));
  return {
    decode(wire, path, diagnostics) {
      const value = inner.decode(wire, path, diagnostics);
      if (!isObject(value)) return value;
      return mapKeys(value, (key) =>
        isEscaped(key) && (key.endsWith("~~") || !Object.hasOwn(value, key.slice(0, -1))) ? key.slice(0, -1) : key,
      );
    },
    encode(value) {
      if (!isObject(value)) return inner.encode(value);
      const validator = policy.createValidator();
      const takes = (shape: Schema, key: string): boolean => validator.accepts(propertySchema(shape, key), value[key]);
      const isStray = (key: string): boolean =>
        value[key] !== null &&
        !takes(merged, key) &&
        open.some((branch) => !declares(branch, key) && takes(branch, key));
      return inner.encode(mapKeys(value, (key) => (isEscaped(key) || isStray(key) ? `${key}~` : key)));
    },
    locate: (keys, wire) => locate(inner, keys, wire),
    follow: (start) => followParts(inner, start, (key, partAt) => (isEscaped(key) ? undefined : partAt(key))),
  };
}
