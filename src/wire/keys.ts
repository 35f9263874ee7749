// Property keys that the provider refuses are renamed.
//   { "page[size]": 5 }  →  { page_size: 5 }

import { cached } from "../base/cache.js";
import { childPointer, isObject, type JsonObject, setOwn } from "../base/json.js";
import { freeName, quote } from "../base/text.js";
import { type Codec, followParts, locate } from "./codec.js";
import { plainKey, refusesKey } from "./violations.js";
import { childPlace, note, type Place, type Walk } from "./walk.js";

/** The wire's name for each key that the provider refuses, or `undefined` if it takes them all. */
export function renameKeys(keys: readonly string[], place: Place, walk: Walk): Map<string, string> | undefined {
  if (!walk.dialect.keys && (place.parent || !walk.dialect.rootKeys)) return undefined;
  const isRefused = (key: string): boolean => refusesKey(walk.dialect, key, !place.parent);
  if (!keys.some(isRefused)) return undefined;
  const taken = new Set(keys);
  const names = new Map<string, string>();
  const uses = new Map<string, number>();
  for (const key of keys.filter(isRefused)) {
    const stem = plainKey(key);
    const count = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, count);
    const name = freeName(count > 1 ? `${stem}_${count}` : stem, (wanted) => taken.has(wanted));
    taken.add(name);
    names.set(key, name);
    note(walk, "key-renamed", childPlace(place, key, false), `The key ${quote(key)} travels as "${name}".`);
  }
  walk.rewrites++;
  return names;
}

/**
 * An open object may hold an undeclared key that equals one of the new names. Such a key travels with one more `~`,
 * which no provider takes in a declared key.
 */
export function withRenamedKeys(names: ReadonlyMap<string, string>, inner: Codec): Codec {
  const originals = new Map([...names].map(([key, name]) => [name, key]));
  const isShadowed = (key: string): boolean => originals.has(withoutTildes(key));
  const toWire = (key: string): string => names.get(key) ?? (isShadowed(key) ? `${key}~` : key);
  const fromWire = (key: string): string => originals.get(key) ?? (isShadowed(key) ? key.slice(0, -1) : key);
  const withRealKeys = cached((wire: JsonObject) => mapKeys(wire, fromWire));
  return {
    decode(wire, path, diagnostics) {
      if (!isObject(wire)) return inner.decode(wire, path, diagnostics);
      for (const [key, name] of names) {
        if (!Object.hasOwn(wire, key) || !Object.hasOwn(wire, name)) continue;
        const describe = (): string => `given twice, also as ${quote(key)}`;
        diagnostics.problems.push({ path: childPointer(path, key), describe });
      }
      return inner.decode(mapKeys(wire, fromWire), path, diagnostics);
    },
    encode(value) {
      const encoded = inner.encode(value);
      return isObject(encoded) ? mapKeys(encoded, toWire) : encoded;
    },
    locate(keys, wire) {
      const spot = locate(inner, keys, isObject(wire) ? withRealKeys(wire) : wire);
      const [first, ...rest] = spot.keys as [string, ...string[]];
      const name = names.get(first) ?? first;
      const wroteRealKey = isObject(wire) && Object.hasOwn(wire, first) && !Object.hasOwn(wire, name);
      return { ...spot, keys: [wroteRealKey ? first : name, ...rest] };
    },
    follow: (start) => followParts(inner, start, (key, partAt) => partAt(fromWire(key))),
  };
}

/** A key without the marks that keep it apart from a declared one. */
export function withoutTildes(key: string): string {
  let end = key.length;
  while (key[end - 1] === "~") end--;
  return key.slice(0, end);
}

/** A copy with the same values, in the same order. */
export function mapKeys(object: JsonObject, rename: (key: string) => string): JsonObject {
  const renamed: JsonObject = {};
  for (const key of Object.keys(object)) setOwn(renamed, rename(key), object[key]);
  return renamed;
}
