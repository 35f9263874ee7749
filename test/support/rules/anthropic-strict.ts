import { atMost, booleanSchemas, onlyKeys, optionalKeys } from "./common.js";
import { refusedFeatures } from "./patterns.js";
import { hasLoop, sum, totalPerUse } from "./references.js";
import { atEveryNode, isObject, type JsonObject, keysOf, listOf, literalsOf, typesOf, words } from "./walk.js";

// `$schema`, `examples` and `$comment` are left out: the SDK never sends them, and unknown keywords are refused.
const ANNOTATIONS = words("title description default");
const COMBINATORS = words("$ref anyOf allOf");
const KEYWORDS = [
  ...ANNOTATIONS,
  ...COMBINATORS,
  ...words("type properties required additionalProperties items minItems enum const format pattern $defs definitions"),
];
const FORMATS = words("date-time time date duration email hostname uri ipv4 ipv6 uuid");

const optionalsIn = (node: JsonObject) => optionalKeys(node).length;
const unionsIn = (node: JsonObject) => Number("anyOf" in node || Array.isArray(node.type));

export function* anthropicStrictRules(root: JsonObject): Iterable<string> {
  yield* booleanSchemas(root);
  if (hasLoop(root)) yield "recursion is not allowed when strict";
  yield* atEveryNode(root, nodeRules);
  // Recorded on Sonnet 4.6: what a request may hold in all is too complex for one tool.
  yield* atMost(23, "optional parameters in one tool", totalPerUse(root, optionalsIn));
  yield* atMost(15, "union parameters in one tool", totalPerUse(root, unionsIn));
}

/** The limits on one request. How a shared definition counts is unknown, so each use of it counts. */
export function* anthropicBudgetRules(strictSchemas: JsonObject[]): Iterable<string> {
  const total = (count: (node: JsonObject) => number) => sum(strictSchemas.map((root) => totalPerUse(root, count)));
  const [optional, unions] = [total(optionalsIn), total(unionsIn)];
  yield* atMost(20, "strict tools", strictSchemas.length);
  yield* atMost(24, "optional parameters", optional);
  yield* atMost(16, "union parameters", unions);
}

function* nodeRules(node: JsonObject): Iterable<string> {
  yield* onlyKeys(node, KEYWORDS, "when strict");
  if (!("type" in node) && !combines(node)) yield "a schema must have a type";
  if ((typesOf(node).includes("object") || "properties" in node) && node.additionalProperties !== false) {
    yield "additionalProperties must be false";
  }
  if ("minItems" in node && node.minItems !== 0 && node.minItems !== 1) yield "minItems must be 0 or 1";
  if ("format" in node && !FORMATS.includes(String(node.format))) yield `format ${node.format} is not supported`;
  yield* refusedFeatures(node.pattern, [
    "invalid syntax",
    "lookaround",
    "a backreference",
    "a word boundary",
    "a large repetition",
  ]);

  if (literalsOf(node).some((literal) => typeof literal === "object" && literal !== null)) {
    yield "a literal must be a scalar or null";
  }
  if ("enum" in node && Array.isArray(node.type)) yield "enum is not allowed beside a type array";

  for (const keyword of ["anyOf", "$ref"]) {
    if (keyword in node) yield* onlyKeys(node, [keyword, ...ANNOTATIONS], `beside ${keyword}`);
  }
  const members = listOf(node.allOf).filter(isObject);
  if (members.length > 1 && members.some(combines)) yield "one of several allOf members holds $ref, anyOf or allOf";
  if (members.some((first) => members.some((second) => conflict(first, second)))) yield "allOf members conflict";
}

function combines(node: JsonObject): boolean {
  return COMBINATORS.some((keyword) => keyword in node);
}

/** Anthropic does not define a conflict. These are the two cases in which no value can satisfy both members. */
function conflict(first: JsonObject, second: JsonObject): boolean {
  const kinds = (node: JsonObject) => typesOf(node).map((type) => (type === "integer" ? "number" : type));
  if ("type" in first && "type" in second && !kinds(first).some((kind) => kinds(second).includes(kind))) return true;
  const admitted: unknown[] = keysOf(second.properties);
  return second.additionalProperties === false && listOf(first.required).some((key) => !admitted.includes(key));
}
