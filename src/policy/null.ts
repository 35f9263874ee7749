import { declares, isRequired, propertySchema } from "../schema/children.js";
import { admitsNull } from "../schema/null.js";
import { findWithin, type Schema, valueTypes } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { saysNullClears } from "./clearing-words.js";
import { ruleOn, type ToolRules } from "./rules.js";

/**
 * What null means on a property.
 * - `absent`: padding, which is dropped.
 * - `refused`: a reason to refuse the call, as an override says.
 * - `default`: a value, but the one that leaving the property out gives anyway.
 * - `clear`: a value that erases something.
 * - `required`: a value, in the branch of a union that requires the property.
 */
export type NullMeaning = "absent" | "refused" | "default" | "clear" | "required";

const STRENGTH: Record<NullMeaning, number> = { absent: 0, refused: 1, default: 2, required: 3, clear: 4 };

/** What null means on an optional, declared property. */
export function nullMeaning(property: Schema, tool: ToolRules): NullMeaning {
  const rule = ruleOn(property, "null", tool);
  if (rule) return rule === "value" ? "clear" : rule;
  if (tool.kind === "read") return "absent";
  if (!admitsNull(property))
    return !tool.isAnswer && describesClearing(property) && isScalar(property) ? "clear" : "absent";
  const defaultsToNull = findWithin(property, (part) => part.default) === null;
  return defaultsToNull && !describesClearing(property) && !describesClearingByNone(property) ? "default" : "clear";
}

/** For a key of several shapes that are offered as one object: the strongest of its meanings, which the model must be able to say. */
export function nullMeaningAcross(shapes: readonly Schema[], key: string, tool: ToolRules): NullMeaning {
  let strongest: NullMeaning = "absent";
  for (const shape of shapes) {
    const property = propertySchema(shape, key);
    const required = isRequired(shape, key);
    if (!required && !declares(shape, key)) continue;
    const meaning: NullMeaning = !required ? nullMeaning(property, tool) : admitsNull(property) ? "required" : "absent";
    if (STRENGTH[meaning] > STRENGTH[strongest]) strongest = meaning;
  }
  return strongest;
}

/** Whether null is a value on an optional property whose schema refuses it. */
export function excusesNull(property: Schema, tool: ToolRules): boolean {
  return nullMeaning(property, tool) === "clear" && !admitsNull(property);
}

function isScalar(property: Schema): boolean {
  const shapes = shapesOf(property);
  const isScalarShape = (shape: Schema): boolean =>
    valueTypes(shape)?.every((type) => type !== "object" && type !== "array") ?? false;
  return shapes.length > 0 && shapes.every(isScalarShape);
}

export function describesClearing(property: Schema): boolean {
  return findWithin(property, ({ description }) => (description && saysNullClears(description)) || undefined) ?? false;
}

/** A null default mostly comes from Python, whose authors write `None`. */
function describesClearingByNone(property: Schema): boolean {
  const says = ({ description }: Schema): true | undefined =>
    (description?.includes("None") && saysNullClears(description.replace(/(?<!["'])\bNone\b/g, "null"))) || undefined;
  return findWithin(property, says) ?? false;
}

/** Whether a description gives null some meaning, which on a read tool is dropped all the same. */
export function mentionsNull(property: Schema): boolean {
  return findWithin(property, ({ description = "" }) => /\bnull\b/i.test(description) || undefined) ?? false;
}
