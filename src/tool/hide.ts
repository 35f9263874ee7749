// A fixed property is the application's to set, so the model gets a schema without it, and cannot write it in a call.
//   { properties: { owner, repo }, required: ["owner", "repo"] }  →  { properties: { repo }, required: ["repo"] }

import { lettersOf } from "../arguments/repairs/keys.js";
import { splitPath } from "../arguments/repairs/paths.js";
import { WRAPPER_KEYS } from "../arguments/repairs/wrapper.js";
import type { Change } from "../base/diagnostics.js";
import { canonicalJson, childPointer, copyJson, isObject, type JsonObject, mapValues } from "../base/json.js";
import { firstRoundedNumber, nestsDeeperThan, parseOrUndefined } from "../base/json-text.js";
import { MAX_DEPTH } from "../base/limits.js";
import { propertySchema } from "../schema/children.js";
import { KEYWORDS, mapSubschemas } from "../schema/keywords.js";
import { rootKeysOf } from "../schema/properties.js";
import { findWithin, type Schema, unroll } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { type ParsedTool, parseTool, takesArguments } from "./parse.js";

/**
 * The tool as the model may know it. It admits every call that could be valid once `keys` are set, and the original has
 * the last word. It does not depend on the values, so all who fix the same keys can share it.
 */
export function hideKeys(tool: ParsedTool, keys: readonly string[]): ParsedTool {
  const { document, limits, override } = tool.policy;
  const hiddenSpellings = spellingsOf(document.root, keys);
  if (!takesArguments(tool)) return { ...tool, whole: tool, hiddenSpellings };
  const inputSchema = without(document.root, keys);
  if (document.definitions.length > 0) {
    inputSchema.$defs = Object.fromEntries(document.definitions.map(({ name, schema }) => [name, schema]));
  }
  const { check: _, ...rules } = override;
  const source = { ...tool.source, inputSchema: copyJson(inputSchema) };
  const hidden = parseTool(source, { server: tool.server, override: rules, limits });
  return { ...hidden, whole: tool, readingNotes: tool.readingNotes, hiddenSpellings };
}

function spellingsOf(root: Schema, keys: readonly string[]): Set<string> {
  const synonymsFor = (key: string): string[] =>
    shapesOf(root).flatMap((shape) => findWithin(propertySchema(shape, key), (part) => part["x-synonyms"]) ?? []);
  return new Set([...keys, ...keys.flatMap(synonymsFor)].map((key) => lettersOf(key) || key));
}

/** The rules of `schema` for the other keys, given that `keys` are always there. A rule that needs their values goes. */
function without(schema: Schema, keys: readonly string[]): Schema {
  const isOther = (key: string): boolean => !keys.includes(key);
  const others = <Value>(map: Record<string, Value> | undefined): Record<string, Value> | undefined =>
    map && Object.fromEntries(Object.entries(map).filter(([key]) => isOther(key)));
  const triggered = <Value>(map: Record<string, Value> = {}): Value[] =>
    Object.entries(map).flatMap(([key, value]) => (isOther(key) ? [] : [value]));
  const fewer = (count: number | undefined): number | undefined => count && Math.max(0, count - keys.length);

  const before = unroll(schema);
  const after = mapSubschemas(before, (part, keyword) => (KEYWORDS.get(keyword)?.inPlace ? without(part, keys) : part));
  const needsValues = (keyword: string): boolean => canonicalJson(before[keyword]) !== canonicalJson(after[keyword]);
  const required = [...new Set([...(after.required ?? []), ...triggered(after.dependentRequired).flat()])];
  const allOf = [...(after.allOf ?? []), ...triggered(after.dependentSchemas)];
  const dropped = ["default", "examples", "const", "enum", "propertyNames"];
  // A vendor's own keyword, such as `propertyOrdering`, may name the property too.
  const namesKey = (value: unknown): boolean =>
    keys.some((key) => JSON.stringify(value)?.includes(JSON.stringify(key)));
  dropped.push(...Object.keys(after).filter((keyword) => !KEYWORDS.has(keyword) && namesKey(after[keyword])));
  if (needsValues("not")) dropped.push("not");
  if (needsValues("if")) {
    dropped.push("if", "then", "else");
    if (after.then && after.else) allOf.push({ anyOf: [after.then, after.else] });
    else allOf.push({ properties: mapValues((after.then ?? after.else)?.properties ?? {}, () => ({})) });
  }
  if (needsValues("oneOf")) {
    dropped.push("oneOf");
    allOf.push({ anyOf: after.oneOf });
  }
  const dependents = others(after.dependentRequired);
  const hidden: JsonObject = {
    ...after,
    properties: others(after.properties),
    required: after.required || required.length > 0 ? required.filter(isOther) : undefined,
    dependentRequired: dependents && mapValues(dependents, (names) => names.filter(isOther)),
    dependentSchemas: others(after.dependentSchemas),
    minProperties: fewer(after.minProperties),
    maxProperties: fewer(after.maxProperties),
    allOf: allOf.length > 0 ? allOf : undefined,
  };
  return Object.fromEntries(
    Object.entries(hidden).filter(([keyword, value]) => value !== undefined && !dropped.includes(keyword)),
  );
}

/**
 * The arguments without any undeclared key that a lenient server could take for a fixed one: in any spelling, as a path
 * into it, or inside a wrapper. `tool` is the one that the model knows.
 */
export function withoutHiddenKeys(tool: ParsedTool, args: JsonObject, changes: Change[] = []): JsonObject {
  const spellings = tool.hiddenSpellings;
  if (!spellings) return args;
  const declared = rootKeysOf(tool.policy.document.root);
  const isHidden = (key: string): boolean =>
    [key, ...splitPath(key).map(({ head }) => head)].some(
      (name) => !declared.has(name) && spellings.has(lettersOf(name) || name),
    );
  const strip = (object: JsonObject, path: string, room: number): JsonObject => {
    const entries = Object.entries(object).flatMap(([key, value]) => {
      if (declared.has(key)) return [[key, value]];
      const at = childPointer(path, key);
      const kept = isHidden(key) ? undefined : WRAPPER_KEYS.includes(key) ? stripWrapper(value, at, room - 1) : value;
      if (kept === undefined && value !== undefined) changes.push({ path: at, code: "fixed-removed", from: value });
      return kept === undefined ? [] : [[key, kept]];
    });
    return Object.fromEntries(entries);
  };
  // A wrapper goes as a whole if it is too deep to search, or if its text cannot be rewritten without loss.
  const stripWrapper = (value: unknown, path: string, room: number): unknown => {
    const text = typeof value === "string" && /^\s*\{/.test(value) ? value : undefined;
    if (text === undefined && !isObject(value)) return value;
    if (room < 1 || (text && nestsDeeperThan(text, room))) return undefined;
    const inside = text ? parseOrUndefined(text) : value;
    const earlier = changes.length;
    const stripped = isObject(inside) && strip(inside, path, room);
    if (changes.length === earlier) return value;
    return text && firstRoundedNumber(text) ? undefined : stripped;
  };
  return strip(args, "", MAX_DEPTH);
}
