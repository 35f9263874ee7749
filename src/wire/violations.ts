// Asks a dialect what it refuses, for the rewrites and for `toolwire check`. It rewrites nothing.
//   { type: "array" }  →  'an array has no "items"'

import { getOwn, isContainer, isEmpty, isObject, type JsonObject } from "../base/json.js";
import { freeName, quote } from "../base/text.js";
import { KEYWORDS } from "../schema/keywords.js";
import { isUnicodePattern } from "../schema/pattern.js";
import { namesType, type Schema } from "../schema/schema.js";
import { eachSchema } from "../schema/traverse.js";
import { type Dialect, takesKeyword } from "./dialect.js";
import { isAnchored, spellForGrammar } from "./pattern.js";

/** The names that `toolwire check` gives the rules of `violationsAt`. */
export type NodeRule =
  | "array-items"
  | "missing-type"
  | "open-object"
  | "required"
  | "keyword"
  | "large-number"
  | "pattern"
  | "property-key"
  | "enum-member";

/** A rule that a schema breaks, for its author. */
export interface Violation<Rule extends string = NodeRule> {
  rule: Rule;
  problem: string;
  fix: string;
}

/** Whether a pattern has syntax that the provider's engine lacks. */
export function refusesPattern(dialect: Dialect, pattern: string): boolean {
  const { refusedPatterns, anchorsPatterns, grammarPatterns } = dialect;
  if (anchorsPatterns && !isAnchored(pattern)) return true;
  if (grammarPatterns && spellForGrammar(pattern) !== pattern) return true;
  if (!refusedPatterns) return false;
  const masked = pattern.replace(/\\[^a-zA-Z0-9]/g, "_");
  return refusedPatterns.some((refused) => refused.test(masked)) || !isUnicodePattern(pattern);
}

/** Whether a keyword that needs no rewrite of its own is refused, as such or with the value that `shape` gives it. */
export function refusesKeyword(dialect: Dialect, shape: Schema, keyword: string): boolean {
  const value = shape[keyword];
  if (keyword === "format" && dialect.formats && !dialect.refusedKeywords?.includes(keyword)) {
    return !namesType(shape, "string") || !dialect.formats.includes(value as string);
  }
  if (keyword === "pattern" && refusesPattern(dialect, value as string)) return true;
  return !takesKeyword(dialect, keyword) || refusesNumber(dialect, keyword, value);
}

/** Whether a keyword's value is too high a number, or holds one. */
export function refusesNumber({ highest, lacksBigIntegers }: Dialect, keyword: string, value: unknown): boolean {
  if (typeof value === "number" && value > (getOwn(highest, keyword) ?? Infinity)) return true;
  return lacksBigIntegers === true && holdsBigInteger(value);
}

function holdsBigInteger(value: unknown): boolean {
  // From 10^21 on a number is written with an exponent, and so read as a float.
  if (typeof value === "number") return Math.abs(value) >= 2 ** 63 && Math.abs(value) < 1e21;
  return isContainer(value) && Object.values(value).some(holdsBigInteger);
}

/** Whether a node lists its values, and lacks the `type` that the dialect wants beside them. */
export function lacksEnumType({ enumsNeedTypes }: Dialect, node: JsonObject): boolean {
  return enumsNeedTypes === true && node.type === undefined && (node.enum !== undefined || node.const !== undefined);
}

/** Whether an object says nothing about its keys. */
export function isFreeForm({ properties, additionalProperties }: JsonObject): boolean {
  return additionalProperties === undefined && (!isObject(properties) || isEmpty(properties));
}

function patternAdvice({ anchorsPatterns, grammarPatterns }: Dialect, pattern: string): string {
  if (anchorsPatterns && !isAnchored(pattern)) return "write it as ^(…)$";
  if (!grammarPatterns) return "use no lookaround, named group or \\p{…}";
  return "use only literals, groups, small counts and classes such as [0-9], none of which match a quote";
}

/** Whether a property key must be renamed. */
export function refusesKey({ keys, rootKeys }: Dialect, key: string, isRoot: boolean): boolean {
  const isBroken = (rule: RegExp): boolean => !rule.test(key);
  return keys?.some(isBroken) === true || (isRoot && rootKeys?.some(isBroken) === true);
}

