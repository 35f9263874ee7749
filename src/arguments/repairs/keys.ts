// A key that stands for a declared one, as a listed synonym or in another spelling.
//   { dryRun: true }  →  { dry_run: true }

import { cached } from "../../base/cache.js";
import type { Locate } from "../../base/diagnostics.js";
import { isRequired, knownKeys, patternsMatching } from "../../schema/children.js";
import { findWithin, type Schema } from "../../schema/schema.js";
import { wireKey } from "../expectation.js";
import { withoutTags } from "./markup.js";

/** What is left of a key without its letter case, separators, quote marks and template tags. */
export function bareKey(key: string): string {
  return withoutTags(key)
    .replace(/[\s_\-"'`“”‘’]/g, "")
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

/** Finds the declared keys that an undeclared one may be a respelling of, for one call. */
export class Respellings {
  readonly #locate: Locate;
  readonly #byShape = new Map<Schema, Map<string, string[]>>();

  constructor(locate: Locate) {
    this.#locate = locate;
  }

  /** `shapes` are those that the object at `path` may have been written for. */
  of(key: string, shapes: readonly Schema[], path: string): string[] {
    const bare = bareKey(key);
    return bare ? [...new Set(shapes.flatMap((shape) => this.#index(shape, path).get(bare) ?? []))] : [];
  }

  #index(shape: Schema, path: string): Map<string, string[]> {
    let index = this.#byShape.get(shape);
    if (index) return index;
    index = new Map();
    for (const key of knownKeys(shape)) {
      // The model knows a renamed key by its name on the wire.
      for (const bare of [key, wireKey(path, key, this.#locate)].map(bareKey)) {
        index.set(bare, [...(index.get(bare) ?? []), key]);
      }
    }
    this.#byShape.set(shape, index);
    return index;
  }
}

/** A key's letters and digits alone. Two keys that are alike in any spelling, the wire's included, are alike in this. */
export function lettersOf(key: string): string {
  return withoutTags(key)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
