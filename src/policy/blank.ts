import { allowsType, findWithin, membersOf, namesType, type Schema, valueTypes } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { nullMeaning } from "./null.js";
import type { PlaceholderRule } from "./overrides.js";
import { ruleOn, type ToolRules } from "./rules.js";

/** The last two are refusals too: the blank stands where a structure belongs, or it may have been meant to clear. */
export type BlankMeaning = PlaceholderRule | "not-a-structure" | "maybe-clear";

/** For an empty or whitespace string on an optional, declared property. The first rule that fits decides. */
export function blankMeaning(property: Schema, blank: string, isValid: boolean, tool: ToolRules): BlankMeaning {
  const rule = ruleOn(property, "blank", tool);
  if (rule) return rule;

  const { kind } = tool;
  const shapes = shapesOf(property);
  if (isValid && listsBlank(property, blank)) return "value";

  const takesText = (shape: Schema): boolean =>
    allowsType(shape, "string") && !membersOf(shape) && findWithin(shape, (part) => part.format) === undefined;
  const isText = isValid && shapes.some(takesText);
  if (kind === "write") {
    if (!isValid && wantsStructure(property)) return "not-a-structure";
    if (!isText && nullMeaning(property, tool) === "clear") return "maybe-clear";
  }

  const types = shapes.flatMap((shape) => valueTypes(shape) ?? []);
  const isMixed = types.includes("string") && types.some((type) => type !== "string" && type !== "null");
  if (!isText || isMixed) return "absent";

  const fallback = findWithin(property, (part) => part.default);
  const overridesDefault = typeof fallback === "string" && fallback !== "";
  return blank !== "" || overridesDefault || kind === "write" ? "value" : "absent";
}

/** Whether an `enum` or a `const` makes this blank one choice among others. */
export function listsBlank(property: Schema, blank: string): boolean {
  return shapesOf(property).some((shape) => membersOf(shape)?.includes(blank));
}

export function wantsStructure(property: Schema): boolean {
  return shapesOf(property).some((shape) => namesType(shape, "object") || namesType(shape, "array"));
}
