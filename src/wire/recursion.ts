// A schema that contains itself gets a definition, or is carried where the dialect has no such loop.
// A shared part gets a definition too, where the dialect has references.
//   { child: { $ref: "#" } }  →  { child: { $ref: "#/$defs/Root" } }

import { cached } from "../base/cache.js";
import { freeName } from "../base/text.js";
import { subschemasOf } from "../schema/keywords.js";
import { type Definition, findWithin, NOTHING, type Schema, TARGET } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { type Lowered, switching } from "./codec.js";
import { carry } from "./json-text.js";
import type { Loops, Place, Walk } from "./walk.js";

/** A part that is being lowered, or one that has a definition. */
interface Visit {
  place: Place;
  name: string;
  /** How many levels lie below it, as far as is known. */
  height: number;
  definition?: Definition;
  lowered?: Lowered;
  /** What only descriptions state in it, as one rule, so that many uses do not multiply it. */
  described?: Schema;
}

/** Definitions that use each other can be unrolled in very many orders. Inside one, growth past this much is carried. */
const MAX_GROWTH = 2;

/** Notices when the walk comes back to a part that it is still inside, and closes the loop with a `$ref`. */
export class LoopTracker implements Loops {
  readonly definitions = new Map<string, Definition>();
  readonly #visits = new Map<Schema | string, Visit>();
  readonly #numbers = new Map<Schema, number>();
  /** The names of the original's definitions that the walk is inside, which are the best names for its own. */
  readonly #entered: string[] = [];
  #deepest = 0;

  /** Unions of the same shapes are one part, wherever each is written. */
  enter(schema: Schema, place: Place, walk: Walk, produce: (inside: Place) => Lowered): Lowered {
    const { lacksReferences } = walk.dialect;
    if (lacksReferences && !holdsLoop(schema)) return produce(place);
    const isShared = !lacksReferences && findWithin(schema, (part) => part[TARGET]?.isShared) === true;
    const key = shapesOf(schema)
      .map((shape) => (isShared && isPlainNull(shape) ? "null" : this.#numberOf(shape)))
      .join();
    const hasGrown =
      this.#entered.length > 0 && walk.nodes > MAX_GROWTH * walk.policy.document.nodes && holdsLoop(schema);
    // A reference and the union that wraps it are levels too, where the provider counts every node.
    const inside = walk.dialect.unionsAddDepth ? { ...place, depth: place.depth + 2 } : place;
    this.#entered.push(findWithin(schema, (part) => part[TARGET]?.name) ?? "Part");
    const produceOrCarry = (): Lowered => (hasGrown ? carry(schema, "a recursion", inside, walk) : produce(inside));
    const lowered = this.visit(key, schema, inside, walk, produceOrCarry, isShared);
    this.#entered.pop();
    return lowered;
  }

  visit(
    key: Schema | string,
    schema: Schema,
    place: Place,
    walk: Walk,
    produce: () => Lowered,
    isShared = false,
  ): Lowered {
    const { lacksReferences, maxDepth = Infinity } = walk.dialect;
    const recursion = lacksReferences ? "none" : walk.dialect.recursion;
    const known = this.#visits.get(key);
    if (known && !known.lowered) {
      const isAllowed = recursion === undefined || (recursion === "escapable" && place.escapes > known.place.escapes);
      return isAllowed ? this.#link(known, walk) : carry(schema, "a recursion", place, walk);
    }
    // A finished definition may lead back to an open one, which closes a new loop through this very step.
    const isSafeStep = recursion !== "escapable" || place.escapes > (place.parent?.escapes ?? 0) || !holdsLoop(schema);
    const hasRoom = known && (place.depth <= known.place.depth || place.depth + known.height <= maxDepth);
    if (hasRoom && isSafeStep) {
      this.#deepest = Math.max(this.#deepest, place.depth + known.height);
      if (known.described) walk.described.push(known.described);
      return this.#link(known, walk);
    }

    const visit: Visit = { place, name: this.#entered.at(-1) ?? "Part", height: 0 };
    const [deepestBefore, earlierRules] = [this.#deepest, walk.described.length];
    this.#deepest = place.depth;
    this.#visits.set(key, visit);
    visit.lowered = produce();
    visit.height = this.#deepest - place.depth;
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    if (isShared) visit.definition ??= this.#define(visit);
    if (visit.definition && walk.described.length > earlierRules)
      visit.described = { allOf: walk.described.slice(earlierRules) };
    if (visit.definition) visit.definition.schema = visit.lowered.schema;
    if (visit.definition && !visit.lowered.isText) return this.#link(visit, walk);
    this.#visits.delete(key);
    return visit.lowered;
  }

  #numberOf(shape: Schema): number {
    if (!this.#numbers.has(shape)) this.#numbers.set(shape, this.#numbers.size);
    return this.#numbers.get(shape) as number;
  }

  #define(visit: Visit): Definition {
    return { name: freeName(visit.name, (name) => this.definitions.has(name)), schema: NOTHING };
  }

  #link(visit: Visit, walk: Walk): Lowered {
    visit.definition ??= this.#define(visit);
    const { name } = visit.definition;
    this.definitions.set(name, visit.definition);
    if (walk.optional || walk.loopsNeedCodecs) walk.rewrites++;
    // Not enumerable: this object goes to the caller.
    const schema = Object.defineProperty({ $ref: `#/$defs/${name}` }, TARGET, { value: visit.definition });
    if (visit.lowered) return { schema, codec: visit.lowered.codec };
    return { schema, codec: walk.loopsNeedCodecs ? switching(() => visit.lowered?.codec) : undefined };
  }
}

/** Every loop passes a recursive definition, so the search ends. */
const holdsLoop: (schema: Schema) => boolean = cached((schema) => {
  const target = schema[TARGET];
  return target?.isRecursive === true || (!!target && holdsLoop(target.schema)) || subschemasOf(schema).some(holdsLoop);
});

function isPlainNull(shape: Schema): boolean {
  return shape.type === "null" && Object.keys(shape).length === 1;
}

/** Those of `definitions` that `schemas` refer to, directly or through others, by name. */
export function definitionsUsedBy(
  schemas: readonly Schema[],
  definitions: Iterable<Definition>,
): Record<string, Schema> {
  const unused = new Map([...definitions].map((definition) => [`#/$defs/${definition.name}`, definition]));
  const used: Record<string, Schema> = {};
  const pending = [...schemas];
  const seen = new Set<Schema>();
  const collect = (schema: Schema): void => {
    if (seen.has(schema)) return;
    seen.add(schema);
    const definition = unused.get(schema.$ref ?? "");
    if (definition) {
      unused.delete(schema.$ref as string);
      used[definition.name] = definition.schema;
      pending.push(definition.schema);
    }
    subschemasOf(schema).forEach(collect);
  };
  for (const schema of pending) collect(schema);
  return used;
}
