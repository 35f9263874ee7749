// Objects: the properties are lowered, and the object is closed where the dialect needs that.
//   { properties: { a } }  →  { properties: { a }, additionalProperties: false }

import type { Diagnostics, WireLocation } from "../base/diagnostics.js";
import { childPointer, getOwn, isEmpty, isObject, type JsonObject, mapValues, setOwn } from "../base/json.js";
import { declares, isRequired, patternsMatching, propertySchema } from "../schema/children.js";
import { isNothing, type Schema } from "../schema/schema.js";
import { below, type Codec, locate, UNCHANGED } from "./codec.js";
import { addSentence, type Draft, move } from "./describe.js";
import type { Dialect } from "./dialect.js";
import { renameKeys, withRenamedKeys } from "./keys.js";
import { lowerOptional } from "./optional.js";
import { addRest, allowsOthers } from "./rest.js";
import { refusesEmptyRequired, refusesPattern, takesKeyword, takesNoKeys, undeclaredKeys } from "./violations.js";
import { childPlace, type Place, type Walk } from "./walk.js";

type FindCodec = (key: string) => Codec | undefined;

/** What an object says about its undeclared keys. Each changes the meaning of the other, so they move together. */
const OTHERS = ["patternProperties", "additionalProperties"];

/** `owners` decide what null means: the shape itself, or the branches that were merged into it. */
export function lowerObject(
  shape: Schema,
  owners: readonly Schema[],
  draft: Draft,
  place: Place,
  walk: Walk,
): Codec | undefined {
  const { closesObjects } = walk.dialect;
  const { wire } = draft;
  const keys = keysOf(shape, walk);
  const names = renameKeys(keys, place, walk);
  const properties: Record<string, Schema> = {};
  let codecs: Map<string, Codec> | undefined;

  for (const key of keys) {
    const isOptional = !isRequired(shape, key);
    let lowered = walk.lower(propertySchema(shape, key), childPlace(place, key, isOptional), walk);
    if (isOptional) lowered = lowerOptional(lowered, owners, key, walk);
    const name = names?.get(key);
    setOwn(properties, name ?? key, name ? mentionKey(lowered.schema, key) : lowered.schema);
    if (lowered.codec) codecs = (codecs ?? new Map<string, Codec>()).set(key, lowered.codec);
  }
  if (keys.length > 0 || shape.properties || closesObjects || (!place.parent && walk.dialect.rootNeedsProperties)) {
    wire.properties = properties;
  }
  if (shape.required) wire.required = names ? shape.required.map((key) => names.get(key) ?? key) : [...shape.required];

  const forOthers = closesObjects
    ? undefined
    : lowerOthers(shape, names ? [...keys, ...names.values()] : keys, draft, place, walk);
  let codec: Codec | undefined = codecs || forOthers ? new Fields(shape, codecs, forOthers) : undefined;
  if (closesObjects && allowsOthers(shape)) codec = addRest(shape, keys, draft, codec ?? UNCHANGED, place, walk);
  if (walk.optional === "required") wire.required = Object.keys(properties);
  if (refusesEmptyRequired(walk.dialect, wire)) delete wire.required;
  if (closesObjects) wire.additionalProperties = false;
  else if (walk.dialect.closesByDefault && takesKeyword(walk.dialect, "additionalProperties")) {
    if (allowsOthers(shape) || (place.parent && takesNoKeys(walk.dialect, shape))) wire.additionalProperties ??= true;
  }
  return names ? withRenamedKeys(names, codec ?? UNCHANGED) : codec;
}

/** The keys that the wire declares. */
export function keysOf(shape: Schema, { dialect }: Walk): string[] {
  const keys: string[] = [];
  for (const key in shape.properties) if (isOffered(shape, key, dialect)) keys.push(key);
  for (const key of undeclaredKeys(dialect, shape)) keys.push(key);
  return keys;
}

/** In a closed object, leaving a declared property out is how to say that it is forbidden. */
export function isOffered(shape: Schema, key: string, { closesObjects }: Dialect): boolean {
  return !closesObjects || !isNothing(propertySchema(shape, key)) || isRequired(shape, key);
}