/** Leaves room in 64 characters for the number that settles a collision. */
const MAX_KEY_LENGTH = 52;

/** A key's letters and digits, in a form that every provider takes. */
export function plainKey(key: string): string {
  const words = key.match(/[a-zA-Z0-9]+/g) ?? ["property"];
  return words.join("_").replace(/^\d/, "_$&").slice(0, MAX_KEY_LENGTH);
}

/** Whether a string in an `enum` must be respelled. */
export function refusesMember({ refusedMembers }: Dialect, member: unknown): boolean {
  return typeof member === "string" && refusedMembers?.some((refused) => refused.test(member)) === true;
}

/** The rules that one node of any draft breaks as it stands. The root is at depth 1. */
export function* violationsAt(node: JsonObject, depth: number, dialect: Dialect): Generator<Violation> {
  const properties = isObject(node.properties) ? node.properties : {};
  const listed = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

  if (dialect.arraysNeedItems && namesType(node, "array") && node.items === undefined) {
    yield {
      rule: "array-items",
      problem: 'an array has no "items"',
      fix: 'add "items", or "items": {} for any element',
    };
  }
  if (lacksEnumType(dialect, node))
    yield { rule: "missing-type", problem: 'an enum or a const has no "type"', fix: 'add its "type"' };
  if (dialect.closesByDefault && namesType(node, "object") && depth > 1 && isFreeForm(node)) {
    yield {
      rule: "open-object",
      problem: "an object without properties takes no keys",
      fix: 'add "additionalProperties": true',
    };
  }
  if (dialect.lacksEmptyRequired && Array.isArray(node.required) && node.required.length === 0) {
    yield { rule: "required", problem: '"required" is empty', fix: "remove it" };
  }
  for (const [keyword, value] of Object.entries(node)) {
    if (dialect.refusedKeywords?.includes(keyword)) {
      yield {
        rule: "keyword",
        problem: `${quote(keyword)} is refused`,
        fix: "say it in the description, and check it in the server",
      };
    }
    const holdsSchemas = KEYWORDS.get(keyword)?.holds || keyword === "$defs" || keyword === "definitions";
    if (holdsSchemas || !refusesNumber(dialect, keyword, value)) continue;
    yield { rule: "large-number", problem: `${quote(keyword)} holds too large a number`, fix: "lower or remove it" };
  }
  for (const pattern of [
    node.pattern,
    ...Object.keys(isObject(node.patternProperties) ? node.patternProperties : {}),
  ]) {
    if (typeof pattern !== "string" || !refusesPattern(dialect, pattern)) continue;
    const fix = `${patternAdvice(dialect, pattern)}, or check it in the server`;
    yield { rule: "pattern", problem: `the pattern ${quote(pattern)} uses syntax that the provider refuses`, fix };
  }
  for (const key of Object.keys(properties)) {
    if (!refusesKey(dialect, key, depth === 1)) continue;
    const name = freeName(plainKey(key), (wanted) => Object.hasOwn(properties, wanted));
    yield { rule: "property-key", problem: `the property key ${quote(key)} is refused`, fix: `rename it to "${name}"` };
  }
  for (const key of dialect.declaresRequired ? listed(node.required) : []) {
    if (typeof key !== "string" || Object.hasOwn(properties, key)) continue;
    yield {
      rule: "required",
      problem: `${quote(key)} is required but not declared`,
      fix: 'add it to the "properties" beside "required"',
    };
  }
  for (const member of listed(node.enum)) {
    if (!refusesMember(dialect, member)) continue;
    yield {
      rule: "enum-member",
      problem: `the enum member ${quote(member as string)} is refused`,
      fix: "give that choice a name",
    };
  }
}

/** Whether part of a read schema can go out untouched. */
export function fitsAsWritten(part: Schema, depth: number, dialect: Dialect): boolean {
  // These rules reshape nearly every node.
  if (dialect.keywords || dialect.needsTypes || dialect.closesObjects) return false;
  let fits = true;
  eachSchema(part, (node, _pointer, below) => {
    const isTooDeep = depth + below > (dialect.maxDepth ?? Infinity);
    const needsWork = "$ref" in node || "x-mcp-header" in node || refusesMember(dialect, node.const);
    fits &&= !isTooDeep && !needsWork && violationsAt(node, depth + below, dialect).next().done === true;
  });
  return fits;
}
