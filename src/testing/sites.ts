import { childPointer, getOwn, isContainer, isObject, type JsonObject } from "../base/json.js";
import { conditionalProperties, declares, isRequired, patternsMatching, propertySchema } from "../schema/children.js";
import { inPlaceSubschemas } from "../schema/keywords.js";
import { allowsType, type Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import type { Samples } from "./samples.js";

/** An optional property, and a call that has room for it. */
export interface Site {
  /** With `*` for any element or map entry, as in overrides. */
  path: string;
  property: Schema;
  /** Where it stands in the arguments that `build` gives. */
  keys: string[];
  /** Arguments that hold the property's object, if they can be made up. */
  build(): JsonObject | undefined;
}

/** A schema below the root, and the way to whole arguments from a value of it. */
interface Spot {
  schema: Schema;
  path: string;
  keys: string[];
  above: Schema[];
  /** The part of the author's example that stands here, if any does. */
  example: unknown;
  embed(value: unknown): unknown;
}

// Recursive definitions that use each other have very many paths.
const MAX_SITES = 1_000;
const MAX_SPOTS = 50_000;
const MAP_KEYS = ["key", "a", "1", "A", "x-a"];

/** Shallow ones first, and those of a recursive definition once on each path. Values come from `example` where it has them. */
export function sitesIn(root: Schema, samples: Samples, example: JsonObject): { sites: Site[]; isAll: boolean } {
  const sites: Site[] = [];
  const spots: Spot[] = [{ schema: root, path: "", keys: [], above: [], example, embed: (value) => value }];
  for (const spot of spots) {
    if (sites.length > MAX_SITES || spots.length > MAX_SPOTS) break;
    for (const shape of shapesOf(spot.schema)) {
      if (spot.above.includes(shape)) continue;
      const follow = (schema: Schema, step: string, key: string, wrap: (value: unknown) => unknown): void => {
        const embed = (value: unknown): unknown => (value === undefined ? undefined : spot.embed(wrap(value)));
        const path = childPointer(spot.path, step);
        const example = isContainer(spot.example) ? getOwn(spot.example as JsonObject, key) : undefined;
        spots.push({ schema, path, keys: [...spot.keys, key], above: [...spot.above, shape], example, embed });
      };

      const parts = [shape, ...rulesOf(shape)];
      if (allowsType(shape, "object")) {
        // In a union the example fits only some of the branches.
        const given = (isObject(spot.example) && samples.object(shape, spot.example) && spot.example) || {};
        for (const [key, property] of optionalProperties(shape)) {
          const build = () => spot.embed(objectAround(key, shape, spot, samples, given)) as JsonObject | undefined;
          sites.push({ path: childPointer(spot.path, key), property, keys: [...spot.keys, key], build });
        }
        for (const [step, key, schema] of parts.flatMap((part) => entriesOf(part, given))) {
          follow(schema, step, key, (value) => samples.object(shape, { ...given, [key]: value }));
        }
      }
      for (const [index, schema] of allowsType(shape, "array") ? parts.flatMap(elementsOf) : []) {
        const given = Array.isArray(spot.example) && index < spot.example.length ? spot.example : undefined;
        const wrap = (value: unknown): unknown => (given ?? samples.array(shape, index + 1))?.with(index, value);
        follow(schema, "*", String(index), wrap);
      }
    }
  }
  return { sites: sites.slice(0, MAX_SITES), isAll: sites.length <= MAX_SITES && spots.length <= MAX_SPOTS };
}

function optionalProperties(shape: Schema): [string, Schema][] {
  const declared = Object.keys(shape.properties ?? {}).map((key): [string, Schema] => [
    key,
    propertySchema(shape, key),
  ]);
  const conditional = [...conditionalProperties(shape)].filter((entry): entry is [string, Schema] => Boolean(entry[1]));
  return [...declared, ...conditional].filter(([key]) => !isRequired(shape, key));
}

/** Each child of an object: its step in a path, a key that reaches it, and its schema. */
function entriesOf(shape: Schema, given: JsonObject): [string, string, Schema][] {
  const keyFor = (pattern?: string): string =>
    [...Object.keys(given), ...MAP_KEYS].find(
      (key) => patternsMatching(shape, key)[0] === pattern && !declares(shape, key),
    ) ?? "key";
  const entries = Object.keys(shape.properties ?? {}).map((key): [string, string, Schema] => [
    key,
    key,
    propertySchema(shape, key),
  ]);
  for (const [pattern, schema] of Object.entries(shape.patternProperties ?? {})) {
    entries.push(["*", keyFor(pattern), schema]);
  }
  for (const schema of [shape.additionalProperties, shape.unevaluatedProperties]) {
    if (isObject(schema)) entries.push(["*", keyFor(), schema]);
  }
  return entries;
}

/** Each kind of element in an array, and an index at which it may stand. */
function elementsOf({ prefixItems = [], items, contains, unevaluatedItems }: Schema): [number, Schema][] {
  const others = [items, contains, unevaluatedItems].filter(isObject);
  return [...prefixItems.entries(), ...others.map((schema): [number, Schema] => [prefixItems.length, schema])];
}

/** The rules about a shape, such as a `then`. Each may describe its children further. */
function rulesOf(shape: Schema): Schema[] {
  return inPlaceSubschemas(shape, ["not", "if"]).flatMap((rule) => [rule, ...rulesOf(rule)]);
}

/** A nested object that holds only a placeholder has a rule of its own, so it gets a real value too where it can. */
function objectAround(key: string, shape: Schema, spot: Spot, samples: Samples, given: JsonObject): unknown {
  const { [key]: _, ...others } = given;
  const least = samples.object(shape, others, key);
  if (!least || spot.keys.length === 0 || Object.keys(least).length > 0) return least;
  for (const sibling of Object.keys(shape.properties ?? {})) {
    const value = sibling === key ? undefined : samples.value(propertySchema(shape, sibling));
    const found = value === undefined || value === null ? undefined : samples.object(shape, { [sibling]: value }, key);
    if (found) return found;
  }
  // An override may refuse the empty object, so the property itself gets a value, which each placeholder then replaces.
  const own = samples.value(propertySchema(shape, key));
  return (own !== undefined && samples.object(shape, { [key]: own })) || least;
}
