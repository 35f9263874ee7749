import type { Problem } from "../base/diagnostics.js";
import { getOwn, isBlank, isContainer, isEmpty, isObject, valueAt } from "../base/json.js";
import { namesDeletion } from "../policy/kind.js";
import { type NullMeaning, nullMeaning } from "../policy/null.js";
import { ruleOn } from "../policy/rules.js";
import { declares, propertySchema } from "../schema/children.js";
import { admitsNull } from "../schema/null.js";
import { allowsType, findWithin, isNothing, membersOf, namesType, type Schema, valueTypes } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import type { Validator } from "../schema/validator.js";
import type { CallContext, Report } from "./context.js";
import { expectation } from "./expectation.js";
import { howToOmit } from "./refusal.js";

/** An optional, declared property of the object that is being read. */
export interface Optional {
  /** What its value must satisfy in this branch. */
  schema: Schema;
  /** Its declaration, which in a union may stand in another branch. */
  declaration: Schema;
  nullMeans(): NullMeaning;
}

interface Placeholder {
  property: Optional;
  path: string;
  value: unknown;
  /** What the model wrote, which may be the value's text. */
  written: unknown;
}

/** What becomes of a placeholder. `erasure` is a value too, and a function gives the reason for a refusal. */
type Verdict = "value" | "erasure" | "absent" | Problem["describe"];

/** What an override says of a placeholder that it does not refuse. */
type Rule = "value" | "absent";

/** Null, or a blank: what a model writes for an argument that it does not need. */
export function isPlaceholder(value: unknown): value is string | null {
  return value === null || isBlank(value);
}

/** `0`, `false`, `[]` and `{}`: padding, where the schema refuses them. */
export function isEmptyValue(value: unknown): boolean {
  return isContainer(value) ? isEmpty(value) : value === 0 || value === false;
}

/** Whether an `enum` or a `const` lists the value, which makes even a blank one choice among others. */
export function isMember(value: unknown, schema: Schema): boolean {
  return shapesOf(schema).some((shape) => membersOf(shape)?.includes(value));
}

/** Applies the policy to a null, a blank or an empty value. Gives the value, or `undefined` if it is absent. */
export function settlePlaceholder(placeholder: Placeholder, context: CallContext, report: Report): unknown {
  const { property, path, value } = placeholder;
  const kind = value === null ? "null" : isBlank(value) ? "blank" : "empty";
  const rule = ruleOn(property.declaration, kind, context.policy);
  const verdict = rule === "refused" ? notAllowed(placeholder) : JUDGES[kind](placeholder, context, rule);
  if (verdict === "erasure" && context.policy.kind === "write" && !rule) report.erasures.push(path);
  if (verdict === "value" || verdict === "erasure") return value;

  if (!isOffered(placeholder, context)) report.strays.push({ path, value, property: property.declaration });
  if (verdict === "absent") report.changes.push({ path, code: `${kind}-dropped`, from: value });
  else report.problems.push({ path, describe: verdict });
  return verdict === "absent" ? undefined : value;
}

const JUDGES = { null: judgeNull, blank: judgeBlank, empty: judgeEmpty };

/** Without one of these, a write applies to every record. */
const SELECTORS = /\/(?:filter|where|query)$/i;

function judgeNull(placeholder: Placeholder, context: CallContext, rule?: Rule): Verdict {
  const { property, path } = placeholder;
  const { policy } = context;
  const meaning = property.nullMeans();
  if (meaning === "clear") return judgeClearingNull(placeholder, context);
  if (meaning !== "absent") return "value";
  const mayWiden =
    !rule && !isOffered(placeholder, context) && policy.kind === "write" && wantsStructure(property.declaration);
  return mayWiden && (SELECTORS.test(path) || namesDeletion(policy.name)) ? notAStructure(placeholder) : "absent";
}

/** Where null has a marker, only the marker clears, and it shows that the erasure is meant. */
function judgeClearingNull({ path, written }: Placeholder, context: CallContext): Verdict {
  const { keys, spell } = context.locate(path);
  if (written !== null || !isObject(spell(null))) return "erasure";
  return isObject(valueAt(context.written, keys)) ? "value" : "absent";
}

/** Whether a string is the JSON text of the marker that stands for null here. It would be saved as the field's text. */
export function isQuotedMarker(value: unknown, path: string, { locate, isPast }: CallContext): boolean {
  if (isPast || typeof value !== "string" || !/^\{\s*"\w+"\s*:\s*true\s*\}$/.test(value)) return false;
  return value.replace(/\s/g, "") === JSON.stringify(locate(path).spell(null));
}

function judgeBlank(placeholder: Placeholder, context: CallContext, rule?: Rule): Verdict {
  const verdict = rule ?? blankBySchema(placeholder, context);
  // A key that this branch does not take is refused as such. Advice on how to write its value would mislead.
  return verdict !== "absent" && isNothing(placeholder.property.schema) ? "value" : verdict;
}

/** The first rule that fits decides. */
function blankBySchema(placeholder: Placeholder, { policy, validator }: CallContext): Verdict {
  const { schema, declaration } = placeholder.property;
  const blank = placeholder.value;
  const shapes = shapesOf(declaration);
  const isValid = validator.accepts(schema, blank) && validator.accepts(declaration, blank);
  if (isValid && isMember(blank, declaration)) return "value";

  const takesText = (shape: Schema): boolean =>
    allowsType(shape, "string") && !membersOf(shape) && findWithin(shape, (part) => part.format) === undefined;
  const isText = isValid && shapes.some(takesText);
  if (policy.kind === "write") {
    if (!isValid && wantsStructure(declaration)) return notAStructure(placeholder);
    if (!isText && nullMeaning(declaration, policy) === "clear") return mayMeanClear(placeholder);
  }

  const types = shapes.flatMap((shape) => valueTypes(shape) ?? []);
  const isMixed = types.includes("string") && types.some((type) => type !== "string" && type !== "null");
  if (!isText || isMixed) return "absent";

  const fallback = findWithin(declaration, (part) => part.default);
  const overridesDefault = typeof fallback === "string" && fallback !== "";
  return blank !== "" || overridesDefault || policy.kind === "write" ? "erasure" : "absent";
}

function wantsStructure(property: Schema): boolean {
  return shapesOf(property).some((shape) => namesType(shape, "object") || namesType(shape, "array"));
}

function judgeEmpty({ property, value }: Placeholder, { policy, validator }: CallContext, rule?: Rule): Verdict {
  if (rule) return rule;
  if (!validator.accepts(property.schema, value)) return policy.kind === "write" ? "value" : "absent";
  return Array.isArray(value) ? "erasure" : "value";
}

/** Whether toolwire itself put this null on the wire. */
function isOffered({ property, written }: Placeholder, { offersNull }: CallContext): boolean {
  return offersNull && written === null && !admitsNull(property.declaration);
}

function notAStructure({ property, path, value }: Placeholder): Verdict {
  const got = value === null ? "null" : "a blank";
  return (locate) =>
    `expected ${expectation(property.declaration, path, locate)}, got ${got}. Only if you mean to give none at all, ${howToOmit(path, locate)}`;
}

function mayMeanClear({ path }: Placeholder): Verdict {
  return (locate) =>
    `a blank is not a value here. To clear it, write ${JSON.stringify(locate(path).spell(null))}. To keep it as it is, ${howToOmit(path, locate)}`;
}

function notAllowed({ path, value }: Placeholder): Verdict {
  const got = isBlank(value) ? "a blank" : JSON.stringify(value);
  return (locate) => `${got} is not allowed here. Give a real value, or ${howToOmit(path, locate)}`;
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
