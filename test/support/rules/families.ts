// The families behind OpenAI's format, besides GPT, Claude and Gemini.
import { atMost, booleanSchemas, notAtRoot, onlyKeys, undeclaredRequired } from "./common.js";
import { matchesWholeStrings, refusedFeatures } from "./patterns.js";
import { deepest, hasLoop } from "./references.js";
import { atEveryNode, type JsonObject, keysOf, listOf, placesIn, typesOf, within, words } from "./walk.js";

const present = (node: JsonObject, keywords: string): string[] =>
  words(keywords).flatMap((keyword) => (keyword in node ? [`${keyword} is refused`] : []));

/** A parser of XML calls needs to know each value's type. */
export function untypedValues(root: JsonObject): string[] {
  return placesIn(root)
    .filter(({ keyword }) => ["properties", "items", "anyOf"].includes(keyword as string))
    .filter(({ schema }) => !keysOf(schema).some((keyword) => ["type", "anyOf", "$ref"].includes(keyword)))
    .map(({ path }) => `${path}: type is not defined`);
}

export function deepseekRules(root: JsonObject): string[] {
  return atEveryNode(root, (node) =>
    within('is not a "regex"', refusedFeatures(node.pattern, ["invalid syntax", "lookaround", "a NUL escape"])),
  );
}

export function* kimiRules(root: JsonObject): Iterable<string> {
  yield* untypedValues(root);
  yield* booleanSchemas(root);
  yield* atMost(
    30,
    "levels",
    deepest(root, (node) => "type" in node),
  );
  yield* atEveryNode(root, function* (node) {
    if ("anyOf" in node && "type" in node) yield "type should be defined in anyOf items";
    if ("$ref" in node) yield* onlyKeys(node, ["$ref"], "beside $ref");
    yield* present(node, "prefixItems");
    yield* undeclaredRequired(node);
  });
}

export function* grokRules(root: JsonObject): Iterable<string> {
  yield* notAtRoot(root, words("anyOf oneOf"));
  yield* booleanSchemas(root).filter((complaint) => !complaint.includes("/unevaluated"));
  if (hasLoop(root)) yield "a $ref must not loop";
  yield* atEveryNode(root, function* (node) {
    yield* present(node, "minContains maxContains");
    if (listOf(node.enum).some((member) => typeof member === "string" && member.includes("/"))) yield "an enum holds /";
    yield* refusedFeatures(node.pattern, ["lookaround", "a backreference", "a word boundary"]);
    if (typeof node.pattern === "string" && !matchesWholeStrings(node.pattern)) yield "a pattern gets anchors";
    const isMap = node !== root && typesOf(node).includes("object") && keysOf(node.properties).length === 0;
    if (isMap && !("additionalProperties" in node)) yield "a free-form object is closed by default";
  });
}

export function mistralRules(root: JsonObject): string[] {
  return atEveryNode(root, (node) => present(node, "prefixItems"));
}

export function qwenRules(root: JsonObject): string[] {
  return [...untypedValues(root), ...atEveryNode(root, (node) => present(node, "$ref"))];
}

export function minimaxRules(root: JsonObject): string[] {
  return atEveryNode(root, (node) =>
    keysOf(node.properties).flatMap((key) => (key.startsWith("-") ? [`the key ${key} loses the call`] : [])),
  );
}

export function glmRules(root: JsonObject): string[] {
  return atEveryNode(root, (node) => present(node, "oneOf const"));
}

/** The vocabularies of JSON Schema 2020-12. */
const STANDARD =
  words(`$schema $id $ref $anchor $dynamicRef $dynamicAnchor $vocabulary $comment $defs allOf anyOf oneOf not if
  then else dependentSchemas prefixItems items contains properties patternProperties additionalProperties propertyNames
  unevaluatedItems unevaluatedProperties type enum const multipleOf maximum exclusiveMaximum minimum exclusiveMinimum
  maxLength minLength pattern maxItems minItems uniqueItems maxContains minContains maxProperties minProperties required
  dependentRequired format contentEncoding contentMediaType contentSchema title description default deprecated readOnly
  writeOnly examples`);

export function sonnet56Rules(root: JsonObject): string[] {
  return atEveryNode(root, (node) => onlyKeys(node, STANDARD, "on Sonnet 5.6"));
}
