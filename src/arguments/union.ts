import { getOwn, isObject, type JsonObject } from "../base/json.js";
import { type NullMeaning, nullMeaning, nullMeaningAcross } from "../policy/null.js";
import type { ToolRules } from "../policy/rules.js";
import { conditionalProperties, declares, elementSchema, propertySchema } from "../schema/children.js";
import { closest } from "../schema/closest.js";
import { allowsType, membersOf, type Schema, typeOf } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import type { Optional } from "./placeholders.js";

type Container = JsonObject | unknown[];

/** Each child is compared with every rival, once for each branch, so this bounds the work. No real union has more. */
const MAX_RIVALS = 16;

/** What the branches together say about one key. `nullMeans` is worked out when a null first asks for it. */
interface Claim {
  owner: Schema | undefined;
  nullMeans?: NullMeaning | undefined;
}

/**
 * All the shapes that one object or array may have been written for. A key that any of them declares counts as
 * declared, or a branch that says less would let another's padding through.
 */
export class Union {
  readonly #branches: readonly Schema[];
  /** The branches that no tag rules out. Only their schemas count for the values inside. */
  readonly rivals: readonly Schema[];
  /** Every branch is read in turn and asks about the same keys, so the branches are searched once for each. */
  readonly #claims?: Map<string, Claim>;

  /** `peers` are the schemas that the branches of the unions above give this value. */
  constructor(own: readonly Schema[], peers: readonly Schema[], value: Container) {
    this.#branches =
      peers.length === 0 ? own : [...new Set([...own, ...peers.flatMap((peer) => shapesFor(peer, value))])];
    if (this.#branches.length === 1) {
      this.rivals = [];
    } else {
      this.#claims = new Map();
      const hasUnknownKey = isObject(value) && Object.keys(value).some((key) => !this.declares(key));
      const tagged = isObject(value) ? fittingTags(this.#branches, value, hasUnknownKey) : [];
      this.rivals = (tagged.length > 0 ? tagged : this.#branches).slice(0, MAX_RIVALS);
    }
  }

  declares(key: string): boolean {
    return this.#claimOn(key).owner !== undefined;
  }

  peersAt(key: string | number): Schema[] {
    return this.rivals.map((rival) =>
      typeof key === "number" ? elementSchema(rival, key) : propertySchema(rival, key),
    );
  }

  /** A key that `shape` lacks, and another branch or a condition declares. Only a null that would clear is kept. */
  borrow(shape: Schema, key: string, tool: ToolRules): Optional | undefined {
    const claim = this.#claimOn(key);
    const { owner } = claim;
    const declaration = owner ? propertySchema(owner, key) : conditionalProperties(shape).get(key);
    if (!declaration) return undefined;
    const nullMeans = (): NullMeaning => {
      claim.nullMeans ??= owner && nullMeaningAcross(this.#branches, key, tool);
      return (claim.nullMeans ?? nullMeaning(declaration, tool)) === "clear" ? "clear" : "absent";
    };
    return { schema: propertySchema(shape, key), declaration, nullMeans };
  }

  #claimOn(key: string): Claim {
    const known = this.#claims?.get(key);
    if (known) return known;
    const claim = { owner: this.#branches.find((branch) => declares(branch, key)) };
    this.#claims?.set(key, claim);
    return claim;
  }
}

/** The shapes of `schema` that take an object, or an array, whichever `value` is. */
export function shapesFor(schema: Schema, value: Container): Schema[] {
  return shapesOf(schema).filter((shape) => allowsType(shape, typeOf(value)));
}

/**
 * The branches that no tag rules out. A tag is a required property with listed values, such as `op: "trim"`. In an
 * object that `hasSlips`, one that is missing or that no branch lists may be a slip too, and rules out nothing.
 */
function fittingTags(branches: readonly Schema[], object: JsonObject, hasSlips: boolean): Schema[] {
  const tags = branches.map((branch) =>
    (branch.required ?? []).flatMap((key) => {
      const members = membersOf(propertySchema(branch, key));
      return members ? [{ key, fits: members.includes(getOwn(object, key)) }] : [];
    }),
  );
  const listed = new Set(tags.flat().flatMap(({ key, fits }) => (fits ? [key] : [])));
  return branches.filter((_, at) => tags[at]?.every(({ key, fits }) => fits || (hasSlips && !listed.has(key))));
}

/**
 * The branches that an object's tags choose, or all of them if it has none. A tag is a key such as `action`, which
 * several branches declare and all of those list values for. A refusal must speak of the branch that the model chose:
 * told to write another tag, it would do another thing.
 */
function chosenByTags(branches: readonly Schema[], value: unknown): readonly Schema[] {
  if (branches.length < 2 || !isObject(value)) return branches;
  const tags = Object.keys(value).flatMap((key) => {
    const owners = branches.filter((branch) => declares(branch, key));
    const lists = owners.map((owner) => listedValues(propertySchema(owner, key)));
    if (owners.length < 2 || lists.includes(undefined)) return [];
    const chosen = new Set(owners.filter((_, at) => lists[at]?.some((member) => isLike(member, value[key]))));
    const position = Object.keys(owners[0]?.properties ?? {}).indexOf(key);
    return [{ chosen, members: lists.flat().length / owners.length, position }];
  });
  // Where two disagree, the one with a single value for each branch is the likelier tag, and then the first.
  tags.sort((first, second) => first.members - second.members || first.position - second.position);
  return tags.reduce((left, { chosen }) => {
    const narrowed = left.filter((branch) => chosen.has(branch));
    return narrowed.length > 0 ? narrowed : left;
  }, branches);
}

function listedValues(property: Schema): unknown[] | undefined {
  const lists = shapesOf(property).map((shape) => (shape.type === "null" ? [null] : membersOf(shape)));
  return lists.includes(undefined) ? undefined : lists.flat();
}

function isLike(member: unknown, value: unknown): boolean {
  return typeof member === "string" && typeof value === "string"
    ? member.toLowerCase() === value.toLowerCase()
    : member === value;
}

/** The branch that a value was most likely meant for, valid or not. */
export function likeliestShape(branches: readonly Schema[], value: unknown): Schema | undefined {
  return closest(chosenByTags(branches, value), value, (branch) => branch);
}
