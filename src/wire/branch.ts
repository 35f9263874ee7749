// The inverse of a union's rewrite: a value goes through the codec of the branch that it was written for.
//   { a?: string } | { b?: string }:  { b: null }  →  {}, by the second

import { cached } from "../base/cache.js";
import { getOwn, isContainer, isObject, type JsonObject, setOwn } from "../base/json.js";
import { declares, elementSchema, propertySchema } from "../schema/children.js";
import { closest } from "../schema/closest.js";
import { allowsType, isNothing, membersOf, type Schema, typeOf } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";
import { type Codec, follow, type Lowered, locate, switching, UNCHANGED } from "./codec.js";
import { allowsOthers } from "./rest.js";
import type { Walk } from "./walk.js";

/** One shape of a union, and what it became. */
export interface Branch extends Lowered {
  shape: Schema;
}

/** One codec for a union whose branches can be told apart on the wire. */
export function pickingBranch(branches: Branch[], { policy, optional }: Walk): Codec {
  const values = branches.filter(({ shape }) => shape.type !== "null");
  if (values.length === 1) return switching((value) => (value === null ? undefined : values[0]?.codec));
  const codecOf = (branch: Branch | undefined): Codec | undefined =>
    branch && optional === "required" ? borrowing(branch, branches) : branch?.codec;
  // A model may write a tag or a key as the server has it. The wire's own form comes first, and so wins a tie.
  const forms = [
    ...branches.map((branch) => ({ branch, schema: branch.schema })),
    ...branches.filter(({ codec, isText }) => codec && !isText).map((branch) => ({ branch, schema: branch.shape })),
  ];
  const forWire = (wire: unknown): Branch | undefined =>
    closest(isContainer(wire) ? forms : forms.slice(0, branches.length), wire, ({ schema }) => schema)?.branch;
  // Each of a list's rows may be located, and picking the branch reads them all.
  const located = cached(forWire);
  const forValue = (value: unknown): Branch | undefined => {
    if (value === undefined) return undefined;
    const validator = policy.createValidator();
    const valid = branches.filter(({ shape }) => validator.accepts(shape, value));
    // A closed branch may pass a value only because the original is silent on its keys. Text can hold them all.
    const asText = isContainer(value) ? valid.find((branch) => branch.isText) : undefined;
    return asText ?? closest(valid.length > 0 ? valid : branches, value, (branch) => branch.shape);
  };
  const encodeAs = (branch: Branch | undefined, value: unknown): unknown =>
    (codecOf(branch) ?? UNCHANGED).encode(value);
  // Such keys can make the value look like another branch's, whose codec would not undo the first one's.
  const encode = (value: unknown): unknown => {
    const writer = forValue(value);
    const wire = encodeAs(writer, value);
    const reader = isContainer(wire) ? forWire(wire) : writer;
    return reader === writer ? wire : encodeAs(reader, value);
  };
  const decode: Codec["decode"] = (wire, path, diagnostics) => {
    const value = (codecOf(forWire(wire)) ?? UNCHANGED).decode(wire, path, diagnostics);
    // A list that was sent as JSON text passes for a carrier, where another branch is one. Its parts are still the wire's.
    const isMistaken =
      typeof wire === "string" &&
      isContainer(value) &&
      !branches.some(({ shape, isText }) => isText && allowsType(shape, typeOf(value)));
    return isMistaken ? decode(value, path, diagnostics) : value;
  };
  return {
    decode,
    encode: oncePerValue(encode),
    locate: (keys, wire) => locate(codecOf(isContainer(wire) ? located(wire) : forWire(wire)), keys, wire),
    follow(start) {
      const codecs = new Set(branches.filter(({ schema }) => mayStart(schema, start)).map(({ codec }) => codec));
      return codecs.size === 1 ? follow([...codecs][0], start) : undefined;
    },
  };
}

/** Whether a value of `schema` can start like this. */
function mayStart(schema: Schema, start: unknown): boolean {
  return shapesOf(schema).some((shape) => {
    if (!allowsType(shape, typeOf(start))) return false;
    if (Array.isArray(start)) return mayHold(elementSchema(shape, 0), start[0]);
    return !isObject(start) || Object.keys(start).every((key) => mayHold(propertySchema(shape, key), start[key]));
  });
}

/** By its type and its members alone. `undefined` is a value that has yet to come. */
function mayHold(schema: Schema, value: unknown): boolean {
  if (value === undefined) return !isNothing(schema);
  const isMember = (shape: Schema): boolean => isContainer(value) || (membersOf(shape)?.includes(value) ?? true);
  return shapesOf(schema).some((shape) => allowsType(shape, typeOf(value)) && isMember(shape));
}

/** Within one outermost call. Otherwise each level of a recursive union could encode all below it twice. */
function oncePerValue(encode: (value: unknown) => unknown): (value: unknown) => unknown {
  let encoded: Map<unknown, unknown> | undefined;
  return (value) => {
    const outer = encoded;
    encoded ??= new Map();
    try {
      if (!encoded.has(value)) encoded.set(value, encode(value));
      return encoded.get(value);
    } finally {
      encoded = outer;
    }
  };
}

/**
 * A key that `own` lacks travels as it does in the first branch that declares it. So where null is forced, a null
 * under another branch's key is "not set" too, and cannot clear a field.
 */
function borrowing(own: Branch, branches: Branch[]): Codec {
  const codec = own.codec ?? UNCHANGED;
  const hasOnWire = ({ schema }: Branch, key: string): boolean => shapesOf(schema).some((part) => declares(part, key));
  const convert = (value: unknown, apply: (through: Codec, part: unknown) => unknown): unknown => {
    if (!isObject(value) || own.isText) return apply(codec, value);
    const [rest, borrowed]: [JsonObject, JsonObject] = [{}, {}];
    for (const key of Object.keys(value)) {
      const lends = (branch: Branch): boolean => declares(branch.shape, key) && hasOnWire(branch, key);
      const lender = declares(own.shape, key) || hasOnWire(own, key) ? undefined : branches.find(lends)?.codec;
      const child = lender ? getOwn(apply(lender, { [key]: value[key] }) as JsonObject, key) : value[key];
      if (child !== undefined) setOwn(lender ? borrowed : rest, key, child);
    }
    return { ...(apply(codec, rest) as JsonObject), ...borrowed };
  };
  return {
    decode: (wire, path, diagnostics) => convert(wire, (through, part) => through.decode(part, path, diagnostics)),
    // An object that takes other keys has a place of its own for them.
    encode: (value) =>
      allowsOthers(own.shape) ? codec.encode(value) : convert(value, (through, part) => through.encode(part)),
    locate: (keys, wire) => locate(codec, keys, wire),
  };
}
