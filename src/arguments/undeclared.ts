import type { ChangeCode, Problem } from "../base/diagnostics.js";
import { childPointer, isEmpty, type JsonObject } from "../base/json.js";
import type { Policy } from "../policy/policy.js";
import { conditionalProperties, declares, isRequired } from "../schema/children.js";
import type { Schema } from "../schema/schema.js";
import { type CallContext, mendsSlips, type Report } from "./context.js";
import { unknownKey } from "./explain.js";
import { invitesKey, Respellings, synonymsOf } from "./repairs/keys.js";
import { withoutTags } from "./repairs/markup.js";
import type { Union } from "./union.js";

/** An object, and the shape that it is being read as. */
interface ObjectReading {
  object: JsonObject;
  shape: Schema;
  union: Union;
  path: string;
}

/** Normalizes one value under a key, and tells whether it stayed. */
type Put = (key: string, value: unknown) => boolean;

/** Decides, for one call, what becomes of the keys that nothing declares: renamed, refused or passed on. */
export class UndeclaredKeys {
  readonly #policy: Policy;
  readonly #respellings: Respellings;

  constructor({ policy, locate }: CallContext) {
    this.#policy = policy;
    this.#respellings = new Respellings(locate);
  }

  /** Puts every entry. Those that may be renamed go last, so that a real key which held a placeholder counts as missing. */
  putAll(reading: ObjectReading, put: Put, report: Report): void {
    const { object, shape, union, path } = reading;
    const present = new Set<string>();
    const rename = (key: string, real: string, code: ChangeCode): void => {
      report.changes.push({ path: childPointer(path, real), code, from: key });
      if (put(real, object[key])) present.add(real);
    };
    const pass = (key: string): void => {
      const problem = this.#problemWith(key, reading);
      if (problem) report.problems.push(problem);
      put(key, object[key]);
    };

    const synonyms = this.#policy.document.hasSynonyms ? synonymsOf(shape) : undefined;
    const waiting: string[] = [];
    for (const key of Object.keys(object)) {
      const isKnown = declares(shape, key) || isRequired(shape, key) || union.declares(key);
      if (!isKnown && synonyms?.has(key)) waiting.push(key);
      else if (isKnown || conditionalProperties(shape).has(key)) {
        if (put(key, object[key])) present.add(key);
      } else if (this.#realKeys(key, reading).length > 0) waiting.push(key);
      else pass(key);
    }

    const respelled: string[] = [];
    for (const key of waiting) {
      const real = synonyms?.get(key);
      if (real !== undefined && !present.has(real)) rename(key, real, "synonym-renamed");
      else respelled.push(key);
    }
    const missingFor = respelled.map((key) => this.#realKeys(key, reading).filter((real) => !present.has(real)));
    const claims = new Map<string, number>();
    for (const real of missingFor.flat()) claims.set(real, (claims.get(real) ?? 0) + 1);
    for (const [at, key] of respelled.entries()) {
      const [real, another] = missingFor[at] as string[];
      if (real === undefined) pass(key);
      else if (another === undefined && claims.get(real) === 1) rename(key, real, "key-respelled");
      // It has no one reading, and passed on, it would be ignored: a dry run would run for real.
      else report.problems.push(unknownKey(shape, key, path, true));
    }
  }

  #realKeys(key: string, { shape, union, path }: ObjectReading): string[] {
    if (!mendsSlips(this.#policy) || invitesKey(shape, key) || isMap(shape, path)) return [];
    const realKeys = this.#respellings.of(key, [shape, ...union.rivals], path);
    // A key that another branch requires, though none declares it, is spelled as it should be.
    return realKeys.includes(key) ? [] : realKeys;
  }

  #problemWith(key: string, { shape, path }: ObjectReading): Problem | undefined {
    if (isMap(shape, path)) return undefined;
    if (mendsSlips(this.#policy) && withoutTags(key) !== key) {
      const describe = (): string => "this key holds a tag of the call's markup. Send the property's name alone";
      return { path: childPointer(path, key), describe };
    }
    return this.#policy.override.rejectUnknownKeys && !invitesKey(shape, key)
      ? unknownKey(shape, key, path, true)
      : undefined;
  }
}

/** An object below the root that names no key is a map, whose keys are data. */
function isMap({ properties = {}, required = [] }: Schema, path: string): boolean {
  return path !== "" && isEmpty(properties) && required.length === 0;
}
