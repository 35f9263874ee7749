import { cached } from "../base/cache.js";
import type { Diagnostics, Locate } from "../base/diagnostics.js";
import { childPointer, isBlank, isContainer, isObject, type JsonObject, setOwn } from "../base/json.js";
import { excusesNull } from "../policy/null.js";
import { ruleOn } from "../policy/overrides.js";
import type { Policy } from "../policy/policy.js";
import { declares, elementSchema, isRequired, propertySchema } from "../schema/children.js";
import { closest } from "../schema/closest.js";
import { findWithin, type Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import type { Validator } from "../schema/validator.js";
import { expectation } from "./expectation.js";
import { inspect } from "./parse.js";
import {
  heldOnlyPlaceholders,
  isEmptyValue,
  isPlaceholder,
  type Optional,
  ownProperty,
  settlePlaceholder,
} from "./placeholders.js";
import { howToOmit } from "./refusal.js";
import { describeRounded, isRounded, memberInOtherCase, parseExactly } from "./repair.js";
import { shapesFor, Union } from "./union.js";

const ONLY_PLACEHOLDERS = "holds only blanks or nulls. Give it real values";

/** Where a value stands in the arguments. */
interface Site {
  path: string;
  /** The schemas that the other branches of the unions above give it. */
  peers: readonly Schema[];
}

/** One branch's reading of a value. */
interface Reading extends Diagnostics {
  shape: Schema;
  path: string;
  value: unknown;
}

/** Drops placeholders and repairs values, children first, for one call. It changes nothing that it is given. */
export class Normalizer {
  readonly #policy: Policy;
  readonly #validator: Validator;
  /** Without these memories, each level of nested unions would read all below it once for every branch. */
  readonly #readings = new Map<readonly Schema[], Map<unknown, Reading>>();
  readonly #parsed = new Map<string, unknown>();

  constructor(policy: Policy, validator: Validator) {
    this.#validator = validator;
    this.#policy = policy;
  }

  value(schema: Schema, value: unknown, site: Site, diagnostics: Diagnostics): unknown {
    if (typeof value === "string")
      return this.#accepts(schema, value) ? value : this.#repair(schema, value, site, diagnostics);
    if (typeof value === "number" && isRounded(schema, value)) {
      diagnostics.problems.push({ path: site.path, describe: () => describeRounded(schema) });
    }
    if (!isContainer(value)) return value;
    const fitting = shapesFor(schema, value);
    if (fitting.length === 0) return value;
    if (fitting.length === 1) {
      return this.#container(
        fitting[0] as Schema,
        new Union(fitting, site.peers, value),
        value,
        site.path,
        diagnostics,
      );
    }
    const reading = this.#bestReading(schema, fitting, value, site);
    append(diagnostics, reading);
    return reading.value;
  }

  #accepts(schema: Schema, value: unknown): boolean {
    return this.#validator.accepts(schema, value);
  }

  #repair(schema: Schema, text: string, site: Site, diagnostics: Diagnostics): unknown {
    const { path } = site;
    const parsed = this.#parsed.get(text) ?? parseExactly(text);
    // An object with a fault inside is parsed too: the call is refused either way, and now for the real reason.
    const fits = isContainer(parsed)
      ? shapesFor(schema, parsed).length > 0 && this.#isShallow(parsed, path)
      : parsed !== undefined && this.#accepts(schema, parsed);
    if (fits) {
      if (isContainer(parsed)) this.#parsed.set(text, parsed);
      diagnostics.changes.push({ path, code: "json-parsed", from: text });
      return this.value(schema, parsed, site, diagnostics);
    }
    const member = memberInOtherCase(schema, text);
    if (member === undefined || member === text) return text;
    diagnostics.changes.push({ path, code: "enum-case", from: text });
    return member;
  }

  #isShallow(parsed: unknown, path: string): boolean {
    const { limits } = this.#policy;
    const above = path.split("/").length - 1;
    return inspect({ parsed }, { ...limits, argumentDepth: limits.argumentDepth - above + 1 }).ok;
  }

  /** The valid reading with the fewest changes, or else that of the branch which was most likely meant. */
  #bestReading(schema: Schema, branches: Schema[], value: JsonObject | unknown[], { path, peers }: Site): Reading {
    const remembered = this.#readings.get(shapesOf(schema)) ?? new Map<unknown, Reading>();
    this.#readings.set(shapesOf(schema), remembered);
    const known = remembered.get(value);
    if (known?.path === path) return known;

    const union = new Union(branches, peers, value);
    const readings: Reading[] = [];
    let best: Reading | undefined;
    for (const shape of branches) {
      const reading: Reading = { shape, path, value, changes: [], problems: [] };
      reading.value = this.#container(shape, union, value, path, reading);
      readings.push(reading);
      if (reading.problems.length > 0 || (best && best.changes.length <= reading.changes.length)) continue;
      if (this.#accepts(shape, reading.value) && this.#accepts(schema, reading.value)) best = reading;
      if (best?.changes.length === 0) break;
    }
    best ??= readings.find((reading) => reading.problems.length > 0 && this.#accepts(reading.shape, reading.value));
    best ??= closest(readings, value, (reading) => reading.shape) as Reading;
    remembered.set(value, best);
    return best;
  }

  #container(
    shape: Schema,
    union: Union,
    value: JsonObject | unknown[],
    path: string,
    diagnostics: Diagnostics,
  ): unknown {
    const siteOf = (key: string | number): Site => ({ path: childPointer(path, key), peers: union.peersAt(key) });
    if (!isObject(value)) {
      return value.map((element, at) => this.#member(elementSchema(shape, at), element, siteOf(at), diagnostics));
    }
    const result: JsonObject = {};
    const put = (key: string, given: unknown): void => {
      const settled = this.#entry(shape, union, key, given, siteOf(key), diagnostics);
      if (settled !== undefined) setOwn(result, key, settled);
    };
    const synonyms = this.#policy.document.hasSynonyms ? synonymsOf(shape) : undefined;
    const isSynonym = (key: string): boolean => Boolean(synonyms?.has(key)) && !union.declares(key);
    const keys = Object.keys(value);
    for (const key of keys) if (!synonyms || !isSynonym(key)) put(key, value[key]);
    // Last, so that a real key which held only a placeholder counts as missing.
    for (const key of synonyms ? keys.filter(isSynonym) : []) {
      const real = synonyms?.get(key) as string;
      const isMissing = !Object.hasOwn(result, real);
      if (isMissing) diagnostics.changes.push({ path: childPointer(path, real), code: "synonym-renamed", from: key });
      put(isMissing ? real : key, value[key]);
    }
    return result;
  }

  /** Gives `undefined` for a property that is absent. */
  #entry(shape: Schema, union: Union, key: string, value: unknown, site: Site, diagnostics: Diagnostics): unknown {
    const schema = propertySchema(shape, key);
    if (isRequired(shape, key)) return this.#required(schema, value, site, diagnostics);
    if (declares(shape, key)) return this.#optional(ownProperty(schema, this.#policy), value, site, diagnostics);
    const borrowed = union.borrow(shape, key, this.#policy.kind);
    if (!borrowed) return this.#member(schema, value, site, diagnostics);
    return this.#optional(borrowed, value, { ...site, peers: [borrowed.declaration, ...site.peers] }, diagnostics);
  }

  /** An element or a map's entry. On a write tool, `filters: [{ age: "" }]` must not become `filters: [{}]`. */
  #member(schema: Schema, value: unknown, site: Site, diagnostics: Diagnostics): unknown {
    const earlier = diagnostics.changes.length;
    const settled = this.value(schema, value, site, diagnostics);
    if (this.#policy.kind !== "write" || diagnostics.changes.length === earlier) return settled;
    // Nulls alone pass, since they are what GPT is asked to write for properties that it does not set.
    const lostBlank = diagnostics.changes.slice(earlier).some(({ code }) => code === "blank-dropped");
    if (lostBlank && heldOnlyPlaceholders(schema, this.#asObject(value), settled, this.#validator)) {
      diagnostics.problems.push({ path: site.path, describe: () => ONLY_PLACEHOLDERS });
    }
    return settled;
  }

  #required(schema: Schema, value: unknown, site: Site, diagnostics: Diagnostics): unknown {
    const { path } = site;
    const { override, kind } = this.#policy;
    const settled = this.value(schema, value, site, diagnostics);
    if (override.rejectBlankRequired && isBlank(settled) && ruleOn(schema)?.blank !== "value") {
      diagnostics.problems.push({ path, describe: () => "is required, and must not be blank" });
    } else if (settled === null && excusesNull(schema, kind)) {
      // The validator excuses it where `required` stands in another member of an `allOf`.
      diagnostics.problems.push({
        path,
        describe: (locate) => `expected ${expectation(schema, path, locate)}, got null`,
      });
    } else if (kind === "write" && heldOnlyPlaceholders(schema, this.#asObject(value), settled, this.#validator)) {
      diagnostics.problems.push({ path, describe: () => ONLY_PLACEHOLDERS });
    }
    return settled;
  }

  #optional(property: Optional, value: unknown, site: Site, diagnostics: Diagnostics): unknown {
    const { path } = site;
    const policy = this.#policy;
    const { schema } = property;
    if (isPlaceholder(value)) return settlePlaceholder(property, value, path, diagnostics, policy, this.#validator);
    if (value === "null" && !this.#accepts(schema, value)) {
      diagnostics.changes.push({ path, code: "json-parsed", from: value });
      return settlePlaceholder(property, null, path, diagnostics, policy, this.#validator);
    }
    if (policy.kind !== "write" && isEmptyValue(value) && !this.#accepts(schema, value)) {
      diagnostics.changes.push({ path, code: "empty-dropped", from: value });
      return undefined;
    }
    const earlierChanges = diagnostics.changes.length;
    const earlierProblems = diagnostics.problems.length;
    const settled = this.value(schema, value, site, diagnostics);
    if (isPlaceholder(settled)) return settlePlaceholder(property, settled, path, diagnostics, policy, this.#validator);
    if (!heldOnlyPlaceholders(schema, this.#asObject(value), settled, this.#validator)) return settled;
    if (policy.kind === "write") {
      const describe = (locate: Locate): string =>
        `${ONLY_PLACEHOLDERS}. Only if you mean to give none at all, ${howToOmit(path, locate)}`;
      diagnostics.problems.push({ path, describe });
      return settled;
    }
    // The object goes as a whole, so what was found inside it no longer matters.
    diagnostics.changes.splice(earlierChanges);
    diagnostics.problems.splice(earlierProblems);
    diagnostics.changes.push({ path, code: "placeholders-dropped", from: value });
    return undefined;
  }

  #asObject(value: unknown): unknown {
    return typeof value === "string" ? this.#parsed.get(value) : value;
  }
}

/** One by one, since a spread of a million changes would overflow the stack. */
function append(diagnostics: Diagnostics, { changes, problems }: Diagnostics): void {
  for (const change of changes) diagnostics.changes.push(change);
  for (const problem of problems) diagnostics.problems.push(problem);
}

/** The real key for each synonym. */
const synonymsOf = cached((shape: Schema): ReadonlyMap<string, string> => {
  const entries = Object.entries(shape.properties ?? {}).flatMap(([key, property]) =>
    (findWithin(property, (part) => part["x-synonyms"]) ?? []).map((synonym) => [synonym, key] as const),
  );
  return new Map(entries.filter(([synonym]) => !isRequired(shape, synonym)).reverse());
});
