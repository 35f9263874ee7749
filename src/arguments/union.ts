import { getOwn, isObject, type JsonObject } from "../base/json.js";
import { type NullMeaning, nullMeaning, nullMeaningAcross } from "../policy/null.js";
import type { ToolRules } from "../policy/rules.js";
import { conditionalProperties, declares, elementSchema, propertySchema } from "../schema/children.js";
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
      const tagged = this.#branches.filter((branch) => fitsTags(branch, value));
      this.rivals = (tagged.length > 0 ? tagged : this.#branches).slice(0, MAX_RIVALS);
      this.#claims = new Map();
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

/** A tag is a required property with listed values, such as `op: "trim"`. */
function fitsTags(shape: Schema, value: Container): boolean {
  if (!isObject(value) || !shape.required) return true;
  return shape.required.every((key) => membersOf(propertySchema(shape, key))?.includes(getOwn(value, key)) ?? true);
}
