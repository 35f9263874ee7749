// Arrays: the elements are lowered, and one with no `items` gains them where the dialect needs that.
//   { type: "array" }  →  { type: "array", items: {} }

import { childPointer, isEmpty } from "../base/json.js";
import { ANYTHING, type Schema } from "../schema/schema.js";
import { below, type Codec, locate, UNCHANGED } from "./codec.js";
import { type Draft, move } from "./describe.js";
import { lacksItems, takesKeyword } from "./violations.js";
import { childPlace, type Place, type Walk } from "./walk.js";

/** Writes `items` and `prefixItems` into the draft. */
export function lowerArray(shape: Schema, draft: Draft, place: Place, walk: Walk): Codec | undefined {
  const { wire } = draft;
  if (shape.prefixItems && !takesKeyword(walk.dialect, "prefixItems")) {
    // Left alone, `items` would apply to the first elements too.
    for (const keyword of ["prefixItems", "items"]) if (shape[keyword]) move(draft, keyword, shape[keyword]);
    return lowerArray({}, draft, place, walk);
  }
  const prefix = shape.prefixItems?.map((element) => walk.lower(element, childPlace(place, "*", false), walk));
  if (prefix) wire.prefixItems = prefix.map(({ schema }) => schema);

  // A dialect that needs types has no schema for "anything", but may let `items` be left out.
  const given = walk.dialect.needsTypes && shape.items && isEmpty(shape.items) ? undefined : shape.items;
  const items = lacksItems(walk.dialect, given) ? ANYTHING : given;
  const rest = items && walk.lower(items, childPlace(place, "*", !shape.minItems), walk);
  if (rest) wire.items = rest.schema;

  if (!rest?.codec && !prefix?.some(({ codec }) => codec)) return undefined;
  const codecAt = (index: number): Codec => (prefix?.[index] ?? rest)?.codec ?? UNCHANGED;
  return {
    decode: (given, path, diagnostics) =>
      Array.isArray(given)
        ? given.map((element, at) => codecAt(at).decode(element, childPointer(path, at), diagnostics))
        : given,
    encode: (value) => (Array.isArray(value) ? value.map((element, at) => codecAt(at).encode(element)) : value),
    locate: ([key, ...deeper], given) =>
      below(key, locate(codecAt(Number(key)), deeper, Array.isArray(given) ? given[Number(key)] : undefined)),
    follow: () => (key) => ({ key, codec: codecAt(Number(key)) }),
  };
}
