// Enum members that the provider refuses travel under another spelling.
//   { enum: ["", "open"] }  →  { enum: ["(empty)", "open"] }

import { cached } from "../base/cache.js";
import { isContainer } from "../base/json.js";
import { clip, freeName } from "../base/text.js";
import { withoutRepeats } from "../schema/drafts.js";
import { allowsType, membersOf, type Schema, valueTypes } from "../schema/schema.js";
import type { Codec } from "./codec.js";
import { addSentence, type Draft, move } from "./describe.js";
import type { Dialect } from "./dialect.js";
import { refusesMember, refusesNumber, takesKeyword } from "./violations.js";
import { note, type Place, type Walk } from "./walk.js";

/** Beside an enum these add little, and a respelled member, or a provider's check of each member, could fail them. */
const MEMBER_RULES = [
  ...["minLength", "maxLength", "pattern", "format"],
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
];

/** For each character that some dialect refuses in a member. */
const STAND_INS: Record<string, string> = { '"': "'", "\n": "\\n", "\r": "\\r", "/": "|" };

/** Whether a member travels under another spelling. */
export function needsSpelling(member: unknown, dialect: Dialect): boolean {
  return (typeof member === "string" || typeof member === "number") && refusesMember(dialect, member);
}

/** The spelling that a member gets unless another member already has it. */
export function preferredSpelling(member: unknown, dialect: Dialect): unknown {
  if (!needsSpelling(member, dialect)) return member;
  if (member === "") return "(empty)";
  const spell = (character: string): string => (refusesMember(dialect, character) && STAND_INS[character]) || character;
  return String(member).replace(/["\n\r/]/g, spell);
}

/** Whether the wire can list these members at all. A boolean is never respelled: it travels as itself. */
export function canList(members: readonly unknown[], walk: Walk): boolean {
  if (members.length > walk.maxEnumMembers || !takesKeyword(walk.dialect, "enum")) return false;
  if (refusesNumber(walk.dialect, "enum", members)) return false;
  return !members.some((member) => typeof member === "boolean" && refusesMember(walk.dialect, member));
}

/** A shape that lists its values and names no type, with the types of those values. */
export function withMemberTypes(shape: Schema): Schema {
  const found = valueTypes(shape) ?? [];
  const types = found.includes("number") ? found.filter((type) => type !== "integer") : found;
  return { type: types.length === 1 ? types[0] : types, ...shape };
}

/** `union` is all the shapes that the value may take, this one included. */
export function lowerEnum(
  shape: Schema,
  union: readonly Schema[],
  draft: Draft,
  place: Place,
  walk: Walk,
): Codec | undefined {
  const { dialect } = walk;
  const members = membersOf(shape) as unknown[];
  const keyword = shape.const === undefined ? "enum" : "const";
  const isRespelled = members.some((member) => needsSpelling(member, dialect));
  walk.characters += members.length;

  const spellings = isRespelled ? spellingsIn(union)(dialect) : undefined;
  const isMistakable = isRespelled && !spellings;
  const holdsStructure = members.some(isContainer) && (shape.properties || shape.items || shape.additionalProperties);
  if (isMistakable || holdsStructure || !canList(members, walk)) {
    move(draft, keyword, shape[keyword]);
    return undefined;
  }
  if (dialect.bareEnums || isRespelled) {
    for (const rule of MEMBER_RULES) if (rule in draft.wire) move(draft, rule, shape[rule]);
  }
  if (spellings) return respell(members, spellings, draft, place, walk);
  if (keyword === "const" && !dialect.lacksConst) draft.wire.const = shape.const;
  else draft.wire.enum = withoutRepeats(members.slice());
  return undefined;
}

function respell(members: unknown[], all: Spellings, draft: Draft, place: Place, walk: Walk): Codec {
  const spellings = new Map<unknown, string>();
  for (const member of members) if (all.has(member)) spellings.set(member, all.get(member) as string);
  const meanings = new Map([...spellings].map(([member, spelling]) => [spelling as unknown, member]));
  const encode = (value: unknown): unknown => spellings.get(value) ?? value;

  draft.wire.enum = members.map(encode);
  if (walk.dialect.needsTypes || (draft.wire.type !== undefined && walk.dialect.stringEnums))
    draft.wire.type = "string";
  const unclear = [...spellings].filter(([member, spelling]) => spelling !== String(member));
  const legend = unclear.map(
    ([member, spelling]) => `${JSON.stringify(spelling)} stands for ${JSON.stringify(member)}`,
  );
  if (unclear.length < spellings.size) addSentence(draft.wire, "Write the number as a string.");
  if (legend.length > 0) addSentence(draft.wire, `${legend.join("; ")}.`);
  walk.rewrites++;
  const respelled = clip(JSON.stringify([...spellings.keys()]), 200);
  note(walk, "enum-respelled", place, `Enum members are respelled: ${respelled}.`);
  return { encode, decode: (wire) => (meanings.has(wire) ? meanings.get(wire) : wire) };
}

type Spellings = ReadonlyMap<unknown, string>;

/**
 * Spellings are chosen across a whole union, so that no two of its members share one. There are none beside free text,
 * where any spelling could also be meant as that text.
 */
const spellingsIn = cached((union: readonly Schema[]) =>
  cached((dialect: Dialect): Spellings | null => {
    if (union.some((shape) => !membersOf(shape) && allowsType(shape, "string"))) return null;
    const members = new Set(union.flatMap((shape) => membersOf(shape) ?? []));
    const taken = new Set([...members].filter((member) => typeof member === "string"));
    const spellings = new Map<unknown, string>();
    for (const member of members) {
      if (!needsSpelling(member, dialect)) continue;
      const spelling = freeName(preferredSpelling(member, dialect) as string, (name) => taken.has(name));
      taken.add(spelling);
      spellings.set(member, spelling);
    }
    return spellings;
  }),
);
