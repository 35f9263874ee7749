// Sizes: counts a wire schema against a provider's limits. It rewrites nothing.
//   { properties: { a: { type: ["string", "null"] } } }  →  1 property, 1 optional, 1 union

import { isRequired } from "../schema/children.js";
import { subschemasOf } from "../schema/keywords.js";
import { type Schema, TARGET } from "../schema/schema.js";
import type { Cost, SchemaLimits } from "./dialect.js";

/** The counts that providers put limits on, for one schema. */
export interface Tally {
  properties: number;
  characters: number;
  enums: { members: number; characters: number }[];
}

/** Counts a wire schema. */
export function tally(root: Schema): Tally {
  const total: Tally = { properties: 0, characters: 0, enums: [] };
  const count = (schema: Schema): void => {
    const { properties, items, anyOf, enum: members } = schema;
    if (members) {
      const characters = members.reduce((sum: number, member) => sum + String(member).length, 0);
      total.enums.push({ members: members.length, characters });
      total.characters += characters;
    }
    for (const key in properties) {
      total.properties++;
      total.characters += key.length;
      count(properties[key] as Schema);
    }
    if (items) count(items);
    if (anyOf) for (const branch of anyOf) count(branch);
  };
  count(root);
  for (const [name, definition] of Object.entries((root.$defs ?? {}) as Record<string, Schema>)) {
    total.characters += name.length;
    count(definition);
  }
  return total;
}

/** What a strict tool uses up of its request's budget. */
export function costOf(root: Schema): Cost {
  const optionalsIn = (node: Schema): number =>
    Object.keys(node.properties ?? {}).filter((key) => !isRequired(node, key)).length;
  return {
    tools: 1,
    optionals: sumOverUses(root, optionalsIn),
    unions: sumOverUses(root, ({ anyOf, type }) => Number(anyOf !== undefined || Array.isArray(type))),
  };
}

/** Adds up a count over a wire schema. A definition counts at each use, and no loop is gone round twice. */
function sumOverUses(root: Schema, count: (node: Schema) => number): number {
  const sums = new Map<Schema, number>();
  const sum = (node: Schema): number => {
    const target = node[TARGET]?.schema;
    if (!target) return subschemasOf(node).reduce((total, child) => total + sum(child), count(node));
    if (!sums.has(target)) sums.set(target, 0).set(target, sum(target));
    return sums.get(target) as number;
  };
  return sum(root);
}

/** The highest `maxItems` that may stay if all that stay are to add up to `limit` at most, or `undefined` if all may. */
export function highestMaxItems(root: Schema, limit: number): number | undefined {
  const bounds = new Set<number>();
  const sumUpTo = (highest: number): number =>
    sumOverUses(root, ({ maxItems = 0 }) => {
      bounds.add(maxItems);
      return maxItems <= highest ? maxItems : 0;
    });
  if (sumUpTo(Infinity) <= limit) return undefined;
  const ascending = [...bounds].sort((first, second) => first - second);
  return ascending[ascending.findIndex((bound) => sumUpTo(bound) > limit) - 1] ?? 0;
}

/** Whether a provider with these limits takes a schema of this size. */
export function fitsSchemaLimits({ properties, characters, enums }: Tally, limits: SchemaLimits): boolean {
  const fits = (count: number, limit = Infinity): boolean => count <= limit;
  const members = enums.reduce((sum, found) => sum + found.members, 0);
  return (
    fits(properties, limits.properties) &&
    fits(characters, limits.characters) &&
    fits(members, limits.members) &&
    enums.every(
      (found) => fits(found.members, limits.longEnumMembers) || fits(found.characters, limits.longEnumCharacters),
    )
  );
}

/** What is left of `budget` after `cost`, or `undefined` if it does not fit. */
export function spend(budget: Cost, cost: Cost): Cost | undefined {
  const left = {
    tools: budget.tools - cost.tools,
    optionals: budget.optionals - cost.optionals,
    unions: budget.unions - cost.unions,
  };
  return left.tools >= 0 && left.optionals >= 0 && left.unions >= 0 ? left : undefined;
}
