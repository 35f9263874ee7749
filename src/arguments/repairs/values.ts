// Repairs of one invalid value. To add one, write a function that gives its one reading, and list it in `REPAIRS`.
//   "4"  →  4;   "OPEN"  →  "open";   7  →  "7";   "True"  →  true;   { item: "a" }  →  ["a"]

import { cached } from "../../base/cache.js";
import type { ChangeCode } from "../../base/diagnostics.js";
import { canonicalJson, isContainer, isEmpty, isObject } from "../../base/json.js";
import { firstRoundedNumber, isFarTooDeep, parseOrUndefined } from "../../base/json-text.js";
import type { Policy } from "../../policy/policy.js";
import { declares, elementSchema } from "../../schema/children.js";
import { type JsonType, membersOf, namesType, type Schema, valueTypes } from "../../schema/schema.js";
import { shapesOf } from "../../schema/shapes.js";
import { type CallContext, mendsSlips } from "../context.js";
import { decimalIntegers } from "../numbers.js";
import { fitsDepth } from "../parse.js";
import { isMember } from "../placeholders.js";
import { shapesFor } from "../union.js";

interface RepairSite {
  schema: Schema;
  path: string;
  isElement: boolean;
  /** How many levels of nesting are still allowed. */
  room: number;
}

/** Gives what was meant, or `undefined` if this repair does not apply. */
type Repair = (value: unknown, site: RepairSite, context: CallContext) => unknown;

/** In order. Those that mend a slip are off under `repair: false`. */
const REPAIRS: { code: ChangeCode; repair: Repair; isSlip?: true }[] = [
  { code: "json-parsed", repair: fromJsonText },
  { code: "enum-case", repair: memberInOtherCase },
  { code: "enum-unquoted", repair: memberInQuotes, isSlip: true },
  { code: "python-literal", repair: fromPythonLiteral, isSlip: true },
  { code: "integer-stringified", repair: integerAsDigits, isSlip: true },
  { code: "item-unwrapped", repair: fromItemObject, isSlip: true },
];

/** The first repair that applies to a value which its schema refuses. */
export function repairValue(
  value: unknown,
  site: RepairSite,
  context: CallContext,
): { code: ChangeCode; value: unknown } | undefined {
  for (const { code, repair, isSlip } of REPAIRS) {
    const repaired = isSlip && !mendsSlips(context.policy) ? undefined : repair(value, site, context);
    if (repaired !== undefined) return { code, value: repaired };
  }
  return undefined;
}

/** Whether a repaired scalar may tell a union's branches apart, and so decide which codec reads the values beside it. */
export function mayPickBranch(value: unknown, schema: Schema): boolean {
  return typeof value === "string" ? isMember(value, schema) : value !== null;
}

