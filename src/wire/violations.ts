// Each rule about one node, stated once. A rewrite asks the rule that it mends. The fast path and `toolwire check` ask all.
//   { type: "array" }  →  'an array has no "items"'

import { getOwn, isContainer, isEmpty, isObject, type JsonObject } from "../base/json.js";
import { freeName, quote } from "../base/text.js";
import { SPENT_KEYWORDS } from "../schema/drafts.js";
import { KEYWORDS } from "../schema/keywords.js";
import { isUnicodePattern } from "../schema/pattern.js";
import { namesType, type Schema } from "../schema/schema.js";
import { eachSchema, holdsAsWritten } from "../schema/traverse.js";
import { type Dialect, STRUCTURE } from "./dialect.js";
import { isAnchored, spellForGrammar } from "./pattern.js";

/** Whether it takes a keyword at all. */
export function takesKeyword(dialect: Dialect, keyword: string): boolean {
  if (dialect.refusedKeywords?.includes(keyword) || (dialect.lacksReferences && keyword === "$ref")) return false;
  if (keyword === "format" && dialect.formats) return true;
  if (dialect.keywords) return dialect.keywords.includes(keyword) || keyword === "enum" || STRUCTURE.includes(keyword);
  if (!dialect.standardKeywords) return true;
  return (KEYWORDS.has(keyword) || SPENT_KEYWORDS.has(keyword)) && !keyword.startsWith("x-");
}

/** Whether a keyword that needs no rewrite of its own is refused, as such or with the value that `shape` gives it. */
export function refusesKeyword(dialect: Dialect, shape: Schema, keyword: string): boolean {
  const value = shape[keyword];
  if (!takesKeyword(dialect, keyword)) return true;
  if (keyword === "format") return refusesFormat(dialect, shape);
  return keyword === "pattern" ? refusesPattern(dialect, value as string) : refusesNumber(dialect, keyword, value);
}

/** Those of a schema's keywords that it may not have as the root. */
export function refusedOnRoot({ refusedAtRoot, rootKeywords }: Dialect, schema: object): string[] {
  const refused: string[] = [];
  for (const name in schema)
    if (refusedAtRoot?.includes(name) || rootKeywords?.includes(name) === false) refused.push(name);
  return refused;
}

