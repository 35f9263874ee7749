// One shape: its keywords, properties, elements and members. Where values need one type, it is split first.
//   { type: ["string", "number"] }  →  { anyOf: [{ type: "string" }, { type: "number" }] }

import { isContainer, isEmpty, isObject } from "../base/json.js";
import { isAnnotation, pickKeywords } from "../schema/keywords.js";
import {
  allowsType,
  COMPOSITION,
  type JsonType,
  membersOf,
  namesType,
  type Schema,
  typeOf,
  valueTypes,
} from "../schema/schema.js";
import { tooLarge } from "../schema/size.js";
import { lowerArray } from "./array.js";
import { type Codec, type Lowered, switching } from "./codec.js";
import { type Draft, finish, move } from "./describe.js";
import { lowerEnum, withMemberTypes } from "./enum.js";
import { carry } from "./json-text.js";
import { copyKeywords, placeRules } from "./keywords.js";
import { isOffered, lowerObject } from "./object.js";
import { allowsOthers } from "./rest.js";
import { lacksEnumType, lacksType, takesKeyword } from "./violations.js";
import type { Place, Walk } from "./walk.js";

/** How much a schema may grow past its limits, as unions are spread and parts are described. */
const GROWTH = 4;

/** Lowers one of the shapes in `union`. `owners` are the branches that it was merged from, if it was. */
export function lowerShape(
  shape: Schema,
  union: readonly Schema[],
  place: Place,
  walk: Walk,
  owners?: readonly Schema[],
): Lowered {
  if (lacksEnumType(walk.dialect, shape)) return lowerShape(withMemberTypes(shape), union, place, walk, owners);
  const reason = whyInexpressible(shape, place, walk);
  if (reason) return carry(shape, reason, place, walk);
  const draft: Draft = { wire: {} };
  const codec = draftShape(shape, union, draft, place, walk, owners);
  return { schema: finish(draft, place, walk), codec };
}

/** Fills the draft from a shape that the dialect can express, and gives the codec for its values. */
export function draftShape(
  shape: Schema,
  union: readonly Schema[],
  draft: Draft,
  place: Place,
  walk: Walk,
  owners?: readonly Schema[],
): Codec | undefined {
  countNode(shape, walk);
  const rewrites = walk.rewrites;
  const rules = copyKeywords(shape, draft, walk.dialect);
  const forObjects = hasPart(shape, "object") ? lowerObject(shape, owners ?? [shape], draft, place, walk) : undefined;
  const forArrays = hasPart(shape, "array") ? lowerArray(shape, draft, place, walk) : undefined;
  const forMembers = shape.enum || shape.const !== undefined ? lowerEnum(shape, union, draft, place, walk) : undefined;
  if (rules) placeRules(rules, draft, walk.rewrites > rewrites, place, walk);

  const codec = forObjects ?? forArrays ?? forMembers;
  if (codec) moveDefault(draft);
  return !codec || typeof shape.type === "string" ? codec : byType(forObjects, forArrays, forMembers);
}

function byType(forObjects?: Codec, forArrays?: Codec, forMembers?: Codec): Codec {
  return switching((value) => (isObject(value) ? forObjects : Array.isArray(value) ? forArrays : forMembers));
}

/** A default is written as the server takes it, which need not be valid on the wire. */
export function moveDefault(draft: Draft): void {
  if (draft.wire.default !== undefined && draft.wire.default !== null) move(draft, "default", draft.wire.default);
}

function hasPart(shape: Schema, type: "object" | "array"): boolean {
  if (shape.type !== undefined) return namesType(shape, type);
  const { properties, patternProperties, additionalProperties, required, items, prefixItems } = shape;
  if (type === "array") return Boolean(items || prefixItems);
  return Boolean(properties || patternProperties || required) || additionalProperties !== undefined;
}

function whyInexpressible(shape: Schema, place: Place, walk: Walk): string | undefined {
  const { dialect } = walk;
  if (dialect.maxDepth && place.depth > dialect.maxDepth && (hasPart(shape, "object") || hasPart(shape, "array"))) {
    return "a part that is nested too deep";
  }
  if (lacksType(dialect, shape)) return "an untyped value";
  if (shape.type !== "object" && shape.type !== "array") return undefined;
  if (dialect.needsTypes && membersOf(shape)?.some(isContainer)) return "an enum of objects or arrays";
  const lacksTuples = dialect.needsTypes && !takesKeyword(dialect, "prefixItems");
  if (shape.type === "array") return shape.prefixItems && lacksTuples ? "a tuple" : undefined;
  if (!dialect.closesObjects && !dialect.objectsNeedProperties) return undefined;
  for (const key in shape.properties) if (isOffered(shape, key, dialect)) return undefined;
  const takesNothing = shape.additionalProperties === false && !allowsOthers(shape);
  return takesNothing && !dialect.objectsNeedProperties ? undefined : "a free-form object";
}

/** Throws `SchemaError` once the wire schema has grown far past the limits. */
export function countNode(shape: Schema, walk: Walk): void {
  const { schemaNodes, schemaBytes } = walk.policy.limits;
  walk.characters += shape.description?.length ?? 0;
  if (++walk.nodes > GROWTH * schemaNodes) throw tooLarge("grows too much in this provider's dialect", "Nodes");
  if (walk.characters > GROWTH * schemaBytes) throw tooLarge("grows too much in this provider's dialect", "Bytes");
}

/** Whether `type` is one name, and every listed member has it. */
export function hasOneType(shape: Schema): boolean {
  if (typeof shape.type !== "string") return false;
  for (const member of membersOf(shape) ?? []) if (!allowsType(shape, typeOf(member))) return false;
  return true;
}

/** One shape for each type. The first keeps the annotations. A shape that names none stays as it is. */
export function splitByType(shape: Schema): Schema[] {
  const members = membersOf(shape);
  if (hasOneType(shape)) return [shape];
  const declaresProperties = shape.properties !== undefined && !isEmpty(shape.properties);
  const found = valueTypes(shape) ?? (declaresProperties ? (["object"] as const) : undefined);
  if (!found) return [shape];
  const prefersNumber = found.includes("number" as never) || namesType(shape, "number");
  const types = new Set(found.map((type): JsonType => (type === "integer" && prefersNumber ? "number" : type)));
  return [...types].map((type, at) => {
    const keep = (keyword: string): boolean =>
      keyword !== "enum" && keyword !== "const" && (isAnnotation(keyword) ? at === 0 : type !== "null");
    const split: Schema = { ...pickKeywords(shape, keep), type };
    if (members && type !== "null")
      split.enum = [...new Set(members.filter((member) => allowsType(split, typeOf(member))))];
    return split.allOf ? { ...split, [COMPOSITION]: "merged" } : split;
  });
}
