// The one walk. It finds the shapes that a value may take, and hands each to the rewrites.
//   { allOf: [{ type: "string" }, { maxLength: 9 }] }  →  { type: "string", maxLength: 9 }

import { copyJson, isEmpty } from "../base/json.js";
import { joinText } from "../base/text.js";
import { hasReference, isAnnotation, pickKeywords } from "../schema/keywords.js";
import { copyPlainScalar } from "../schema/plain.js";
import { isNothing, membersOf, type Schema } from "../schema/schema.js";
import { isComposed, shapesOf } from "../schema/shapes.js";
import type { Lowered } from "./codec.js";
import { type Draft, finish } from "./describe.js";
import { carry } from "./json-text.js";
import { copyKeywords } from "./keywords.js";
import { countNode, hasOneType, lowerShape, moveDefault, splitByType } from "./shape.js";
import { lowerUnion } from "./union.js";
import { fitsAsWritten, refusesNull, takesKeyword } from "./violations.js";
import type { Place, Walk } from "./walk.js";

/** Spreading unions and unrolling references can multiply a schema. Past this many nodes, such parts are carried. */
const SPREADING_BUDGET = 4_000;

/** The one walk: a schema as the dialect can say it, with the codec that undoes what that took. */
export function lower(schema: Schema, place: Place, walk: Walk): Lowered {
  const plain = lowerPlainScalar(schema, walk);
  if (plain) return plain;
  if (isComposed(schema)) return lowerComposed(schema, place, walk);
  const isOneShape =
    !walk.dialect.needsTypes || (hasOneType(schema) && schema.type !== "null") || isOneTypeOrNull(schema, walk);
  if (isOneShape && !isNothing(schema)) return lowerUnlessLooping(schema, [schema], place, walk);
  const rules = pickKeywords(schema, (keyword) => !isAnnotation(keyword));
  return annotate(lowerShapes(rules, place, walk), schema, place, walk);
}

function lowerComposed(schema: Schema, place: Place, walk: Walk): Lowered {
  const { loops } = walk;
  const refers = loops !== undefined && hasReference(schema);
  if (refers || needsMerging(schema)) {
    if (!walk.optional && fitsAsWritten(schema, place.depth, walk.dialect)) return { schema: copyJson(schema) };
    const hasGrown = walk.nodes > SPREADING_BUDGET || walk.characters > walk.policy.limits.schemaBytes;
    if (hasGrown) return carry(schema, "a part that would grow too large", place, walk);
  }
  const lowered = refers
    ? loops.enter(schema, place, walk, (inside) => lowerShapes(schema, inside, walk))
    : lowerShapes(schema, place, walk);
  return annotate(lowered, schema, place, walk);
}

/** Most of every real schema. No dialect has anything to rewrite in it, except that some lack `default`, `title` or a type for null. */
function lowerPlainScalar(schema: Schema, walk: Walk): Lowered | undefined {
  const { keywords, refusedKeywords, needsTypes } = walk.dialect;
  const mayLackKeyword =
    keywords || refusedKeywords
      ? schema.default !== undefined || !takesKeyword(walk.dialect, "title")
      : typeof schema.default === "number";
  if (mayLackKeyword || (needsTypes && schema.type === "null")) return undefined;
  const copy = copyPlainScalar(schema);
  if (copy) countNode(copy, walk);
  return copy && { schema: copy };
}

/** It is typed enough as it stands, except in the strict dialects, which check keywords against one type. */
function isOneTypeOrNull(schema: Schema, { dialect }: Walk): boolean {
  const { type } = schema;
  if (dialect.closesObjects || !Array.isArray(type) || type.length > 2 || membersOf(schema)) return false;
  return type.includes("null") && !schema.prefixItems;
}

/** Whether a composed schema is anything more than one union. */
function needsMerging(schema: Schema): boolean {
  const union = schema.anyOf ? "anyOf" : "oneOf";
  for (const keyword in schema) if (keyword !== union && !isAnnotation(keyword)) return true;
  return false;
}

function lowerShapes(schema: Schema, place: Place, walk: Walk): Lowered {
  const { needsTypes } = walk.dialect;
  const whole = shapesOf(schema);
  const isSplit = !needsTypes || whole.every(hasOneType);
  const shapes = isSplit ? whole : whole.flatMap(splitByType);
  if (shapes.length === 0 && !needsTypes && takesKeyword(walk.dialect, "not")) return { schema: { not: {} } };
  if (shapes.every((shape) => refusesNull(walk.dialect, shape))) {
    return carry(schema, "a value that can only be null, or nothing", place, walk);
  }
  if (shapes.length === 1) return lowerBranch(shapes[0] as Schema, shapes, place, walk);
  return lowerUnion(schema, shapes, place, walk, (shape, inside) => lowerBranch(shape, shapes, inside, walk));
}

function lowerBranch(shape: Schema, union: readonly Schema[], place: Place, walk: Walk): Lowered {
  return lowerPlainScalar(shape, walk) ?? lowerUnlessLooping(shape, union, place, walk);
}

function lowerUnlessLooping(shape: Schema, union: readonly Schema[], place: Place, walk: Walk): Lowered {
  if (!walk.loops) return lowerShape(shape, union, place, walk);
  return walk.loops.visit(shape, shape, place, walk, () => lowerShape(shape, union, place, walk));
}

/** Puts a composed schema's own annotations around what its shapes became. */
function annotate(lowered: Lowered, schema: Schema, place: Place, walk: Walk): Lowered {
  const draft: Draft = { wire: {} };
  copyKeywords(pickKeywords(schema, isAnnotation), draft, walk.dialect);
  if (lowered.codec) moveDefault(draft);
  const outer = finish(draft, place, walk);
  if (isEmpty(outer)) return lowered;
  // Several providers refuse any keyword beside `$ref`.
  const inner = lowered.schema.$ref ? { anyOf: [lowered.schema] } : lowered.schema;
  // A carried schema has its own description already.
  const isRepeated = schema.description !== undefined && inner.description?.startsWith(`${schema.description}\n`);
  const own = isRepeated ? inner.description?.slice(schema.description?.length).trimStart() : inner.description;
  const description = joinText(outer.description, own);
  Object.assign(inner, outer);
  if (description !== undefined) inner.description = description;
  return { schema: inner, codec: lowered.codec };
}
