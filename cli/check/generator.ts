import { isObject } from "../../src/base/json.js";
import { type Fault, RULES, type SourceFixes } from "./rules.js";

/** The fix, and for a schema that looks generated also what to change in its source, since its author writes no JSON. */
export function fixFor({ rule, fix }: Fault, schema: unknown): string {
  const generator = generatorOf(schema);
  const inSource = generator && (RULES[rule] as SourceFixes)[generator];
  return inSource ? `${fix}. If it comes from ${generator}, ${inSource}` : fix;
}

/** Zod names its draft and writes no titles. Pydantic names none, and gives titles, or a null default for `None`. */
function generatorOf(schema: unknown): keyof SourceFixes | undefined {
  if (!isObject(schema)) return undefined;
  const nodes = [schema, ...Object.values(isObject(schema.properties) ? schema.properties : {})].filter(isObject);
  const hasTitles = nodes.some(({ title }) => title !== undefined);
  if ("$schema" in schema) return hasTitles ? undefined : "Zod";
  return hasTitles || nodes.some((node) => node.anyOf && node.default === null) ? "Pydantic" : undefined;
}
