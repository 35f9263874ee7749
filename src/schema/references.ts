import { type JsonObject, pointerKeys, valueAt } from "../base/json.js";
import { eachSchema } from "./traverse.js";

/** Stands for the document's own address, so that relative `$id`s have something to resolve against. */
const DOCUMENT = "toolwire://schema/root";

/** What `reference`, written in `from`, leads to, or `undefined` if that is not inside the document. */
export type Resolve = (reference: string, from: JsonObject) => unknown;

/** Indexes a document's `$id`s and anchors. `guard` sees every node first, and throws to stop an endless walk. */
export function createResolver(document: JsonObject, guard: (depth: number) => void): Resolve {
  const bases = new Map<JsonObject | undefined, string>();
  const named = new Map<string, JsonObject>([[DOCUMENT, document]]);

  eachSchema(document, (schema, _pointer, depth, parent) => {
    guard(depth);
    let base = bases.get(parent) ?? DOCUMENT;
    const id = schema.$id ?? schema.id;
    const address = typeof id === "string" ? locate(id, base) : undefined;
    if (address) {
      base = address.resource;
      const name = address.fragment ? `${base}#${address.fragment}` : base;
      if (!named.has(name)) named.set(name, schema);
    }
    for (const anchor of [schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof anchor === "string") named.set(`${base}#${anchor}`, schema);
    }
    bases.set(schema, base);
  });

  return (reference, from) => {
    const address = locate(reference, bases.get(from) ?? DOCUMENT);
    if (!address) return undefined;
    const { resource, fragment } = address;
    if (fragment && !fragment.startsWith("/")) return named.get(`${resource}#${fragment}`);
    const keys = pointerKeys(fragment);
    const found = valueAt(named.get(resource), keys);
    // Generators that put an `$id` on each definition still write their pointers from the document's root.
    return found === undefined && reference.startsWith("#") ? valueAt(document, keys) : found;
  };
}

function locate(reference: string, base: string): { resource: string; fragment: string } | undefined {
  const [address = "", ...rest] = reference.split("#");
  if (address && !URL.canParse(address, base)) return undefined;
  return { resource: address ? new URL(address, base).href : base, fragment: unescapeFragment(rest.join("#")) };
}

function unescapeFragment(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment; // A `%` that its author did not escape.
  }
}
