// Sizes: counts a wire schema against a provider's limits. It rewrites nothing.
//   { properties: { a: { type: ["string", "null"] } } }  →  1 property, 1 optional, 1 union

import { isRequired } from "../schema/children.js";
import { subschemasOf } from "../schema/keywords.js";
import { type Schema, TARGET } from "../schema/schema.js";
import type { Cost, SchemaLimits } from "./dialect.js";

/** A wire schema's size, as providers count it. */
interface Tally {
  properties: number;
  /** The most members that one enum has. */
  longestEnum: number;
  fits: boolean;
}

/** Counts a wire schema against a provider's limits. */
export function tally(root: Schema, limits: SchemaLimits): Tally {
  const { longEnumMembers = Infinity, longEnumCharacters = Infinity } = limits;
  const total = { properties: 0, characters: 0, members: 0, longestEnum: 0, fits: true };
  const count = ({ properties, items, anyOf, enum: members }: Schema): void => {
    if (members) {
      const characters = members.reduce((sum: number, member) => sum + String(member).length, 0);
      total.fits &&= members.length <= longEnumMembers || characters <= longEnumCharacters;
      total.longestEnum = Math.max(total.longestEnum, members.length);
      total.members += members.length;
      total.characters += characters;
    }
    for (const key in properties) {
      total.properties++;
      total.characters += key.length;
      count(properties[key] as Schema);
    }
    if (items) count(items);
    anyOf?.forEach(count);
  };
  count(root);
  const definitions = root.$defs as Record<string, Schema> | undefined;
  for (const name in definitions) {
    total.characters += name.length;
    count(definitions[name] as Schema);
  }
  total.fits &&= COUNTS.every((name) => total[name] <= (limits[name] ?? Infinity));
  return total;
}

const COUNTS = ["properties", "characters", "members"] as const;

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

/** What is left of `budget` after `cost`, or `undefined` if it does not fit. */
export function spend(budget: Cost, cost: Cost): Cost | undefined {
  const left = {
    tools: budget.tools - cost.tools,
    optionals: budget.optionals - cost.optionals,
    unions: budget.unions - cost.unions,
  };
  return left.tools >= 0 && left.optionals >= 0 && left.unions >= 0 ? left : undefined;
}
