import type { Change, Locate, Problem } from "../base/diagnostics.js";
import { childPointer, getOwn, isContainer, isObject, type JsonObject } from "../base/json.js";
import { firstRoundedNumber, parseOrUndefined } from "../base/json-text.js";
import { clip } from "../base/text.js";
import { declares, elementSchema, propertySchema } from "../schema/children.js";
import { pickKeywords } from "../schema/keywords.js";
import { allowsType, isNothing, type Schema, typeOf } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import type { Validator } from "../schema/validator.js";
import { isDrop } from "./context.js";
import { describeRule, expectation, wireKey } from "./expectation.js";
import { describeValue, MAX_ISSUES } from "./refusal.js";
import { likeliestShape } from "./union.js";

/**
 * Says why a value is invalid. A validator's own list names every branch of every union and grows with the input, so this
 * follows the one branch that was most likely meant, and stops when there is enough to act on. `changes` tell it what
 * the model sent and the policy dropped.
 */
export function explain(root: Schema, args: unknown, validator: Validator, changes: readonly Change[] = []): Problem[] {
  const problems: Problem[] = [];
  const isFull = (): boolean => problems.length > MAX_ISSUES;

  const visit = (schema: Schema, value: unknown, path: string): void => {
    if (validator.accepts(schema, value)) return;
    const shapes = shapesOf(schema);
    const fitting = shapes.filter((shape) => allowsType(shape, typeOf(value)));
    const valid = fitting.filter((shape) => validator.accepts(shape, value));
    if (valid.length > 0) {
      const describe = (locate: Locate): string =>
        valid.length > 1 ? describeOverlap(valid, path, locate) : describeRule(schema, path, locate);
      problems.push({ path, describe });
      return;
    }
    const shape = isContainer(value) ? likeliestShape(fitting, value) : undefined;
    if (!shape) {
      problems.push({
        path,
        describe: (locate) =>
          `expected ${expectation(schema, path, locate)}, got ${describeValue(value)}${lostDigits(value)}`,
      });
      return;
    }
    const found = problems.length;
    if (isObject(value)) visitObject(shape, fitting, value, path);
    else visitArray(shape, value as unknown[], path);
    if (problems.length === found) problems.push(brokenRule(shape, value, path, validator, changes));
  };

  const visitArray = (shape: Schema, elements: unknown[], path: string): void => {
    for (let index = 0; index < elements.length && !isFull(); index++) {
      visit(elementSchema(shape, index), elements[index], childPointer(path, index));
    }
  };

  const visitObject = (shape: Schema, branches: Schema[], object: JsonObject, path: string): void => {
    const keys = Object.keys(object);
    const tag =
      branches.length > 1 ? keys.find((key) => isUnknownTag(branches, key, object[key], validator)) : undefined;
    if (tag !== undefined) {
      visit({ anyOf: branches.map((branch) => propertySchema(branch, tag)) }, object[tag], childPointer(path, tag));
      return;
    }
    for (const key of shape.required ?? []) {
      if (Object.hasOwn(object, key) || isFull()) continue;
      const at = childPointer(path, key);
      problems.push({
        path: at,
        describe: (locate) => `is required: expected ${expectation(propertySchema(shape, key), at, locate)}`,
      });
    }
    let hasListedKeys = false;
    for (const key of keys) {
      if (isFull()) return;
      const property = propertySchema(shape, key);
      if (!isNothing(property)) visit(property, object[key], childPointer(path, key));
      else {
        problems.push(unknownKey(shape, key, path, !hasListedKeys));
        hasListedKeys = true;
      }
    }
  };

  visit(root, args, "");
  return problems;
}

/** A key such as `op` that picks the branch, holding a value that picks none. All its choices are then the answer. */
function isUnknownTag(branches: Schema[], key: string, value: unknown, validator: Validator): boolean {
  if (isContainer(value)) return false;
  return branches.every((branch) => declares(branch, key) && !validator.accepts(propertySchema(branch, key), value));
}