function refusesFormat({ formats }: Dialect, node: Schema): boolean {
  return formats !== undefined && !(namesType(node, "string") && formats.includes(node.format as string));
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

/** Whether a property key must be renamed. */
export function refusesKey({ keys, rootKeys }: Dialect, key: string, isRoot: boolean): boolean {
  if (keys) for (const rule of keys) if (!rule.test(key)) return true;
  if (isRoot && rootKeys) for (const rule of rootKeys) if (!rule.test(key)) return true;
  return false;
}

/** Whether an `enum` may not list a member as it is. */
export function refusesMember({ refusedMembers, stringEnums }: Dialect, member: unknown): boolean {
  if (typeof member !== "string") return stringEnums === true;
  if (refusedMembers) for (const refused of refusedMembers) if (refused.test(member)) return true;
  return false;
}

/** Whether a node lacks the `type` that the dialect wants of every value. */
export function lacksType({ needsTypes }: Dialect, node: Schema): boolean {
  return needsTypes === true && node.type === undefined;
}

/** Whether a node lists its values, and lacks the `type` that the dialect wants beside them. */
export function lacksEnumType({ enumsNeedTypes }: Dialect, node: Schema): boolean {
  return enumsNeedTypes === true && node.type === undefined && (node.enum !== undefined || node.const !== undefined);
}

/** Whether an array lacks the `items` that the dialect wants. */
export function lacksItems({ arraysNeedItems }: Dialect, items: unknown): boolean {
  return arraysNeedItems === true && items === undefined;
}

/** Whether a node can only be null, which the dialect has no type for. */
export function refusesNull({ lacksNullType }: Dialect, node: Schema): boolean {
  return lacksNullType === true && node.type === "null";
}

/** Whether an object below the root says nothing about its keys, and so would take none. */
export function takesNoKeys({ closesByDefault }: Dialect, { properties, additionalProperties }: Schema): boolean {
  return closesByDefault === true && additionalProperties === undefined && isEmpty(properties ?? {});
}

/** Whether a node has an empty `required`, and may not. */
export function refusesEmptyRequired({ lacksEmptyRequired }: Dialect, { required }: Schema): boolean {
  return lacksEmptyRequired === true && Array.isArray(required) && required.length === 0;
}

/** The keys that a node requires, and must declare too. */
export function undeclaredKeys(dialect: Dialect, { required, properties }: Schema): string[] {
  const keys: string[] = [];
  if ((dialect.declaresRequired || dialect.closesObjects) && Array.isArray(required))
    for (const key of required)
      if (typeof key === "string" && !(properties && Object.hasOwn(properties, key))) keys.push(key);
  return keys;
}

/** Leaves room in 64 characters for the number that settles a collision. */
const MAX_KEY_LENGTH = 52;

/** A key's letters and digits, in a form that every provider takes. */
export function plainKey(key: string): string {
  const words = key.match(/[a-zA-Z0-9]+/g) ?? ["property"];
  return words.join("_").replace(/^\d/, "_$&").slice(0, MAX_KEY_LENGTH);
}

/** The names that `toolwire check` gives the rules of `violationsAt`. */
type NodeRule =
  | "array-items"
  | "missing-type"
  | "type-list"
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

/** Every generator writes these, and nothing is lost where they are dropped: only a protobuf message refuses them. */
const BOILERPLATE = ["$schema", "additionalProperties"];
const DESCRIBE = "say it in the description, and check it in the server";

/** The rules that one node of any draft breaks as it stands. The root is at depth 1. */
export function violationsAt(node: JsonObject, depth: number, dialect: Dialect): Violation[] {
  const found: Violation[] = [];
  const add = (rule: NodeRule, problem: string, fix: string): unknown => found.push({ rule, problem, fix });
  const properties = isObject(node.properties) ? node.properties : {};

  if (namesType(node, "array") && lacksItems(dialect, node.items))
    add("array-items", 'an array has no "items"', 'add "items", or "items": {} for any element');
  if (lacksEnumType(dialect, node)) add("missing-type", 'an enum or a const has no "type"', 'add its "type"');
  else if (depth > 1 && lacksType(dialect, node) && !(node.anyOf || node.oneOf || node.allOf || node.$ref))
    add("missing-type", 'a value has no "type"', 'add its "type"');
  if (refusesNull(dialect, node) || (dialect.openApiSpelling && Array.isArray(node.type)))
    add("type-list", '"type" is a list or null', 'use "anyOf", or "nullable": true for null');
  if (depth > 1 && namesType(node, "object") && takesNoKeys(dialect, node))
    add("open-object", "an object without properties takes no keys", 'add "additionalProperties": true');
  if (depth > 1 && node.type === "object" && dialect.objectsNeedProperties && isEmpty(properties))
    add("open-object", "an object declares no property", "declare them, or take a string of JSON");
  if (refusesEmptyRequired(dialect, node)) add("required", '"required" is empty', "remove it");

  for (const [keyword, value] of Object.entries(node)) {
    const name = quote(keyword);
    if (dialect.refusedKeywords?.includes(keyword)) add("keyword", `${name} is refused`, DESCRIBE);
    else if (!takesKeyword(dialect, keyword) && (dialect.openApiSpelling || !BOILERPLATE.includes(keyword)))
      add("keyword", `${name} is not supported`, keyword[0] === "$" ? "write the schema out without it" : DESCRIBE);
    if (keyword === "format" && typeof value === "string" && refusesFormat(dialect, node))
      add("keyword", `the format ${quote(value)} is not supported`, DESCRIBE);
    if (!holdsAsWritten(keyword, value) && refusesNumber(dialect, keyword, value))
      add("large-number", `${name} holds too large a number`, "lower or remove it");
  }
  for (const pattern of [node.pattern, ...Object.keys(Object(node.patternProperties))]) {
    if (typeof pattern !== "string" || !refusesPattern(dialect, pattern)) continue;
    const fix = `${patternAdvice(dialect, pattern)}, or check it in the server`;
    add("pattern", `the pattern ${quote(pattern)} uses syntax that the provider refuses`, fix);
  }
  for (const key of Object.keys(properties).filter((key) => refusesKey(dialect, key, depth === 1))) {
    const name = freeName(plainKey(key), (wanted) => Object.hasOwn(properties, wanted));
    add("property-key", `the property key ${quote(key)} is refused`, `rename it to "${name}"`);
  }
  for (const key of undeclaredKeys(dialect, node))
    add("required", `${quote(key)} is required but not declared`, 'add it to the "properties" beside "required"');
  const members = Array.isArray(node.enum) ? node.enum.filter((member) => refusesMember(dialect, member)) : [];
  for (const member of members.filter((member) => typeof member === "string"))
    add("enum-member", `the enum member ${quote(member)} is refused`, "give that choice a name");
  if (members.some((member) => typeof member !== "string"))
    add("enum-member", "an enum has a member that is no string", "list strings only");
  return found;
}

function patternAdvice({ anchorsPatterns, grammarPatterns }: Dialect, pattern: string): string {
  if (anchorsPatterns && !isAnchored(pattern)) return "write it as ^(…)$";
  if (!grammarPatterns) return "use no lookaround, named group or \\p{…}";
  return "use only literals, groups, small counts and classes such as [0-9], none of which match a quote";
}

/** Whether part of a read schema can go out untouched. */
export function fitsAsWritten(part: Schema, depth: number, dialect: Dialect): boolean {
  // These rules reshape nearly every node.
  if (dialect.keywords || dialect.needsTypes || dialect.closesObjects) return false;
  let fits = true;
  eachSchema(part, (node, _pointer, below) => {
    const isTooDeep = depth + below > (dialect.maxDepth ?? Infinity);
    const needsWork = "$ref" in node || "x-mcp-header" in node || refusesMember(dialect, node.const);
    fits &&= !isTooDeep && !needsWork && violationsAt(node, depth + below, dialect).length === 0;
  });
  return fits;
}