/** Descriptions and the server's own errors still use the real name. */
function mentionKey(schema: Schema, key: string): Schema {
  return addSentence(schema.$ref ? { anyOf: [schema] } : schema, `This is the parameter ${JSON.stringify(key)}.`);
}

/** Lowers what an open object says about its undeclared keys. */
function lowerOthers(shape: Schema, keys: string[], draft: Draft, place: Place, walk: Walk): FindCodec | undefined {
  const { dialect } = walk;
  const { patternProperties } = shape;
  // A dialect that needs types has no schema for "anything".
  const isAnything = dialect.needsTypes && isObject(shape.additionalProperties) && isEmpty(shape.additionalProperties);
  const additionalProperties = isAnything || shape.additionalProperties;
  if (!patternProperties && additionalProperties === undefined) return undefined;
  for (const keyword of OTHERS)
    if (keyword in shape && !takesKeyword(dialect, keyword)) return describeOthers(shape, draft);
  if (!patternProperties && !isObject(additionalProperties)) {
    draft.wire.additionalProperties = additionalProperties;
    return undefined;
  }

  const entry = childPlace(place, "*", false);
  const rewrites = walk.rewrites;
  const patterned = mapValues(patternProperties ?? {}, (schema) => walk.lower(schema, entry, walk));
  const patterns = Object.keys(patterned);
  // A value that two schemas judge could be rewritten by one and then refused by the other.
  const overlaps =
    (patterns.length > 1 && walk.rewrites > rewrites) ||
    (walk.rewrites > 0 && keys.some((key) => patternsMatching(shape, key).length > 0));
  if (overlaps || patterns.some((pattern) => refusesPattern(dialect, pattern))) return describeOthers(shape, draft);
  const others = isObject(additionalProperties) ? walk.lower(additionalProperties, entry, walk) : undefined;
  if (patternProperties) draft.wire.patternProperties = mapValues(patterned, ({ schema }) => schema);
  if (additionalProperties !== undefined) draft.wire.additionalProperties = others?.schema ?? additionalProperties;
  if (!others?.codec && !Object.values(patterned).some(({ codec }) => codec)) return undefined;
  return (key) => {
    const [pattern] = patternsMatching(shape, key);
    return (pattern === undefined ? others : patterned[pattern])?.codec;
  };
}

function describeOthers(shape: Schema, draft: Draft): undefined {
  for (const keyword of OTHERS) if (shape[keyword] !== undefined) move(draft, keyword, shape[keyword]);
}

/** Each property through its own codec. It is a class, since a strict dialect makes one for nearly every object. */
class Fields implements Codec {
  constructor(
    private readonly shape: Schema,
    private readonly codecs: ReadonlyMap<string, Codec> | undefined,
    private readonly forOthers: FindCodec | undefined,
  ) {}

  decode(wire: unknown, path: string, diagnostics: Diagnostics): unknown {
    if (!isObject(wire)) return wire;
    return this.#convert(wire, Object.keys(wire), (codec, key) =>
      codec.decode(wire[key], childPointer(path, key), diagnostics),
    );
  }

  encode(value: unknown): unknown {
    if (!isObject(value)) return value;
    // A property that is not set may still have to be written.
    const keys = new Set([...Object.keys(value), ...(this.codecs?.keys() ?? [])]);
    return this.#convert(value, keys, (codec, key) => codec.encode(getOwn(value, key)));
  }

  locate([key, ...rest]: [string, ...string[]], wire: unknown): WireLocation {
    return below(key, locate(this.#codecFor(key), rest, isObject(wire) ? getOwn(wire, key) : undefined));
  }

  follow() {
    return (key: string) => ({ key, codec: this.#codecFor(key) });
  }

  #codecFor(key: string): Codec | undefined {
    return this.codecs?.get(key) ?? (declares(this.shape, key) ? undefined : this.forOthers?.(key));
  }

  #convert(object: JsonObject, keys: Iterable<string>, map: (codec: Codec, key: string) => unknown): JsonObject {
    const converted: JsonObject = {};
    for (const key of keys) {
      const codec = this.#codecFor(key);
      const value = codec ? map(codec, key) : object[key];
      if (value !== undefined) setOwn(converted, key, value);
    }
    return converted;
  }
}
