import type { ChangeCode, Locate, Problem } from "../base/diagnostics.js";
import { childPointer, isContainer, isEmpty, type JsonObject } from "../base/json.js";
import type { Policy } from "../policy/policy.js";
import { conditionalProperties, declares, isRequired, knownKeys, propertySchema } from "../schema/children.js";
import type { Schema } from "../schema/schema.js";
import { type CallContext, mendsSlips, type Report, recordMend } from "./context.js";
import { wireKey } from "./expectation.js";
import { unknownKey } from "./explain.js";
import { fitsDepth } from "./parse.js";
import { isPlaceholder } from "./placeholders.js";
import { bareKey, invitesKey, synonymsOf } from "./repairs/keys.js";
import { withoutTags } from "./repairs/markup.js";
import { joinPieces, leadsToMissing, type Piece, splitPath } from "./repairs/paths.js";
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

/** Normalizes one value under a key, and gives what stayed of it. */
type Put = (key: string, value: unknown) => unknown;

/** The declared key that an undeclared one may stand for, and the path below it, which is empty for a respelling. */
interface Target {
  real: string;
  rest: string;
}

/** Decides, for one call, what becomes of the keys that nothing declares: renamed, joined, refused or passed on. */
export class UndeclaredKeys {
  readonly #policy: Policy;
  readonly #locate: Locate;
  readonly #spellings = new Map<Schema, Map<string, string[]>>();

  constructor({ policy, locate }: CallContext) {
    this.#policy = policy;
    this.#locate = locate;
  }

  /** Puts every entry. Those that may be renamed go last, so that a real key which held a placeholder counts as missing. */
  putAll(reading: ObjectReading, put: Put, report: Report): void {
    const { object, shape, union, path, room } = reading;
    const settled = new Map<string, unknown>();
    const move = (keys: string[], real: string, value: unknown, code: ChangeCode): void => {
      const change = { path: childPointer(path, real), code, from: code === "path-joined" ? keys : keys[0] };
      const replaced = keys.map((key): [string, unknown] => [childPointer(path, key), object[key]]);
      recordMend(report, { change, replaced, value, of: "key" });
      settled.set(real, put(real, value));
    };
    // A refused key stays too, or its object could seem to hold only placeholders, and be dropped with the refusal.
    const keep = (key: string, problem = this.#problemWith(key, reading)): void => {
      if (problem) report.problems.push(problem);
      put(key, object[key]);
    };

    const synonyms = this.#policy.document.hasSynonyms ? synonymsOf(shape) : undefined;
    const waiting = new Map<string, Target[]>();
    for (const key of Object.keys(object)) {
      const isDeclared = declares(shape, key) || isRequired(shape, key) || union.declares(key);
      if (isDeclared || (conditionalProperties(shape).has(key) && !synonyms?.has(key))) {
        settled.set(key, put(key, object[key]));
        continue;
      }
      const targets = this.#targetsOf(key, reading);
      if (targets.length > 0 || synonyms?.has(key)) waiting.set(key, targets);
      else keep(key);
    }
    for (const [key, targets] of waiting) {
      const real = synonyms?.get(key);
      if (real === undefined) continue;
      if (settled.get(real) === undefined) {
        move([key], real, object[key], "synonym-renamed");
        waiting.delete(key);
      } else if (mendsSlips(this.#policy)) targets.push({ real, rest: "" });
    }

    const piecesOf = new Map<string, Map<string, Piece>>();
    for (const [key, targets] of waiting) {
      const missing = targets.find(({ real }) => settled.get(real) === undefined);
      const problem = ambiguityOf(key, targets, settled, reading);
      if (problem || !missing) keep(key, problem);
      else piecesOf.set(missing.real, (piecesOf.get(missing.real) ?? new Map()).set(key, [missing.rest, object[key]]));
    }
    for (const [real, pieces] of piecesOf) {
      const keys = [...pieces.keys()];
      const owners = [shape, ...union.rivals].filter((owner) => declares(owner, real));
      const anyOf = [...new Set(owners)].map((owner) => propertySchema(owner, real));
      const value = joinPieces([...pieces.values()], { anyOf }, room);
      if (value === object[keys[0] as string]) move(keys, real, value, "key-respelled");
      else if (value !== undefined && fitsDepth(value, room, this.#policy.limits))
        move(keys, real, value, "path-joined");
      else for (const key of keys) keep(key, misplaced(key, real, path));
    }
  }

  /** The declared keys that `key` is a respelling of, or else those that it is a path into, as `bins[0]` is. */
  #targetsOf(key: string, { shape, union, path }: ObjectReading): Target[] {
    if (!mendsSlips(this.#policy) || invitesKey(shape, key)) return [];
    const spelledAs = (name: string, rest: string): Target[] => {
      const bare = bareKey(name);
      const found = [shape, ...union.rivals].flatMap((owner) => this.#spellingsIn(owner, path).get(bare) ?? []);
      return bare ? [...new Set(found)].map((real) => ({ real, rest })) : [];
    };
    const respelled = isMap(shape, path) ? [] : spelledAs(key, "");
    // A key that another branch requires, though none declares it, is spelled as it should be.
    if (respelled.some(({ real }) => real === key)) return [];
    return respelled.length > 0 ? respelled : splitPath(key).flatMap(({ head, rest }) => spelledAs(head, rest));
  }

  /** A shape's keys by their bare spellings. The model knows a renamed key by its name on the wire. */
  #spellingsIn(shape: Schema, path: string): Map<string, string[]> {
    let spellings = this.#spellings.get(shape);
    if (spellings) return spellings;
    spellings = new Map();
    for (const key of knownKeys(shape)) {
      for (const bare of [key, wireKey(path, key, this.#locate)].map(bareKey)) {
        spellings.set(bare, [...(spellings.get(bare) ?? []), key]);
      }
    }
    this.#spellings.set(shape, spellings);
    return spellings;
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

/** A key with no one reading is refused. Passed on, it would be ignored: a dry run would run for real. */
function ambiguityOf(
  key: string,
  targets: Target[],
  settled: ReadonlyMap<string, unknown>,
  { object, shape, union, path }: ObjectReading,
): Problem | undefined {
  const [missing, another] = targets.filter(({ real }) => settled.get(real) === undefined);
  const asData = [key, withoutTags(key), key.toLowerCase()].filter((name) => name !== missing?.real);
  const mayBeData = missing && [shape, ...union.rivals].some((owner) => asData.some((name) => invitesKey(owner, name)));
  if (another || mayBeData) return unknownKey(shape, key, path, true);
  const incomplete = targets.find(
    ({ real, rest }) =>
      holdsNothing(settled.get(real)) || leadsToMissing(rest, settled.get(real), propertySchema(shape, real)),
  );
  return incomplete && !holdsNothing(object[key]) ? misplaced(key, incomplete.real, path) : undefined;
}

/** In `{ body: "", Body: "New" }`, the real key was padded, and would erase what the other was to set. */
function holdsNothing(value: unknown): boolean {
  return isContainer(value) ? isEmpty(value) : isPlaceholder(value);
}

function misplaced(key: string, real: string, path: string): Problem {
  const describe = (locate: Locate): string =>
    `is not a property here. Send the whole value under ${JSON.stringify(wireKey(path, real, locate))}`;
  return { path: childPointer(path, key), describe };
}

/** An object below the root that names no key is a map, whose keys are data. */
function isMap({ properties = {}, required = [] }: Schema, path: string): boolean {
  return path !== "" && isEmpty(properties) && required.length === 0;
}
