// Unions: each branch is lowered, and `oneOf` gives way once a value could match two of them.
//   { oneOf: [{ a?: string }, { b?: string }] }  →  { anyOf: [{ a?: string | null }, { b?: string | null }] }

import { addNull } from "../schema/null.js";
import { allowsType, findWithin, namesType, type Schema } from "../schema/schema.js";
import { type Branch, pickingBranch } from "./branch.js";
import type { Lowered } from "./codec.js";
import { addSentence } from "./describe.js";
import { areDistinct, everyPair } from "./distinct.js";
import { carry } from "./json-text.js";
import { mergeUnion, withStrayValues } from "./merge-union.js";
import { lowerShape } from "./shape.js";
import { takesKeyword } from "./violations.js";
import { note, type Place, type Walk } from "./walk.js";

const INNER_ONE_OF = "A oneOf inside a union is offered as anyOf. The original still decides what is valid.";
/** Stands for a rule that the wire lacks, and whose description quotes no schema. */
const UNNAMED_RULE: Schema = {};

/** Lowers a `schema` whose values take one of several `shapes`. `lowerBranch` lowers one of them. */
export function lowerUnion(
  schema: Schema,
  shapes: readonly Schema[],
  place: Place,
  walk: Walk,
  lowerBranch: (shape: Schema, place: Place) => Lowered,
): Lowered {
  const { dialect, rewrites } = walk;
  const [earlierNotes, earlierRules] = [walk.notes.length, walk.described.length];
  const inside = dialect.unionsAddDepth ? { ...place, depth: place.depth + 1 } : place;
  const branches = shapes.map((shape): Branch => {
    const { schema: wire, codec, isText } = lowerBranch(shape, inside);
    return { shape, schema: wire, codec, isText };
  });
  if (isMistakable(branches, walk)) {
    // These branches are not sent, and so neither is what was noted about them.
    walk.notes.length = earlierNotes;
    walk.described.length = earlierRules;
    return lowerAsOne(schema, shapes, place, walk);
  }

  const codec = branches.some((branch) => branch.codec) ? pickingBranch(branches, walk) : undefined;
  const wires = branches.map((branch) => branch.schema);
  const values = dialect.nullInType ? wires.filter((wire) => wire.type !== "null" || wire.description) : wires;
  if (values.length === 1) return { schema: addNull(values[0] as Schema), codec };
  const { oneOf } = schema;
  const areApart = (): boolean => everyPair(shapes, (first, second) => areDistinct(first, second, walk));
  if (!oneOf) {
    if (findWithin(schema, (part) => part.oneOf) && !areApart()) note(walk, "union-merged", place, INNER_ONE_OF);
    return { schema: { anyOf: wires }, codec };
  }

  // Once a branch admits more, or is spread further, a value could match two where it matched one.
  const isAsWritten = shapes.length === oneOf.length && shapes.every((shape, at) => shape === oneOf[at]);
  const takesOneOf = !dialect.needsTypes && takesKeyword(dialect, "oneOf");
  const isExact = walk.described.length === earlierRules && walk.rewrites === rewrites;
  if (isAsWritten && isExact && takesOneOf) return { schema: { oneOf: wires }, codec };
  if (areApart()) return { schema: { anyOf: wires }, codec };
  note(walk, "constraint-described", place, "Moved into the description: oneOf.");
  walk.described.push(UNNAMED_RULE);
  return { schema: addSentence({ anyOf: wires }, "(oneOf: it must match exactly one alternative)"), codec };
}

/** For branches that could be mistaken for each other: one merged object where they are all objects, or else a carrier. */
function lowerAsOne(schema: Schema, shapes: readonly Schema[], place: Place, walk: Walk): Lowered {
  if (walk.dialect.closesObjects || !shapes.every((shape) => shape.type === "object")) {
    return carry(schema, "a union whose branches could be mistaken for each other", place, walk);
  }
  const merged = mergeUnion(shapes, place, walk);
  walk.described.push(UNNAMED_RULE);
  const { schema: wire, codec } = lowerShape(merged, [merged], place, walk, shapes);
  return { schema: wire, codec: withStrayValues(merged, shapes, codec, walk) };
}

/** Whether one value on the wire could be read in two ways. */
function isMistakable(branches: Branch[], walk: Walk): boolean {
  if (!branches.some((branch) => branch.codec)) return false;
  const plain = branches.filter((branch) => !branch.isText);
  if (plain.length < branches.length && plain.some((branch) => namesType(branch.schema, "string"))) return true;
  const containers = plain.filter(({ shape }) => allowsType(shape, "object") || allowsType(shape, "array"));
  if (!containers.some((branch) => branch.codec)) return false;
  return !everyPair(
    containers,
    (first, second) => (!first.codec && !second.codec) || areDistinct(first.shape, second.shape, walk),
  );
}
