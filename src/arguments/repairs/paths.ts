// A list or an object that was sent in pieces, each under its path.
//   { "bins[0]": "B1", "bins[1]": "B2" }  →  { bins: ["B1", "B2"] };   { "bed.row": 3 }  →  { bed: { row: 3 } }

import { isObject } from "../../base/json.js";
import { declares, elementSchema, propertySchema } from "../../schema/children.js";
import type { Schema } from "../../schema/schema.js";
import { shapesFor } from "../union.js";

/** A value, and the rest of the path to it, such as `[0].name`. */
export type Piece = [path: string, value: unknown];

/** No real path is longer, and this bounds the work on each key. */
const MAX_STEPS = 8;
const STEP = /^(?:\[(["']?)(?<bracketed>[^[\]"']+)\1\]|[./](?<bare>[^./[\]]+))/;

/** Each way to cut a key into a property's name and a path below it. */
export function splitPath(key: string): { head: string; rest: string }[] {
  const parts = key.split(/(?=[./[])/, MAX_STEPS).slice(1);
  let end = key.search(/(?<=.)[./[]/s);
  return parts.map((part) => {
    const cut = { head: key.slice(0, end), rest: key.slice(end) };
    end += part.length;
    return cut;
  });
}

function firstStep(path: string): { name: string; rest: string } | undefined {
  const step = STEP.exec(path);
  return step
    ? { name: (step.groups?.bare ?? step.groups?.bracketed) as string, rest: path.slice(step[0].length) }
    : undefined;
}

/** Whether a path starts with a property that `schema` declares and `value` lacks, as `.row` does in `{ soil: "clay" }`. */
export function leadsToMissing(path: string, value: unknown, schema: Schema): boolean {
  const name = firstStep(path)?.name;
  if (name === undefined || !isObject(value) || Object.hasOwn(value, name)) return false;
  return shapesFor(schema, value).some((shape) => declares(shape, name));
}

/** The one value of `schema` that the pieces make, or `undefined`. */
export function joinPieces(pieces: Piece[], schema: Schema, room: number): unknown {
  if (pieces.some(([path]) => path === "")) return pieces.length === 1 ? pieces[0]?.[1] : undefined;
  const [lists, objects] = [shapesFor(schema, []), shapesFor(schema, {})];
  const children = new Map<string, Piece[]>();
  for (const [path, value] of pieces) {
    const step = room > 0 ? firstStep(path) : undefined;
    if (!step) return undefined;
    const { name, rest } = step;
    // In a map, `.app.io` may be one key or two.
    if (
      !path.startsWith("[") &&
      /^[./]/.test(rest) &&
      objects.length > 0 &&
      !objects.some((shape) => declares(shape, name))
    ) {
      return undefined;
    }
    const below = children.get(name) ?? [];
    below.push([rest, value]);
    children.set(name, below);
  }
  const isList = lists.length > 0 && [...children.keys()].some((name) => /^\d+$/.test(name));
  if (isList === objects.length > 0) return undefined;
  const names = [...children.keys()].map((name, at) => (isList ? String(at) : name));
  const values = names.map((name, at) => {
    const anyOf = isList
      ? lists.map((list) => elementSchema(list, at))
      : objects.map((shape) => propertySchema(shape, name));
    return children.has(name)
      ? joinPieces(children.get(name) as Piece[], { anyOf }, Math.min(room, MAX_STEPS) - 1)
      : undefined;
  });
  if (values.includes(undefined)) return undefined;
  return isList ? values : Object.fromEntries(names.map((name, at) => [name, values[at]]));
}