/** What a string is the JSON text of, or `undefined`. Around a bare number or word, a space is not "exactly". */
export function parseExactly(text: string): unknown {
  // Most strings are plainly not JSON, and a throw is slow.
  if (!/^(?:\s*[[{]|-?\d|"|true$|false$|null$)/.test(text) || isFarTooDeep(text) || firstRoundedNumber(text))
    return undefined;
  const value = parseOrUndefined(text);
  return isContainer(value) || text === text.trimEnd() ? value : undefined;
}

function fromJsonText(text: unknown, { schema, room }: RepairSite, { policy, validator }: CallContext): unknown {
  const parsed = typeof text === "string" ? parseExactly(text) : undefined;
  if (!isContainer(parsed)) return parsed !== undefined && validator.accepts(schema, parsed) ? parsed : undefined;
  // An object with a fault inside is parsed too: the call is refused either way, and now for the real reason.
  return shapesFor(schema, parsed).length > 0 && fitsDepth(parsed, room, policy.limits) ? parsed : undefined;
}

function memberInOtherCase(text: unknown, { schema }: RepairSite): string | undefined {
  if (typeof text !== "string") return undefined;
  const member = membersByLowerCase(schema).get(text.toLowerCase());
  return member === text ? undefined : member;
}

/** Two members that differ in letter case alone have no entry. */
const membersByLowerCase = cached((schema: Schema): ReadonlyMap<string, string | undefined> => {
  const members = new Map<string, string | undefined>();
  for (const member of new Set(shapesOf(schema).flatMap((shape) => membersOf(shape) ?? []))) {
    if (typeof member === "string")
      members.set(member.toLowerCase(), members.has(member.toLowerCase()) ? undefined : member);
  }
  return members;
});

/** `<|"|>` is Gemma's quote mark. */
const QUOTED = /^(?:(["'`]|<\|"\|>)(?<plain>.*)\1|[“‘](?<curly>.*)[”’])$/s;

function memberInQuotes(text: unknown, { schema }: RepairSite): string | undefined {
  const { plain, curly } = (typeof text === "string" && QUOTED.exec(text)?.groups) || {};
  const inside = plain ?? curly;
  return inside !== undefined && isMember(inside, schema) ? inside : undefined;
}

function fromPythonLiteral(text: unknown, { schema }: RepairSite, { policy, validator }: CallContext): unknown {
  const value = text === "True" ? true : text === "False" ? false : isNone(text, policy) ? null : undefined;
  return value !== undefined && validator.accepts(schema, value) ? value : undefined;
}

/** On any other tool, null could clear a field. */
export function isNone(value: unknown, policy: Policy): boolean {
  return value === "None" && policy.kind === "read" && mendsSlips(policy);
}

const decimalsIn = cached((context: CallContext) => new Set(decimalIntegers(context.sent)));

/** Not 0, which is padding, and not `2.0`, whose digits are not `2`. */
function integerAsDigits(value: unknown, { schema }: RepairSite, context: CallContext): string | undefined {
  if (!Number.isSafeInteger(value) || value === 0) return undefined;
  const takesIntegers = (shape: Schema): boolean =>
    valueTypes(shape)?.some((type) => type === "integer" || type === "number") ?? true;
  if (shapesOf(schema).some(takesIntegers) || !context.validator.accepts(schema, String(value))) return undefined;
  return decimalsIn(context).has(value as number) ? undefined : String(value);
}

/** Whether a value has the form that a list of one takes after a trip through XML. */
export function isItemObject(value: unknown): value is { item: unknown } {
  return isObject(value) && Object.hasOwn(value, "item") && Object.keys(value).length === 1;
}

function fromItemObject(
  value: unknown,
  { schema, path, isElement }: RepairSite,
  { validator, locate }: CallContext,
): unknown {
  if (!isItemObject(value)) return undefined;
  const lists = shapesOf(schema).filter((shape) => namesType(shape, "array"));
  const objects = [schema, ...lists.map((list) => elementSchema(list, 0))].flatMap((part) => shapesFor(part, value));
  // There `item` is a key like any other.
  const takesItem = (shape: Schema): boolean =>
    declares(shape, "item") || (isObject(shape.additionalProperties) && !isEmpty(shape.additionalProperties));
  if (objects.some(takesItem)) return undefined;
  const { item } = value;
  if (lists.length === 0) return isElement ? item : undefined;
  if (Array.isArray(item)) {
    // The server's schema cannot judge elements that are still in the wire's form.
    const isPlain = (): boolean => canonicalJson(locate(path).spell([item])) === canonicalJson([item]);
    return !validator.accepts(schema, item) && validator.accepts(schema, [item]) && isPlain() ? [item] : item;
  }
  // The JSON text of a list could be the element itself.
  if (isElement && typeof item === "string" && Array.isArray(parseExactly(item))) return undefined;
  // Where an element may be a list or not, this could be the element or a list of one.
  const mayBeItem = (type: JsonType): boolean => (type === "null" ? item === null : type !== "array");
  return isElement && shapesOf(schema).some((shape) => valueTypes(shape)?.some(mayBeItem)) ? undefined : [item];
}