function describeOverlap(matched: Schema[], path: string, locate: Locate): string {
  const groups = matched
    .slice(0, 5)
    .flatMap(({ required = [] }) => (required.length > 0 ? [required.slice(0, 10)] : []));
  const names = groups.map((keys) => `{${keys.map((key) => wireKey(path, key, locate)).join(", ")}}`);
  const advice = names.length > 1 ? `. Send only one of ${names.join(", ")}` : "";
  return `matches several alternatives, and must match exactly one${advice}`;
}

/** Only the first in an object need list the keys that there are. */
export function unknownKey(shape: Schema, key: string, path: string, listsKeys: boolean): Problem {
  const describe = (locate: Locate): string => {
    const known = Object.keys(shape.properties ?? {}).filter((other) => other !== key);
    if (!listsKeys || known.length === 0) return "is not a property here";
    const names = known.slice(0, 100).map((other) => wireKey(path, other, locate));
    return `is not a property here. The properties are: ${clip(names.join(", "), 400)}`;
  };
  return { path: childPointer(path, key), describe };
}

/** The rules about a whole object or array. Those in one group mean something only together. */
const RULES = [
  ...["not", "anyOf", "oneOf", "allOf", "if then else", "enum", "const", "maxItems", "minItems"],
  ...["contains minContains maxContains", "uniqueItems", "maxProperties", "minProperties", "propertyNames"],
  ...["dependentRequired", "dependentSchemas"],
].map((group) => group.split(" "));

/** The value's parts are all valid, so what it breaks is a rule about the whole. */
function brokenRule(
  shape: Schema,
  value: unknown,
  path: string,
  validator: Validator,
  changes: readonly Change[],
): Problem {
  const rules = RULES.map((group) => pickKeywords(shape, (keyword) => group.includes(keyword)));
  const rule = rules.find((candidate) => !validator.accepts(candidate, value)) ?? shape;
  const missing = isObject(value) ? missingKey(rule, value, validator) : undefined;
  const dropped =
    missing !== undefined && changes.find((change) => change.path === childPointer(path, missing) && isDrop(change));
  if (dropped) {
    const describe = (locate: Locate): string =>
      `is required beside the other arguments, and ${describeValue(dropped.from)} counts as not set: expected ${expectation(propertySchema(shape, missing), dropped.path, locate)}. The object ${describeRule(rule, path, locate)}`;
    return { path: dropped.path, describe };
  }
  const describe = (locate: Locate): string => {
    const described = describeRule(rule, path, locate);
    if (missing !== undefined) return `needs ${JSON.stringify(wireKey(path, missing, locate))} too: it ${described}`;
    return Array.isArray(value) ? `${described}, got ${describeValue(value)}` : described;
  };
  return { path, describe };
}

/** A key that `rule` asks for, given the keys that are there. */
function missingKey(rule: Schema, object: JsonObject, validator: Validator): string | undefined {
  const keys = Object.keys(object);
  const wanted = [...(rule.required ?? []), ...keys.flatMap((key) => getOwn(rule.dependentRequired, key) ?? [])];
  const consequence = rule.if && (validator.accepts(rule.if, object) ? rule.then : rule.else);
  const parts = [...(rule.allOf ?? []), consequence, ...keys.map((key) => getOwn(rule.dependentSchemas, key))];
  const broken = parts.find((part) => part && !validator.accepts(part, object));
  return wanted.find((key) => !Object.hasOwn(object, key)) ?? (broken && missingKey(broken, object, validator));
}

/** Text that would have been parsed, but for a number in it, looks valid to the model. */
function lostDigits(value: unknown): string {
  const isRounded = typeof value === "string" && firstRoundedNumber(value) && parseOrUndefined(value) !== undefined;
  return isRounded ? ", which holds too large a number to arrive exactly" : "";
}
