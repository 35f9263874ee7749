import type { Locate } from "../base/diagnostics.js";
import { childPointer, isBlank, isContainer, isObject, type JsonObject, setOwn } from "../base/json.js";
import { excusesNull, type NullMeaning, nullMeaning } from "../policy/null.js";
import type { Policy } from "../policy/policy.js";
import { ruleOn } from "../policy/rules.js";
import { declares, elementSchema, isRequired, propertySchema } from "../schema/children.js";
import type { Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { appendReport, type CallContext, emptyReport, isDrop, type Report, recordMend } from "./context.js";
import { expectation } from "./expectation.js";
import { describeRounded, isRounded } from "./numbers.js";
import { isFilledIn } from "./padding.js";
import {
  heldOnlyPlaceholders,
  isEmptyValue,
  isPlaceholder,
  isQuotedMarker,
  type Optional,
  settlePlaceholder,
} from "./placeholders.js";
import { howToOmit, NOT_MENDED } from "./refusal.js";
import { isItemObject, isNone, mayPickBranch, repairValue } from "./repairs/values.js";
import { UndeclaredKeys } from "./undeclared.js";
import { likeliestShape, shapesFor, Union } from "./union.js";

const ONLY_PLACEHOLDERS = "holds only blanks or nulls. Give it real values";

interface Site {
  path: string;
  /** How many levels of nesting the value may have. */
  room: number;
  isElement: boolean;
  /** The schemas that the other branches of the unions above give it. */
  peers: readonly Schema[];
}

/** What became of a value, and what was found in it. */
interface Reading {
  path: string;
  value: unknown;
  report: Report;
}

type BranchReading = Reading & { shape: Schema };

/** Drops placeholders and repairs values, children first, for one call. It changes nothing that it is given. */
export class Normalizer {
  readonly #context: CallContext;
  readonly #policy: Policy;
  readonly #undeclared: UndeclaredKeys;
  /** Without these caches, each level of nested unions would read all below it once for every branch. */
  readonly #readings = new Map<readonly Schema[], Map<unknown, Reading>>();
  readonly #parsed = new Map<unknown, unknown>();

  constructor(context: CallContext) {
    this.#context = context;
    this.#policy = context.policy;
    this.#undeclared = new UndeclaredKeys(context);
  }

  /** The arguments as the server should get them. They may still be invalid. */
  normalize(args: JsonObject, report: Report): JsonObject {
    const site = { path: "", room: this.#policy.limits.argumentDepth, isElement: false, peers: [] };
    return this.#read(this.#policy.document.root, args, site, report) as JsonObject;
  }

  #value(schema: Schema, value: unknown, site: Site, report: Report): unknown {
    const { path, room, isElement } = site;
    const mayNeedRepair = !isContainer(value) || isItemObject(value);
    const repaired =
      mayNeedRepair && !this.#accepts(schema, value)
        ? repairValue(value, { schema, path, room, isElement }, this.#context)
        : undefined;
    if (!repaired) return this.#read(schema, value, site, report);
    const change = { path, code: repaired.code, from: value };
    if (isItemObject(value)) {
      recordMend(report, { change, replaced: [[`${path}/item`, value.item]], value: repaired.value, of: "structure" });
    } else if (isContainer(repaired.value) || mayPickBranch(repaired.value, schema)) {
      const of = isContainer(repaired.value) ? "structure" : "scalar";
      recordMend(report, { change, replaced: [[path, value]], value: repaired.value, of });
    } else report.changes.push(change);
    if (repaired.code === "item-unwrapped") return this.#value(schema, repaired.value, site, report);
    if (!isContainer(repaired.value)) return this.#read(schema, repaired.value, site, report);
    if (!this.#parsed.has(value)) this.#parsed.set(value, repaired.value);
    return this.#read(schema, this.#parsed.get(value), site, report);
  }

  #read(schema: Schema, value: unknown, site: Site, report: Report): unknown {
    if (typeof value === "number" && isRounded(schema, value)) {
      report.problems.push({ path: site.path, describe: () => describeRounded(schema) });
    }
    if (!isContainer(value)) return value;
    const fitting = shapesFor(schema, value);
    if (fitting.length === 0) return value;
    if (fitting.length === 1) {
      return this.#container(fitting[0] as Schema, new Union(fitting, site.peers, value), value, site, report);
    }
    const reading = this.#readUnion(schema, fitting, value, site);
    appendReport(report, reading.report);
    return reading.value;
  }

  #accepts(schema: Schema, value: unknown): boolean {
    return this.#context.validator.accepts(schema, value);
  }

  /** Reads the value as each branch in turn, until one takes it as it is. */
  #readUnion(schema: Schema, branches: Schema[], value: JsonObject | unknown[], site: Site): Reading {
    const { path } = site;
    const remembered = this.#readings.get(shapesOf(schema)) ?? new Map<unknown, Reading>();
    this.#readings.set(shapesOf(schema), remembered);
    const known = remembered.get(value);
    if (known?.path === path) return known;

    const union = new Union(branches, site.peers, value);
    const readings: BranchReading[] = [];
    let chosen: Reading | undefined;
    for (const shape of branches) {
      const report = emptyReport();
      const reading = { shape, path, value: this.#container(shape, union, value, site, report), report };
      readings.push(reading);
      if (report.changes.length === 0 && this.#isValid(schema, reading)) chosen = reading;
      if (chosen) break;
    }
    chosen ??= this.#bestReading(schema, readings, value);
    chosen ??= { path, value, report: { ...emptyReport(), problems: [{ path, describe: () => NOT_MENDED }] } };
    remembered.set(value, chosen);
    return chosen;
  }

  /**
   * The valid reading with the fewest repairs, and then the fewest changes, or else that of the branch which was most
   * likely meant. There is none where the repairs would be a guess at the branch.
   */
  #bestReading(schema: Schema, readings: BranchReading[], written: unknown): Reading | undefined {
    const ranked = readings
      .map((reading) => ({ reading, repairs: repairsIn(reading.report), changes: reading.report.changes.length }))
      .sort((first, second) => first.repairs.size - second.repairs.size || first.changes - second.changes);
    const best = ranked.find(({ reading }) => this.#isValid(schema, reading));
    if (best) {
      const isGuess = ranked.some(
        ({ reading, repairs }) =>
          [...best.repairs].some((repair) => !repairs.has(repair)) && this.#isValid(schema, reading),
      );
      return isGuess ? undefined : best.reading;
    }
    const refused = readings.find(
      ({ shape, value, report }) => report.problems.length > 0 && this.#accepts(shape, value),
    );
    if (refused) return refused;
    const likeliest = likeliestShape(
      readings.map(({ shape }) => shape),
      written,
    );
    const reading = readings.find(({ shape }) => shape === likeliest) as BranchReading;
    // What was repaired for one branch must not pass as another's, or as an object of placeholders.
    const mayPass = this.#accepts(schema, reading.value) || isEmptyValue(reading.value);
    return mayPass && repairsIn(reading.report).size > 0 ? undefined : reading;
  }

  #isValid(union: Schema, { shape, value, report }: BranchReading): boolean {
    return report.problems.length === 0 && this.#accepts(shape, value) && this.#accepts(union, value);
  }

  #container(shape: Schema, union: Union, value: JsonObject | unknown[], site: Site, report: Report): unknown {
    const siteOf = (key: string | number): Site => ({
      path: childPointer(site.path, key),
      room: site.room - 1,
      isElement: typeof key === "number",
      peers: union.peersAt(key),
    });
    if (!isObject(value)) {
      return value.map((element, at) => this.#member(elementSchema(shape, at), element, siteOf(at), report));
    }
    const result: JsonObject = {};
    const put = (key: string, given: unknown): unknown => {
      const settled = this.#entry(shape, union, key, given, siteOf(key), report);
      if (settled !== undefined) setOwn(result, key, settled);
      return settled;
    };
    const earlier = report.erasures.length;
    this.#undeclared.putAll({ object: value, shape, union, path: site.path, room: site.room - 1 }, put, report);
    if (isFilledIn(shape, [value, result], site.path, report.erasures.slice(earlier))) report.filled.push(site.path);
    return result;
  }

  /** Gives `undefined` for a property that is absent. */
  #entry(shape: Schema, union: Union, key: string, value: unknown, site: Site, report: Report): unknown {
    const schema = propertySchema(shape, key);
    if (isRequired(shape, key)) return this.#required(schema, value, site, report);
    if (declares(shape, key)) {
      const nullMeans = (): NullMeaning => nullMeaning(schema, this.#policy);
      return this.#optional({ schema, declaration: schema, nullMeans }, value, site, report);
    }
    const borrowed = union.borrow(shape, key, this.#policy);
    if (!borrowed) return this.#member(schema, value, site, report);
    return this.#optional(borrowed, value, { ...site, peers: [borrowed.declaration, ...site.peers] }, report);
  }

  /** An element or a map's entry. On a write tool, `filters: [{ age: "" }]` must not become `filters: [{}]`. */
  #member(schema: Schema, value: unknown, site: Site, report: Report): unknown {
    const earlier = report.changes.length;
    const settled = this.#value(schema, value, site, report);
    if (this.#policy.kind !== "write" || report.changes.length === earlier) return settled;
    // Nulls alone pass, since they are what GPT is asked to write for properties that it does not set.
    const lostBlank = report.changes.slice(earlier).some(({ code }) => code === "blank-dropped");
    if (lostBlank && this.#heldOnlyPlaceholders(schema, value, settled)) {
      report.problems.push({ path: site.path, describe: () => ONLY_PLACEHOLDERS });
    }
    return settled;
  }

  #required(schema: Schema, value: unknown, site: Site, report: Report): unknown {
    const { path } = site;
    const { override, kind } = this.#policy;
    const settled = this.#value(schema, value, site, report);
    if (override.rejectBlankRequired && isBlank(settled) && ruleOn(schema, "blank") !== "value") {
      report.problems.push({ path, describe: () => "is required, and must not be blank" });
    } else if (settled === null && excusesNull(schema, this.#policy)) {
      // The validator excuses it where `required` stands in another member of an `allOf`.
      report.problems.push({ path, describe: (locate) => `expected ${expectation(schema, path, locate)}, got null` });
    } else if (kind === "write" && this.#heldOnlyPlaceholders(schema, value, settled)) {
      report.problems.push({ path, describe: () => ONLY_PLACEHOLDERS });
    }
    return settled;
  }

  #optional(property: Optional, written: unknown, site: Site, report: Report): unknown {
    const { path } = site;
    const { schema } = property;
    const settle = (value: unknown): unknown =>
      settlePlaceholder({ property, path, value, written }, this.#context, report);
    if (isPlaceholder(written)) return settle(written);
    if (isQuotedMarker(written, path, this.#context)) {
      report.problems.push({ path, describe: () => `to clear it, write the object ${written}, not in quotes` });
    }
    if ((written === "null" || isNone(written, this.#policy)) && !this.#accepts(schema, written)) {
      report.changes.push({ path, code: written === "null" ? "json-parsed" : "python-literal", from: written });
      return settle(null);
    }
    const [earlierChanges, earlierProblems] = [report.changes.length, report.problems.length];
    const settled = this.#value(schema, written, site, report);
    if (this.#policy.isAnswer || !this.#heldOnlyPlaceholders(schema, written, settled)) {
      return isPlaceholder(settled) || isEmptyValue(settled) ? settle(settled) : settled;
    }
    if (this.#policy.kind === "write") {
      const describe = (locate: Locate): string =>
        `${ONLY_PLACEHOLDERS}. Only if you mean to give none at all, ${howToOmit(path, locate)}`;
      report.problems.push({ path, describe });
      return settled;
    }
    // The object goes as a whole, so what was found inside it no longer matters.
    report.changes.splice(earlierChanges);
    report.problems.splice(earlierProblems);
    report.changes.push({ path, code: "placeholders-dropped", from: written });
    return undefined;
  }

  #heldOnlyPlaceholders(schema: Schema, written: unknown, settled: unknown): boolean {
    const before = typeof written === "string" && isObject(settled) ? this.#parsed.get(written) : written;
    return heldOnlyPlaceholders(schema, before, settled, this.#context.validator);
  }
}

/** A text for each repair, which is the same in every reading that makes it. */
function repairsIn({ changes, mends }: Report): Set<string> {
  const values = new Map(mends.map(({ change, of, value }) => [change, of === "key" ? null : value]));
  const repairs = changes.filter((change) => !isDrop(change));
  return new Set(repairs.map((change) => JSON.stringify([change.code, change.path, values.get(change)])));
}
