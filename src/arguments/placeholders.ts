import type { Diagnostics, Locate } from "../base/diagnostics.js";
import { getOwn, isBlank, isContainer, isEmpty, isObject } from "../base/json.js";
import { blankMeaning } from "../policy/blank.js";
import { nullMeaning } from "../policy/null.js";
import type { Policy } from "../policy/policy.js";
import { declares, propertySchema } from "../schema/children.js";
import { isNothing, type Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import type { Validator } from "../schema/validator.js";
import { expectation } from "./expectation.js";
import { howToOmit } from "./refusal.js";

/** An optional, declared property of the object in hand. */
export interface Optional {
  /** What its value must satisfy in this branch. */
  schema: Schema;
  /** Its declaration, which in a union may stand in another branch. */
  declaration: Schema;
  /** Whether a null stays. */
  keepsNull(): boolean;
}

/** A property that the branch in hand declares itself. */
export function ownProperty(schema: Schema, policy: Policy): Optional {
  return { schema, declaration: schema, keepsNull: () => nullMeaning(schema, policy.kind) !== "absent" };
}

/** Applies the policy to a null or a blank. Gives the value, or `undefined` if it is absent. */
export function settlePlaceholder(
  property: Optional,
  value: string | null,
  path: string,
  diagnostics: Diagnostics,
  policy: Policy,
  validator: Validator,
): unknown {
  if (value === null) {
    if (property.keepsNull()) return null;
    diagnostics.changes.push({ path, code: "null-dropped", from: null });
    return undefined;
  }
  const { schema, declaration } = property;
  const isValid = validator.accepts(schema, value) && validator.accepts(declaration, value);
  const meaning = blankMeaning(declaration, value, isValid, policy.kind);
  if (meaning === "absent") {
    diagnostics.changes.push({ path, code: "blank-dropped", from: value });
    return undefined;
  }
  // A key that this branch does not take is refused as such. Advice on how to write its value would mislead.
  if (meaning === "value" || isNothing(schema)) return value;
  const describe = (locate: Locate): string =>
    meaning === "maybe-clear"
      ? `a blank is not a value here. To clear it, write ${JSON.stringify(locate(path).spell(null))}. To keep it as it is, ${howToOmit(path, locate)}`
      : `expected ${expectation(declaration, path, locate)}, got a blank. Only if you mean to give none at all, ${howToOmit(path, locate)}`;
  diagnostics.problems.push({ path, describe });
  return value;
}

/** Null, or a blank: what a model writes for an argument that it does not need. */
export function isPlaceholder(value: unknown): value is string | null {
  return value === null || isBlank(value);
}

/** `0`, `false`, `[]` and `{}`: padding, where the schema refuses them. */
export function isEmptyValue(value: unknown): boolean {
  return isContainer(value) ? isEmpty(value) : value === 0 || value === false;
}

/**
 * Whether an object held placeholders and nothing else: each of its properties was dropped, is such an object itself,
 * or is a required null or blank in an object that is not valid.
 */
export function heldOnlyPlaceholders(schema: Schema, before: unknown, after: unknown, validator: Validator): boolean {
  if (!isObject(before) || !isObject(after) || isEmpty(before)) return false;
  let holdsPlaceholder = false;
  for (const key in after) {
    const value = after[key];
    if (!isPlaceholder(value) && !isObject(value)) return false;
    const owner = shapesOf(schema).find((shape) => declares(shape, key));
    if (!owner) return false;
    if (isPlaceholder(value)) holdsPlaceholder = true;
    else if (!heldOnlyPlaceholders(propertySchema(owner, key), getOwn(before, key), value, validator)) return false;
  }
  return !holdsPlaceholder || !validator.accepts(schema, after);
}
