// Tells whether a union's branches can be told apart on the wire. It rewrites nothing.
//   { op: "add" } and { op: "trim" }  →  distinct;  { a?: string } and { b?: string }  →  not

import { isContainer } from "../base/json.js";
import { declares, isRequired, propertySchema } from "../schema/children.js";
import { type JsonType, membersOf, type Schema, valueTypes } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { canList, needsSpelling, preferredSpelling } from "./enum.js";
import { keysOf } from "./object.js";
import { refusesKey } from "./violations.js";
import type { Walk } from "./walk.js";

const EVERY_TYPE: JsonType[] = ["null", "boolean", "number", "string", "array", "object"];

/** Every pair is compared, so a larger union is taken to overlap. */
const MAX_BRANCHES = 200;

/** How far below the value a comparison is. `closest` looks at elements, and at the surface of properties. */
type Level = "value" | "element" | "property";

/** False for a list too long to compare. */
export function everyPair<Item>(items: readonly Item[], holds: (first: Item, second: Item) => boolean): boolean {
  if (items.length > MAX_BRANCHES) return false;
  return items.every((first, at) => items.slice(at + 1).every((second) => holds(first, second)));
}

/** Whether a value written for one shape is never taken for the other's on the wire. In doubt, it may be. */
export function areDistinct(first: Schema, second: Schema, walk: Walk, level: Level = "value"): boolean {
  const [mine, theirs] = [wireTypes(first, walk), wireTypes(second, walk)];
  const mayBeText = (types: JsonType[]): boolean => types.includes("object") || types.includes("array");
  if (walk.dialect.needsTypes && level !== "value") {
    if ((mayBeText(mine) && theirs.includes("string")) || (mayBeText(theirs) && mine.includes("string"))) return false;
  }
  return mine
    .filter((type) => theirs.includes(type))
    .every((type) => {
      if (type === "object") return level !== "property" && objectsDiffer(first, second, walk);
      if (type !== "array") return membersDiffer(first, second, walk);
      if (level !== "value" || !first.items || !second.items || first.prefixItems || second.prefixItems) return false;
      return schemasDiffer(first.items, second.items, walk, "element");
    });
}

function wireTypes(shape: Schema, { dialect }: Walk): JsonType[] {
  const types = (valueTypes(shape) ?? EVERY_TYPE).map((type) => (type === "integer" ? "number" : type));
  return membersOf(shape)?.some((member) => needsSpelling(member, dialect)) ? [...types, "string"] : types;
}

function schemasDiffer(first: Schema, second: Schema, walk: Walk, level: Level): boolean {
  const [mine, theirs] = [shapesOf(first), shapesOf(second)];
  if (mine.length * theirs.length > MAX_BRANCHES) return false;
  return mine.every((one) => theirs.every((other) => areDistinct(one, other, walk, level)));
}

function membersDiffer(first: Schema, second: Schema, walk: Walk): boolean {
  const [mine, theirs] = [membersOf(first), membersOf(second)];
  if (!mine || !theirs || !canList(mine, walk) || !canList(theirs, walk) || mine.some(isContainer)) return false;
  const spellings = new Set(mine.map((member) => preferredSpelling(member, walk.dialect)));
  return !theirs.some((member) => isContainer(member) || spellings.has(preferredSpelling(member, walk.dialect)));
}

function objectsDiffer(first: Schema, second: Schema, walk: Walk): boolean {
  const allAreSent = walk.optional === "required";
  const hasTelltale = (one: Schema, other: Schema): boolean =>
    keysOf(one, walk).some((key) => {
      if (!allAreSent && !isRequired(one, key)) return false;
      if (!declares(other, key) && !isRequired(other, key)) {
        // Renamed keys from the two may meet in one spelling.
        const isPlain = ![key, ...keysOf(other, walk)].some((name) => refusesKey(walk.dialect, name, true));
        return (
          isPlain && (walk.dialect.closesObjects || (other.additionalProperties === false && !other.patternProperties))
        );
      }
      if (!isRequired(one, key) || (walk.optional && !isRequired(other, key))) return false;
      return schemasDiffer(propertySchema(one, key), propertySchema(other, key), walk, "property");
    });
  return hasTelltale(first, second) || hasTelltale(second, first);
}
