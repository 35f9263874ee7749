// The keywords that judge a value with no subschema. Each passes a value of a type that it says nothing about.

import { canonicalJson, getOwn, isContainer, isObject } from "../base/json.js";
import { compilePattern } from "./pattern.js";
import type { JsonType } from "./schema.js";
import { type Check, remembered } from "./verdict.js";

const TYPES: Record<JsonType, (value: unknown) => boolean> = {
  null: (value) => value === null,
  boolean: (value) => typeof value === "boolean",
  integer: Number.isInteger,
  number: Number.isFinite,
  string: (value) => typeof value === "string",
  array: Array.isArray,
  object: isObject,
};

/** The check for `type`. */
export function typeCheck(type: JsonType | JsonType[]): Check {
  return typeof type === "string" ? TYPES[type] : (value) => type.some((name) => TYPES[name](value));
}

/** What overflowed in parsing is no JSON number, so it has no type, and no rule about numbers speaks of it. */
const isNumber = Number.isFinite as (value: unknown) => value is number;

const CHECKS: Record<string, (expected: never) => Check> = {
  enum: memberCheck,
  const: (member: unknown) => memberCheck([member]),

  minimum: (least: number) => (value) => !isNumber(value) || value >= least,
  maximum: (most: number) => (value) => !isNumber(value) || value <= most,
  exclusiveMinimum: (bound: number) => (value) => !isNumber(value) || value > bound,
  exclusiveMaximum: (bound: number) => (value) => !isNumber(value) || value < bound,
  multipleOf: (step: number) => (value) => !isNumber(value) || isMultiple(value, step),

  // A character is one or two units long, so most strings need no counting.
  minLength: (least: number) => (value) =>
    typeof value !== "string" || value.length >= 2 * least || codePoints(value) >= least,
  maxLength: (most: number) => (value) =>
    typeof value !== "string" || value.length <= most || codePoints(value) <= most,
  pattern(source: string) {
    const { test, alwaysDecides } = compilePattern(source);
    const check: Check = (value, memory) => typeof value !== "string" || test(value, memory);
    // A value that is judged again must get the same verdict, though the call's steps have run out since.
    return alwaysDecides ? check : (value, memory) => remembered(check, value, memory);
  },

  minItems: (least: number) => (value) => !Array.isArray(value) || value.length >= least,
  maxItems: (most: number) => (value) => !Array.isArray(value) || value.length <= most,
  uniqueItems: (isAsked: boolean) => (value) =>
    !isAsked || !Array.isArray(value) || new Set(value.map(canonicalJson)).size === value.length,

  minProperties: (least: number) => (value) => !isObject(value) || Object.keys(value).length >= least,
  maxProperties: (most: number) => (value) => !isObject(value) || Object.keys(value).length <= most,
  dependentRequired: (needs: Record<string, string[]>) => (value) =>
    !isObject(value) ||
    Object.keys(value).every((key) => getOwn(needs, key)?.every((other) => Object.hasOwn(value, other)) ?? true),
};

/** The check for one keyword and its value, if it is such a keyword. */
export function valueCheck(keyword: string, expected: unknown): Check | undefined {
  return getOwn(CHECKS, keyword)?.(expected as never);
}

function memberCheck(members: unknown[]): Check {
  const scalars = new Set(members.filter((member) => !isContainer(member)));
  const containers = new Set(members.filter(isContainer).map(canonicalJson));
  return (value) =>
    isContainer(value) ? containers.size > 0 && containers.has(canonicalJson(value)) : scalars.has(value);
}

function isMultiple(value: number, step: number): boolean {
  const count = value / step;
  // In binary, 19.99 / 0.01 falls just short of 1999. Fifteen digits are what a double holds exactly.
  return (
    Number.isInteger(count) || (!Number.isInteger(step) && Number((Math.round(count) * step).toPrecision(15)) === value)
  );
}

function codePoints(text: string): number {
  let count = 0;
  for (const _ of text) count++;
  return count;
}
