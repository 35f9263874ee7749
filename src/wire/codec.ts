// What every rewrite gives back: the wire's schema, and a codec between the wire's values and the server's.
//   encode({ a: 1 })  →  '{"a":1}',  decode('{"a":1}')  →  { a: 1 }

import type { Diagnostics, Locate, WireLocation } from "../base/diagnostics.js";
import { pointerKeys } from "../base/json.js";
import type { Schema } from "../schema/schema.js";

/** The inverse of a rewrite. Both directions hand back what they do not recognise, for validation to judge. */
export interface Codec {
  /** `path` is in the server's names. `undefined` means that the property is not set. */
  decode(wire: unknown, path: string, diagnostics: Diagnostics): unknown;
  encode(value: unknown): unknown;
  /** Finds a place below this one. It is given one key or more, and what the model wrote here. */
  locate?(keys: [string, ...string[]], wire: unknown): WireLocation;
  /**
   * How to read a string, object or array that is still being written, given its start. Without an answer, the value
   * waits until there is one, or until it is whole.
   */
  follow?(start: unknown): Reading | undefined;
}

/** A string that holds the JSON text of a value for the codec `text`, or a value whose parts can be read one by one. */
export type Reading = { text: Codec } | ((wireKey: string) => Part | undefined);

/** What a part is to the server. With no `key`, its own properties belong to the object that holds it. */
export interface Part {
  key?: string | undefined;
  codec?: Codec | undefined;
}

/** A schema as the provider gets it. With no codec, values travel as themselves. */
export interface Lowered {
  schema: Schema;
  codec?: Codec | undefined;
  /** The value travels as a string of JSON. */
  isText?: boolean | undefined;
}

/** For values that travel as themselves. */
export const UNCHANGED: Codec = { decode: (wire) => wire, encode: (value) => value, follow: () => asWritten };

const asWritten = (key: string): Part => ({ key });

/** `codec.follow`, where there may be no codec. */
export function follow(codec: Codec | undefined, start: unknown): Reading | undefined {
  return (codec ?? UNCHANGED).follow?.(start);
}

/** The same, with `change` between each key and the part that `codec` makes of it. */
export function followParts(
  codec: Codec,
  start: unknown,
  change: (wireKey: string, partAt: (key: string) => Part | undefined) => Part | undefined,
): Reading | undefined {
  const reading = follow(codec, start);
  return typeof reading === "function" ? (key) => change(key, reading) : reading;
}

/** Where the server's `keys` lead on the wire, given what the model wrote. */
export function locate(codec: Codec | undefined, keys: string[], wire: unknown): WireLocation {
  const [first, ...rest] = keys;
  if (first === undefined) return { keys, spell: (value) => (codec ?? UNCHANGED).encode(value) };
  return codec?.locate?.([first, ...rest], wire) ?? { keys, spell: UNCHANGED.encode };
}

/** `locate` by JSON Pointer, for one call. */
export function locator(codec: Codec | undefined, wire: unknown): Locate {
  return (path) => locate(codec, pointerKeys(path), wire);
}

/** The same place, as seen from the object or array above. */
export function below(key: string, spot: WireLocation): WireLocation {
  return { ...spot, keys: [key, ...spot.keys] };
}

/** One codec that asks `pick` which of several applies to each value, in either direction. */
export function switching(pick: (value: unknown) => Codec | undefined): Codec {
  return {
    decode: (wire, path, diagnostics) => (pick(wire) ?? UNCHANGED).decode(wire, path, diagnostics),
    encode: (value) => (pick(value) ?? UNCHANGED).encode(value),
    locate: (keys, wire) => locate(pick(wire), keys, wire),
    follow: (start) => follow(pick(start), start),
  };
}
