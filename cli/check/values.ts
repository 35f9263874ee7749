// Defaults that their own schema refuses, and schemas that refuse every value.
//   { type: "integer", minimum: 2, maximum: 1 }  →  'no value fits "minimum": 2 and "maximum": 1'

import { isObject } from "../../src/base/json.js";
import { DEFAULT_LIMITS } from "../../src/base/limits.js";
import { orSchemaError, SchemaError } from "../../src/base/notes.js";
import { clip, quote } from "../../src/base/text.js";
import { propertySchema } from "../../src/schema/children.js";
import { isAboutOtherType } from "../../src/schema/keywords.js";
import { type ParsedSchema, readSchema } from "../../src/schema/read.js";
import { isNothing, membersOf, type Schema } from "../../src/schema/schema.js";
import { shapesOf } from "../../src/schema/shapes.js";
import { eachSchema } from "../../src/schema/traverse.js";
import { validatorFactory } from "../../src/schema/validator.js";
import type { Fault } from "./rules.js";

/** The schema as the library reads it. One that cannot be read is left to the other rules. */
export function readIfPossible(written: unknown): ParsedSchema | undefined {
  const document = isObject(written) ? orSchemaError(() => readSchema(written, DEFAULT_LIMITS, () => {})) : undefined;
  return document instanceof SchemaError ? undefined : document;
}

/** Each fault's path starts with `base`. */
export function valueFaults(written: unknown, base: string): Fault[] {
  const document = readIfPossible(written);
  if (!document) return [];
  const { create } = validatorFactory(document.root, () => false);
  const faults: Fault[] = [];
  // A condition that no value meets refuses none.
  const conditions = new Set<unknown>();
  const visit = (node: Schema, path: string, parent: Schema | undefined): unknown => {
    if (node === parent?.not || node === parent?.if || conditions.has(parent)) return conditions.add(node);
    const isRefused = (value: unknown): boolean => !create().accepts(node, value);
    const clash = membersOf(node)?.every(isRefused) ? "both its members and its other keywords" : clashIn(node);
    if (clash) return faults.push({ rule: "unsatisfiable", path, problem: `no value fits ${clash}`, fix: "loosen it" });
    if (node.default === undefined || !isRefused(node.default)) return;
    const problem = `its default, ${clip(JSON.stringify(node.default), 60)}, is not valid under it`;
    const fix = "correct or remove the default, or allow that value";
    // Many servers write a null there for "none", and only a host that fills in defaults trips on it.
    return faults.push({ rule: "default", path, problem, fix, disputed: node.default === null });
  };
  for (const { name, schema } of [{ name: "", schema: document.root }, ...document.definitions])
    eachSchema(schema, (node, pointer, _, parent) => visit(node, base + (name && `/$defs/${name}`) + pointer, parent));
  return faults;
}

function clashIn(node: Schema): string | undefined {
  // An empty `enum` is read as `not: {}`. Where that stands alone, its author means to forbid a value.
  if (isNothing(node)) return node.type && "it, since it has a type and lists no value";
  const clashes = (node.allOf ? shapesOf(node) : [node]).map(clashInShape);
  if (clashes.length === 0) return 'all the parts of its "allOf"';
  return clashes.every(Boolean) ? clashes[0] : undefined;
}

const RANGES = [
  ...["Length", "Items", "Properties", "Contains"].map((what) => [`min${what}`, `max${what}`] as const),
  ...["minimum", "exclusiveMinimum"].flatMap((low) => [[low, "maximum"] as const, [low, "exclusiveMaximum"] as const]),
];

function clashInShape(shape: Schema): string | undefined {
  const { required = [], maxProperties = Infinity, multipleOf } = shape;
  const barred = required.find((key) => isNothing(propertySchema(shape, key)));
  if (barred !== undefined) return `it, since ${quote(barred)} is both required and not allowed`;
  if (required.length > maxProperties) return `${required.length} required keys and "maxProperties": ${maxProperties}`;
  // Binary division would misjudge a step such as 0.1, so only whole ones are followed.
  const step = Number.isInteger(multipleOf) ? multipleOf : shape.type === "integer" && 1;
  const clash = RANGES.find(([lower, upper]) => {
    if (isAboutOtherType(shape, lower) || (lower === "minContains" && !shape.contains)) return false;
    const [low, high] = [Number(shape[lower]), Number(shape[upper])];
    const [skipsLow, skipsHigh] = [lower.startsWith("exclusive"), upper.startsWith("exclusive")];
    const isStepped = step && /minimum/i.test(lower);
    const least = isStepped ? step * (skipsLow ? Math.floor(low / step) + 1 : Math.ceil(low / step)) : low;
    return least > high || (least === high && (skipsHigh || (skipsLow && !isStepped)));
  });
  return clash?.map((keyword) => `"${keyword}": ${shape[keyword]}`).join(" and ");
}
