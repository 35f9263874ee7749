import { cached } from "../base/cache.js";
import { isEmpty } from "../base/json.js";
import { inPlaceSubschemas, isAnnotation, pickKeywords } from "./keywords.js";
import { mergeShapes } from "./merge.js";
import { asSchema, COMPOSITION, isNothing, type Schema, TARGET } from "./schema.js";

// Unions side by side multiply, and each branch gets a copy of the properties beside it. Past these counts a union
// stays a rule and is not spread.
const MAX_COMBINATIONS = 64;
const MAX_COPIES = 5_000;
/** Up to this many, checking a union again is quicker than remembering it. */
const FEW_BRANCHES = 4;

const SHAPING_KEYWORDS = [
  ...["properties", "patternProperties", "additionalProperties", "items", "prefixItems"],
  ...["enum", "const", "$ref", "allOf", "anyOf", "oneOf"],
];

/**
 * The shapes that a value may take. A shape says its type, properties and elements directly: references are followed,
 * `allOf` is merged and unions are spread. Every valid value fits one. The converse may fail, since `oneOf` is read as
 * `anyOf`, so validity is always asked of the schema itself. The annotations of a composed `schema` are left to it.
 */
export function shapesOf(schema: Schema): readonly Schema[] {
  if (isComposed(schema)) return plainBranches(schema) ?? expand(schema);
  return isNothing(schema) ? [] : [schema];
}

/** Whether `shapesOf` has anything to follow, merge or spread. */
export function isComposed(schema: Schema): boolean {
  // Schemas come in so many layouts that asking one for a keyword which it lacks is slower than listing those it has.
  let composes = false;
  for (const keyword in schema) {
    if (keyword === "allOf" && schema[keyword]) return schema[COMPOSITION] !== "merged";
    if (keyword === "anyOf" || keyword === "oneOf") composes ||= spreads(schema, schema[keyword]);
    else if (keyword === "$ref" || keyword === "unevaluatedProperties" || keyword === "unevaluatedItems")
      composes ||= schema[keyword] !== undefined;
  }
  return composes;
}

/** The branches of a union that is nothing more, such as "string or null". They are its shapes as they stand. */
export function plainBranches(schema: Schema): Schema[] | undefined {
  const branches = schema.anyOf ?? schema.oneOf;
  if (!branches || branches.length > FEW_BRANCHES) return undefined;
  for (const keyword in schema) if (schema[keyword] !== branches && !isAnnotation(keyword)) return undefined;
  return branches.some((branch) => isComposed(branch) || isNothing(branch)) ? undefined : branches;
}

/** A union that only adds rules, such as "one of these keys", is not worth a shape for each branch. */
function spreads(parent: Schema, union: Schema[] | undefined): union is Schema[] {
  for (const branch of union ?? []) {
    if (branch.type !== undefined && !(branch.type === "object" && parent.properties)) return true;
    for (const keyword in branch) if (SHAPING_KEYWORDS.includes(keyword)) return true;
  }
  return false;
}

/** One of the things that a composed schema asks for at once, and the shapes that satisfy it. */
interface Factor {
  schema: Schema;
  shapes: readonly Schema[];
}

const expand: (schema: Schema) => readonly Schema[] = cached((schema) => {
  if (isNothing(schema)) return [];
  const unions = (["anyOf", "oneOf"] as const).filter((keyword) => spreads(schema, schema[keyword]));
  const composing = ["$ref", "allOf", "unevaluatedProperties", "unevaluatedItems", ...unions];
  const own = pickKeywords(schema, (keyword) => !isAnnotation(keyword) && !composing.includes(keyword));
  const target = schema[TARGET]?.schema;
  const factors: Factor[] = [
    ...(isEmpty(own) ? [] : [{ schema: own, shapes: [own] }]),
    ...[...(target ? [target] : []), ...(schema.allOf ?? [])].map((part) => ({
      schema: part,
      shapes: annotatedShapes(part),
    })),
    ...unions.map((keyword) => ({
      schema: { [keyword]: schema[keyword] },
      shapes: (schema[keyword] ?? []).flatMap(annotatedShapes),
    })),
  ];
  return settleUnevaluated(schema, factors.length > 0 ? multiply(factors) : [own]);
});

/** By halves, so that a long `allOf` does not copy its properties once for every member. */
function multiply(factors: Factor[]): readonly Schema[] {
  if (factors.length === 1) return (factors[0] as Factor).shapes;
  const later = factors.slice(factors.length >> 1);
  const [firsts, seconds] = [multiply(factors.slice(0, factors.length >> 1)), multiply(later)];
  const isFew = Math.min(firsts.length, seconds.length) <= 1 || firsts.length * seconds.length <= MAX_COMBINATIONS;
  const copies = countProperties(firsts) * (seconds.length - 1) + countProperties(seconds) * (firsts.length - 1);
  return combine(firsts, isFew && copies <= MAX_COPIES ? seconds : [{ allOf: later.map(({ schema }) => schema) }]);
}

function countProperties(shapes: readonly Schema[]): number {
  return shapes.reduce((count, shape) => count + Object.keys(shape.properties ?? {}).length, 0);
}

/** A part's annotations have no other place to go than onto its shapes. */
const annotatedShapes: (part: Schema) => readonly Schema[] = cached((part) => {
  const shapes = shapesOf(part);
  const annotations = pickKeywords(part, shapes.length === 1 ? isAnnotation : (keyword) => keyword === "description");
  if (shapes[0] === part || isEmpty(annotations)) return shapes;
  return [...combine([annotations], shapes.slice(0, 1)), ...shapes.slice(1)];
});

function combine(firsts: readonly Schema[], seconds: readonly Schema[]): Schema[] {
  const pairs = firsts.flatMap((first) => seconds.map((second) => mergeShapes(first, second)));
  return pairs.filter((shape) => shape !== undefined);
}

/**
 * Once all is merged, `unevaluatedProperties` is `additionalProperties`, unless several branches or a condition can
 * each evaluate a part. Then the shape must allow the rest, and the schema itself judges it.
 */
function settleUnevaluated(schema: Schema, shapes: readonly Schema[]): readonly Schema[] {
  const { unevaluatedProperties, unevaluatedItems } = schema;
  if (unevaluatedProperties === undefined && unevaluatedItems === undefined) return shapes;
  const overlaps = offersAnyOf(schema);
  return shapes.map((shape) => {
    const isExact = !overlaps && inPlaceSubschemas(shape, ["not"]).length === 0;
    const settled = { ...shape };
    if (unevaluatedProperties !== undefined) settled.additionalProperties ??= isExact ? unevaluatedProperties : true;
    if (unevaluatedItems !== undefined && isExact && !shape.contains && !shape.items) {
      if (unevaluatedItems !== false) settled.items = asSchema(unevaluatedItems);
      else settled.maxItems = Math.min(shape.maxItems ?? Infinity, shape.prefixItems?.length ?? 0);
    }
    return settled;
  });
}

function offersAnyOf(schema: Schema): boolean {
  const target = schema[TARGET]?.schema;
  return Boolean(schema.anyOf) || inPlaceSubschemas(schema).some(offersAnyOf) || (!!target && offersAnyOf(target));
}
