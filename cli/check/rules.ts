import { isObject } from "../../src/base/json.js";
import type { Violation as ViolationOf } from "../../src/wire/violations.js";
import type { ProviderName } from "../command/providers.js";

/** The names that `--ignore` takes. What each rule allows is in the providers' dialects. */
export const RULES = [
  ...(["no-tools", "tool-count", "invalid-tool", "tool-name", "duplicate-name"] as const),
  ...(["root", "root-union", "invalid-schema", "tuple", "array-items", "missing-type", "type-list"] as const),
  ...(["open-object", "required", "keyword", "large-number", "pattern", "property-key", "enum-member"] as const),
  ...(["reference-target", "reference-sibling", "recursion", "depth"] as const),
  ...(["annotations", "output-schema", "header-mark", "default", "unsatisfiable", "stdout"] as const),
];

export type Violation = ViolationOf<(typeof RULES)[number]>;

/** A violation, with its JSON Pointer in the schema. */
export interface Fault extends Violation {
  path: string;
  /** Some sources say that it is accepted. */
  disputed?: boolean;
}

/** One reason why a provider, or with `"mcp"` a host, would refuse the tools. */
export interface Rejection extends Required<Fault> {
  provider: ProviderName | "mcp";
  /** The tool's name, its position if it has none, or `"*"` for the list as a whole. */
  tool: string;
}

type Library = "Zod" | "Pydantic";

/** What to change in the code that a schema was generated from. */
const SOURCE_FIXES: { [Rule in Violation["rule"]]?: Partial<Record<Library, string>> } = {
  root: { Zod: "make the input one z.object()", Pydantic: "make the input one model, and not a RootModel" },
  "root-union": {
    Zod: "make the input one z.object(), and put a union under one of its keys",
    Pydantic: "make the input one model, and put a union in one of its fields",
  },
  tuple: { Zod: "replace z.tuple() with z.object() or z.array()" },
  "array-items": {
    Zod: "use z.array() of a named type, in place of z.array(z.any()) or z.tuple()",
    Pydantic: "use list[…] or a model, in place of tuple[…]",
  },
  "missing-type": { Zod: "name a type, in place of z.any() or z.unknown()", Pydantic: "name a type, in place of Any" },
  "large-number": { Zod: "replace that bound with .refine()", Pydantic: "replace that bound with a field_validator" },
  pattern: {
    Zod: "replace .regex(), or a format such as z.hostname(), with z.string().refine()",
    Pydantic: "replace Field(pattern=…) with a field_validator",
  },
  "property-key": { Zod: "change the key in z.object()", Pydantic: "change the field's name or its alias" },
  "enum-member": {
    Zod: "change it in z.enum(), or use .optional() for no choice",
    Pydantic: "change it in the Literal or Enum, or use None for no choice",
  },
};

/** The fix, and for a schema that looks generated also what to change in its source, since its author writes no JSON. */
export function fixFor({ rule, fix }: Violation, schema: unknown): string {
  const library = generatorOf(schema);
  const inSource = library && SOURCE_FIXES[rule]?.[library];
  return inSource ? `${fix}. If it comes from ${library}, ${inSource}` : fix;
}

/** Zod names its draft and writes no titles. Pydantic names none, and gives titles, or a null default for `None`. */
function generatorOf(schema: unknown): Library | undefined {
  if (!isObject(schema)) return undefined;
  const nodes = [schema, ...Object.values(isObject(schema.properties) ? schema.properties : {})].filter(isObject);
  const hasTitles = nodes.some(({ title }) => title !== undefined);
  if ("$schema" in schema) return hasTitles ? undefined : "Zod";
  return hasTitles || nodes.some((node) => node.anyOf && node.default === null) ? "Pydantic" : undefined;
}
