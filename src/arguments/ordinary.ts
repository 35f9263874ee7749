import { cached } from "../base/cache.js";
import type { Policy } from "../policy/policy.js";
import { knownKeys } from "../schema/children.js";
import { mapSubschemas } from "../schema/keywords.js";
import { rootKeysOf } from "../schema/properties.js";
import { lettersOf } from "./repairs/keys.js";
import { splitPath } from "./repairs/paths.js";
import { WRAPPER_KEYS } from "./repairs/wrapper.js";

/**
 * The keys that need no second look wherever they stand: each is declared somewhere, and is no synonym, wrapper, path or
 * respelling of another. Valid arguments that hold only these keys and ordinary values skip the normalizer, which
 * would find nothing. No key is ordinary where an override has rules for properties or keys.
 */
export const ordinaryKeysOf = cached(({ document, override }: Policy): ReadonlySet<string> => {
  if (override.properties || override.rejectUnknownKeys) return new Set();
  const declared = new Set<string>();
  const suspect = new Set(WRAPPER_KEYS.filter((key) => !rootKeysOf(document.root).has(key)));
  const schemas = new Set([document.root, ...document.definitions.map(({ schema }) => schema)]);
  for (const schema of schemas) {
    for (const key of knownKeys(schema)) declared.add(key);
    for (const synonym of schema["x-synonyms"] ?? []) suspect.add(synonym);
    mapSubschemas(schema, (child) => schemas.add(child) && child);
  }
  const uses = new Map<string, number>();
  for (const key of declared) uses.set(lettersOf(key), (uses.get(lettersOf(key)) ?? 0) + 1);
  const isOrdinary = (key: string): boolean =>
    !suspect.has(key) &&
    !key.includes("<") &&
    uses.get(lettersOf(key)) === 1 &&
    !splitPath(key).some(({ head }) => uses.has(lettersOf(head)));
  return new Set([...declared].filter(isOrdinary));
});
