import { canonicalJson, isEmpty, setOwn } from "../base/json.js";
import { joinText } from "../base/text.js";
import { both, elementSchema, propertySchema } from "./children.js";
import { isAnnotation } from "./keywords.js";
import { allowsType, asSchema, COMPOSITION, isNothing, membersOf, type Schema, typeOf, typesOf } from "./schema.js";

const MERGED_APART = new Set([
  ...["type", "enum", "const", "description", "required", "allOf"],
  ...["properties", "patternProperties", "additionalProperties", "items", "prefixItems"],
]);

/** Keywords that mean something only together, so two sets of them cannot be mixed. */
const GROUPS = [
  ["if", "then", "else"],
  ["contains", "minContains", "maxContains"],
];

/**
 * One shape for what two shapes both admit, or `undefined` if that is nothing. Where both use a keyword that has no
 * single answer, such as `pattern`, the second stays in `allOf`. It never refuses a value that both admit.
 */
export function mergeShapes(first: Schema, second: Schema): Schema | undefined {
  const merged: Schema = { ...first };
  const leftovers = [...(first.allOf ?? []), ...(second.allOf ?? [])];
  const clashing: Schema = {};
  for (const keyword in second) {
    if (MERGED_APART.has(keyword)) continue;
    const [mine, theirs] = [first[keyword], second[keyword]];
    const group = GROUPS.find((keywords) => keywords.includes(keyword));
    if (group?.some((member) => member in first)) clashing[keyword] = theirs;
    else if (mine === undefined) merged[keyword] = theirs;
    else if (isAnnotation(keyword) || mine === theirs) continue;
    else if (/^(min|exclusiveMin)/.test(keyword)) merged[keyword] = Math.max(mine as number, theirs as number);
    else if (/^(max|exclusiveMax)/.test(keyword)) merged[keyword] = Math.min(mine as number, theirs as number);
    else clashing[keyword] = theirs;
  }
  if (!isEmpty(clashing)) leftovers.push(clashing);
  if (leftovers.length > 0) Object.assign(merged, { allOf: leftovers, [COMPOSITION]: "merged" });
  if (second.description) merged.description = joinText(first.description, second.description);
  if (!mergeTypes(merged, second) || !mergeMembers(merged, second)) return undefined;
  mergeProperties(merged, first, second);
  mergeItems(merged, first, second);
  return merged;
}

function mergeTypes(merged: Schema, second: Schema): boolean {
  const named = new Set([...(typesOf(merged) ?? []), ...(typesOf(second) ?? [])]);
  const shared = [...named].filter((type) => allowsType(merged, type) && allowsType(second, type));
  if (shared.length > 0) merged.type = shared.length === 1 ? shared[0] : shared;
  return named.size === 0 || shared.length > 0;
}

function mergeMembers(merged: Schema, second: Schema): boolean {
  const [mine, theirs] = [membersOf(merged), membersOf(second)];
  const listed = mine ?? theirs;
  if (!listed) return true;
  const allowed = mine && theirs && new Set(theirs.map(canonicalJson));
  delete merged.const;
  merged.enum = listed.filter(
    (member) => allowsType(merged, typeOf(member)) && allowed?.has(canonicalJson(member)) !== false,
  );
  return merged.enum.length > 0;
}

function mergeProperties(merged: Schema, first: Schema, second: Schema): void {
  if (first.properties || second.properties) {
    merged.properties = {};
    for (const key of Object.keys({ ...first.properties, ...second.properties })) {
      setOwn(merged.properties, key, both(propertySchema(first, key), propertySchema(second, key)));
    }
  }
  if (second.patternProperties) {
    merged.patternProperties = { ...first.patternProperties };
    for (const [pattern, schema] of Object.entries(second.patternProperties)) {
      const present = Object.hasOwn(merged.patternProperties, pattern) ? merged.patternProperties[pattern] : undefined;
      setOwn(merged.patternProperties, pattern, both(asSchema(present), schema));
    }
  }
  if (second.additionalProperties !== undefined) {
    const others = both(asSchema(first.additionalProperties), asSchema(second.additionalProperties));
    merged.additionalProperties = isNothing(others) ? false : isEmpty(others) || others;
  }
  if (second.required) merged.required = [...new Set([...(first.required ?? []), ...second.required])];
}

function mergeItems(merged: Schema, first: Schema, second: Schema): void {
  const length = Math.max(first.prefixItems?.length ?? 0, second.prefixItems?.length ?? 0);
  if (length > 0) {
    merged.prefixItems = Array.from({ length }, (_, at) => both(elementSchema(first, at), elementSchema(second, at)));
  }
  if (second.items) merged.items = both(asSchema(first.items), second.items);
}
