import { cached } from "../base/cache.js";
import type { Policy } from "../policy/policy.js";
import { knownKeys } from "../schema/children.js";
import { mapSubschemas } from "../schema/keywords.js";
import { rootKeysOf } from "../schema/properties.js";
import { lettersOf } from "./repairs/keys.js";
import { splitPath } from "./repairs/paths.js";
import { WRAPPER_KEYS } from "./repairs/wrapper.js";

/**
 * Tells the keys that need no second look wherever they stand: those that are no synonym, wrapper, path or respelling of
 * a declared one. Valid arguments that hold only these keys and ordinary values skip the normalizer, which would find
 * nothing. No key is ordinary where an override has rules for properties or keys.
 */
export const ordinaryKeyTest = cached(({ document, override }: Policy): ((key: string) => boolean) => {
  if (override.properties || override.rejectUnknownKeys) return () => false;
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
    (uses.get(lettersOf(key)) ?? 0) === (declared.has(key) ? 1 : 0) &&
    !splitPath(key).some(({ head }) => uses.has(lettersOf(head)));
  const known = new Set([...declared].filter(isOrdinary));
  return (key) => known.has(key) || isOrdinary(key);
});
