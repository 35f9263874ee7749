import type { ChangeCode, Locate, Problem } from "../base/diagnostics.js";
import { childPointer, isEmpty, type JsonObject } from "../base/json.js";
import type { Policy } from "../policy/policy.js";
import { conditionalProperties, declares, isRequired, propertySchema } from "../schema/children.js";
import type { Schema } from "../schema/schema.js";
import { type CallContext, mendsSlips, type Report, recordMend } from "./context.js";
import { wireKey } from "./expectation.js";
import { unknownKey } from "./explain.js";
import { fitsDepth } from "./parse.js";
import { invitesKey, Respellings, synonymsOf } from "./repairs/keys.js";
import { withoutTags } from "./repairs/markup.js";
import { joinPieces, type Piece, splitPath } from "./repairs/paths.js";
import type { Union } from "./union.js";

/** An object, and the shape that it is being read as. */
interface ObjectReading {
  object: JsonObject;
  shape: Schema;
  union: Union;
  path: string;
  /** How many levels of nesting its values may have. */
  room: number;
}

/** Normalizes one value under a key, and tells whether it stayed. */
type Put = (key: string, value: unknown) => boolean;

/** Decides, for one call, what becomes of the keys that nothing declares: renamed, joined, refused or passed on. */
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
    const move = (keys: string[], real: string, value: unknown, code: ChangeCode): void => {
      const change = { path: childPointer(path, real), code, from: code === "path-joined" ? keys : keys[0] };
      const replaced = keys.map((key): [string, unknown] => [childPointer(path, key), object[key]]);
      recordMend(report, { change, replaced, value, of: "key" });
      if (put(real, value)) present.add(real);
    };
    const rename = (key: string, real: string, code: ChangeCode): void => move([key], real, object[key], code);
    // A refused key stays too, or its object could seem to hold only placeholders, and be dropped with the refusal.
    const keep = (key: string, problem = this.#problemWith(key, reading)): void => {
      if (problem) report.problems.push(problem);
      put(key, object[key]);
    };

    const synonyms = this.#policy.document.hasSynonyms ? synonymsOf(shape) : undefined;
    const waiting: string[] = [];
    const paths: string[] = [];
    for (const key of Object.keys(object)) {
      const isKnown = declares(shape, key) || isRequired(shape, key) || union.declares(key);
      if (!isKnown && synonyms?.has(key)) waiting.push(key);
      else if (isKnown || conditionalProperties(shape).has(key)) {
        if (put(key, object[key])) present.add(key);
      } else if (this.#realKeys(key, reading).length > 0) waiting.push(key);
      else if (this.#pathsInto(key, reading).length > 0) paths.push(key);
      else keep(key);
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
      if (real === undefined) keep(key);
      else if (another === undefined && claims.get(real) === 1) rename(key, real, "key-respelled");
      // It has no one reading, and passed on, it would be ignored: a dry run would run for real.
      else keep(key, unknownKey(shape, key, path, true));
    }

    const piecesOf = new Map<string, Map<string, Piece>>();
    for (const key of paths) {
      const [into, another] = this.#pathsInto(key, reading).filter(({ real }) => !present.has(real));
      if (!into) keep(key);
      else if (another) keep(key, unknownKey(shape, key, path, true));
      else piecesOf.set(into.real, (piecesOf.get(into.real) ?? new Map()).set(key, [into.rest, object[key]]));
    }
    for (const [real, pieces] of piecesOf) {
      const keys = [...pieces.keys()];
      const schema = declares(shape, real) ? propertySchema(shape, real) : { anyOf: union.peersAt(real) };
      const value = joinPieces([...pieces.values()], schema, reading.room);
      if (value !== undefined && fitsDepth(value, reading.room, this.#policy.limits))
        move(keys, real, value, "path-joined");
      else keep(keys[0] as string, inPieces(keys[0] as string, real, path));
    }
  }

  /** The declared properties that a key such as `bins[0]` leads into. */
  #pathsInto(key: string, reading: ObjectReading): { real: string; rest: string }[] {
    const cuts = invitesKey(reading.shape, key) || !mendsSlips(this.#policy) ? [] : splitPath(key);
    const shapes = [reading.shape, ...reading.union.rivals];
    return cuts.flatMap(({ head, rest }) =>
      this.#respellings.of(head, shapes, reading.path).map((real) => ({ real, rest })),
    );
  }

  #realKeys(key: string, { shape, union, path }: ObjectReading): string[] {
    if (!mendsSlips(this.#policy) || invitesKey(shape, key) || isMap(shape, path)) return [];
    const realKeys = this.#respellings.of(key, [shape, ...union.rivals], path);
    // A key that another branch requires, though none declares it, is spelled as it should be.
    return realKeys.includes(key) ? [] : realKeys;
  }

  #problemWith(key: string, { object, shape, path }: ObjectReading): Problem | undefined {
    if (isMap(shape, path)) return undefined;
    const bare = withoutTags(key);
    // Where any key is welcome, a tag is data, unless it has swallowed a property.
    const isData = invitesKey(shape, key) && (!declares(shape, bare) || Object.hasOwn(object, bare));
    if (mendsSlips(this.#policy) && bare !== key && !isData) {
      const describe = (): string => "this key holds a tag of the call's markup. Send the property's name alone";
      return { path: childPointer(path, key), describe };
    }
    return this.#policy.override.rejectUnknownKeys && !invitesKey(shape, key)
      ? unknownKey(shape, key, path, true)
      : undefined;
  }
}

function inPieces(key: string, real: string, path: string): Problem {
  const describe = (locate: Locate): string =>
    `is not a property here. Send the whole value under ${JSON.stringify(wireKey(path, real, locate))}`;
  return { path: childPointer(path, key), describe };
}

/** An object below the root that names no key is a map, whose keys are data. */
function isMap({ properties = {}, required = [] }: Schema, path: string): boolean {
  return path !== "" && isEmpty(properties) && required.length === 0;
}
