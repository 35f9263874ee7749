// A key that stands for a declared one, as a listed synonym or in another spelling.
//   { dryRun: true }  →  { dry_run: true }

import { cached } from "../../base/cache.js";
import { isRequired, patternsMatching } from "../../schema/children.js";
import { findWithin, type Schema } from "../../schema/schema.js";
import { withoutTags } from "./markup.js";

/** What is left of a key without its letter case, separators, quote marks, template tags and the `/` or `$.` that opens a path. */
export function bareKey(key: string): string {
  return withoutTags(key)
    .replace(/^\/|^\$\.|[\s_\-"'`“”‘’]/g, "")
    .toLowerCase();
}

/** The real key for each of the `x-synonyms`. */
export const synonymsOf = cached((shape: Schema): ReadonlyMap<string, string> => {
  const entries = Object.entries(shape.properties ?? {}).flatMap(([key, property]) =>
    (findWithin(property, (part) => part["x-synonyms"]) ?? []).map((synonym) => [synonym, key] as const),
  );
  return new Map(entries.filter(([synonym]) => !isRequired(shape, synonym)).reverse());
});

/** Whether an object says that it takes this undeclared key. A missing `additionalProperties` does not say so. */
export function invitesKey(shape: Schema, key: string): boolean {
  return Boolean(shape.additionalProperties) || patternsMatching(shape, key).length > 0;
}

/** A key's letters and digits alone. Two keys that are alike in any spelling, the wire's included, are alike in this. */
export function lettersOf(key: string): string {
  return withoutTags(key)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
