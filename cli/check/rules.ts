import type { Violation as ViolationOf } from "../../src/wire/violations.js";

/** What to change in the code that a schema was generated from. */
export interface SourceFixes {
  Zod?: string;
  Pydantic?: string;
}

/** The names that `--ignore` takes. What each rule allows is in the providers' dialects. */
export const RULES = {
  "no-tools": {},
  "tool-count": {},
  "invalid-tool": {},
  "tool-name": {},
  "duplicate-name": {},
  root: { Zod: "make the input one z.object()", Pydantic: "make the input one model, and not a RootModel" },
  "root-union": {
    Zod: "make the input one z.object(), and put a union under one of its keys",
    Pydantic: "make the input one model, and put a union in one of its fields",
  },
  "invalid-schema": {},
  tuple: { Zod: "replace z.tuple() with z.object() or z.array()" },
  "array-items": {
    Zod: "use z.array() of a named type, in place of z.array(z.any()) or z.tuple()",
    Pydantic: "use list[…] or a model, in place of tuple[…]",
  },
  "missing-type": { Zod: "name a type, in place of z.any() or z.unknown()", Pydantic: "name a type, in place of Any" },
  "type-list": {},
  "open-object": {},
  required: {},
  keyword: {},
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
  "reference-target": {},
  "reference-sibling": {},
  recursion: {},
  depth: {},
  annotations: {},
  "output-schema": {},
  "header-mark": {},
  default: {},
  unsatisfiable: {},
  stdout: {},
} satisfies Record<string, SourceFixes>;

/** One of `RULES`. */
export type Rule = keyof typeof RULES;

/** A rule that is broken, what is wrong, and how to mend it. */
export type Violation = ViolationOf<Rule>;

/** A violation, with its JSON Pointer in the schema. */
export interface Fault extends Violation {
  path: string;
}
