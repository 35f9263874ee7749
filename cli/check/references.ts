import { isObject, type JsonObject, pointerKeys } from "../../src/base/json.js";
import { MAX_DEPTH } from "../../src/base/limits.js";
import { quote } from "../../src/base/text.js";
import { createResolver } from "../../src/schema/references.js";
import { eachSchema } from "../../src/schema/traverse.js";
import type { Dialect } from "../../src/wire/dialect.js";
import type { Fault } from "./rules.js";

/** Ends a walk that would overflow the stack. */
export class TooDeep extends Error {}

/** Throws `TooDeep`. */
export function requireShallow(depth: number): void {
  if (depth > MAX_DEPTH) throw new TooDeep(`the schema is more than ${MAX_DEPTH} levels deep, and cannot be checked`);
}

/** A subschema, and where a validator goes from it. A definition is reached by reference, not by being listed. */
interface Vertex {
  path: string;
  isReference: boolean;
  steps: { to: Vertex; isAvoidable: boolean }[];
}

const LOOPS = {
  escapable: {
    problem: "a loop of references has no way out",
    fix: "let it pass an optional property, or an array that may be empty",
  },
  none: { problem: "its references form a loop", fix: "write out as many levels as are needed" },
};

/** The faults that show only when references are followed. */
export function referenceFaults(root: JsonObject, { recursion, maxDepth, referenceSiblings }: Dialect): Fault[] {
  const vertices = new Map<JsonObject, Vertex>();
  eachSchema(root, (node, path, _depth, parent) => {
    const vertex: Vertex = { path, isReference: typeof node.$ref === "string", steps: [] };
    vertices.set(node, vertex);
    const above = parent && vertices.get(parent);
    if (!parent || !above) return;
    const [keyword, key] = pointerKeys(path.slice(above.path.length));
    if (keyword === "$defs" || keyword === "definitions") return;
    const isOptional = keyword === "properties" && !(Array.isArray(parent.required) && parent.required.includes(key));
    const mayBeLeftOut = isOptional || (keyword === "items" && !parent.minItems);
    above.steps.push({ to: vertex, isAvoidable: recursion === "escapable" && mayBeLeftOut });
  });

  const faults: Fault[] = [];
  const resolve = createResolver(root, requireShallow);
  for (const [node, { path, steps }] of vertices) {
    if (typeof node.$ref !== "string") continue;
    const target = resolve(node.$ref, node);
    const to = isObject(target) && vertices.get(target);
    if (to) steps.push({ to, isAvoidable: false });
    if (!isObject(target) && typeof target !== "boolean") {
      const problem = `the $ref ${quote(node.$ref)} leads outside the schema or nowhere`;
      faults.push({ rule: "reference-target", path, problem, fix: 'put its target in "$defs", or inline it' });
    }
    const sibling = Object.keys(node).find((keyword) => referenceSiblings?.some((rule) => !rule.test(keyword)));
    if (!sibling) continue;
    const problem = `${quote(sibling)} is refused beside $ref`;
    faults.push({ rule: "reference-sibling", path, problem, fix: "inline the reference" });
  }

  const loop = recursion && findUnavoidableLoop(vertices.values());
  if (loop) faults.push({ rule: "recursion", path: loop.path, ...LOOPS[recursion] });
  // `maxDepth` is the level of the last object, which may still hold a union of scalars.
  const maxLevels = maxDepth && maxDepth + 2;
  if (maxLevels && levelsFrom(vertices.get(root) as Vertex, new Map(), 0) > maxLevels) {
    const problem = `the schema is more than ${maxLevels} levels deep`;
    faults.push({ rule: "depth", path: "", problem, fix: "flatten it" });
  }
  return faults;
}

function findUnavoidableLoop(vertices: Iterable<Vertex>): Vertex | undefined {
  const states = new Map<Vertex, "open" | "clear">();
  const search = (vertex: Vertex, depth: number): Vertex | undefined => {
    if (states.has(vertex)) return states.get(vertex) === "open" ? vertex : undefined;
    requireShallow(depth);
    states.set(vertex, "open");
    for (const { to, isAvoidable } of vertex.steps) {
      const found = isAvoidable ? undefined : search(to, depth + 1);
      if (found) return found;
    }
    states.set(vertex, "clear");
    return undefined;
  };
  for (const vertex of vertices) {
    const found = search(vertex, 0);
    if (found) return found;
  }
  return undefined;
}

/** As if references were inlined, going round no loop twice. */
function levelsFrom(vertex: Vertex, known: Map<Vertex, number>, depth: number): number {
  if (!known.has(vertex)) {
    requireShallow(depth);
    known.set(vertex, 0);
    const below = vertex.steps.reduce((most, { to }) => Math.max(most, levelsFrom(to, known, depth + 1)), 0);
    known.set(vertex, below + (vertex.isReference ? 0 : 1));
  }
  return known.get(vertex) as number;
}
