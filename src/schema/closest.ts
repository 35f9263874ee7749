import { isContainer, isObject } from "../base/json.js";
import { declares } from "./children.js";
import { allowsType, membersOf, type Schema, typeOf } from "./schema.js";
import { shapesOf } from "./shapes.js";

// A wrong type outweighs a wrong tag such as `op: "trim"`, which outweighs any number of other slips.
const WRONG_TYPE = 1e12;
const WRONG_MEMBER = 1e6;
const SLIP = 1;

/** The candidate whose shapes `value` was most likely meant for, valid or not. The first wins a tie. */
export function closest<Candidate>(
  candidates: readonly Candidate[],
  value: unknown,
  schemaOf: (candidate: Candidate) => Schema,
): Candidate | undefined {
  if (candidates.length <= 1) return candidates[0];
  const distances = candidates.map((candidate) => least(schemaOf(candidate), (shape) => distance(shape, value, true)));
  return candidates[distances.indexOf(distances.reduce((first, second) => Math.min(first, second)))];
}

function least(schema: Schema, measure: (shape: Schema) => number): number {
  return shapesOf(schema).reduce((best, shape) => Math.min(best, measure(shape)), WRONG_TYPE);
}

/** Looks at an object's own keys and an array's elements, and no deeper, so that nested unions cost no more. */
function distance(shape: Schema, value: unknown, intoElements: boolean): number {
  let total = surfaceDistance(shape, value);
  if (total >= WRONG_TYPE) return total;
  const { items, properties = {}, required = [] } = shape;
  if (Array.isArray(value) && items && intoElements) {
    const ofElement = (element: unknown): number => least(items, (item) => distance(item, element, false));
    for (const element of value) total += Math.min(ofElement(element), WRONG_MEMBER);
  }
  if (!isObject(value)) return total;
  for (const key of required) if (!Object.hasOwn(value, key)) total += SLIP;
  for (const key of Object.keys(value)) {
    const found = declares(shape, key)
      ? least(properties[key] as Schema, (property) => surfaceDistance(property, value[key]))
      : WRONG_TYPE;
    total += found === WRONG_TYPE ? SLIP : found;
  }
  return total;
}

function surfaceDistance(shape: Schema, value: unknown): number {
  const members = isContainer(value) ? undefined : membersOf(shape);
  if (!allowsType(shape, typeOf(value))) return WRONG_TYPE;
  return members && !members.includes(value) ? WRONG_MEMBER : 0;
}
