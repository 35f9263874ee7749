// What hosts refuse, drop without a word, or lose their grammar over.
import { atMost, onlyKeys } from "./common.js";
import { matchesWholeStrings, refusedFeatures } from "./patterns.js";
import { deepest } from "./references.js";
import { atEveryNode, type JsonObject, keysOf, nodesIn, typesOf, words } from "./walk.js";

const AZURE_STRICT = words(
  "type title description properties required additionalProperties items anyOf enum $ref $defs",
);
// A title is dropped too, and constrains nothing.
const OLLAMA_ROOT = words("type properties required title");
const OLLAMA_PROPERTY = words("type description enum properties required items anyOf title");

export function* azureRules(root: JsonObject, isStrict: boolean): Iterable<string> {
  if (!isStrict) return;
  yield* atMost(100, "properties", nodesIn(root).flatMap((node) => keysOf(node.properties)).length);
  const levels = deepest(root, (node) => typesOf(node).some((type) => type === "object" || type === "array"));
  yield* atMost(5, "levels", levels);
  yield* atEveryNode(root, (node) => onlyKeys(node, AZURE_STRICT, "on Azure"));
}

export function groqRules(root: JsonObject): string[] {
  return atEveryNode(root, (node) =>
    "required" in node && keysOf(node.properties).length === 0 ? ["required is present but properties is missing"] : [],
  );
}

export function cerebrasRules(root: JsonObject): string[] {
  return atEveryNode(root, (node) => ("minItems" in node || "maxItems" in node ? ["item counts are unsupported"] : []));
}

export function llamaCppRules(root: JsonObject): string[] {
  return atEveryNode(root, function* (node) {
    for (const bound of words("minLength maxLength")) yield* atMost(1_999, bound, Number(node[bound] ?? 0));
    for (const bound of words("minItems maxItems")) yield* atMost(1_997, bound, Number(node[bound] ?? 0));
    if (typeof node.pattern === "string") yield* grammarRules(node.pattern);
  });
}

function* grammarRules(pattern: string): Iterable<string> {
  if (!matchesWholeStrings(pattern)) yield "a pattern must start with ^ and end with $";
  yield* refusedFeatures(pattern, ["lookaround", "a named group"]);
  let isInClass = false;
  for (const [token, escaped] of pattern.matchAll(/\\(.)|\{[\d,]+\}|./gs)) {
    const known = isInClass ? /[nrtxu\\"[\]]/ : /[nrtxu\\"^$.[\]()|{}*+?]/;
    if (escaped && !known.test(escaped)) yield `${token} loses the grammar`;
    if (token === "[" || token === "]") isInClass = token === "[";
    if (token === "." && !isInClass) yield "a dot lets a bare quote in";
    for (const count of token.match(/\d{2,}/g) ?? []) yield* atMost(1_998, "repetitions", Number(count));
  }
}

export function ollamaRules(root: JsonObject): string[] {
  return atEveryNode(root, (node) =>
    onlyKeys(node, node === root ? OLLAMA_ROOT : OLLAMA_PROPERTY, "to reach the prompt"),
  );
}
