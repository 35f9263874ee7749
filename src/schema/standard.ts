// The parts of Standard Schema and Standard JSON Schema (standardschema.dev) that toolwire uses. They are structural, so
// Zod, Valibot and ArkType fit without an import.

import { requireOption, ToolwireError } from "../base/errors.js";
import { isEmpty, isObject, type JsonObject, toPointer } from "../base/json.js";
import { messageOf } from "../base/text.js";
import { KEYWORDS } from "./keywords.js";

interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type StandardResult<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly StandardIssue[] };

/** A schema from a validation library, such as Zod 4, Valibot or ArkType. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly vendor: string;
    readonly types?: { readonly output: Output } | undefined;
    readonly validate?: (value: unknown) => StandardResult<Output> | Promise<StandardResult<Output>>;
    readonly jsonSchema?: { readonly input: (options: { readonly target: "draft-2020-12" }) => JsonObject };
  };
}

/** What a library's schema gives once it has validated a value. Plain JSON Schema has no type, and gives `Otherwise`. */
export type InferOutput<Given, Otherwise = unknown> = "$schema" extends keyof Given
  ? Otherwise
  : Given extends StandardSchema
    ? NonNullable<Given["~standard"]["types"]>["output"]
    : Otherwise;

/** A value with the library's defaults and transforms applied, or what is wrong with it. Paths are JSON Pointers. */
export type Validated = { ok: true; value: unknown } | { ok: false; issues: { path: string; message: string }[] };

/** False for plain JSON Schema, also where it has a hidden `~standard`, as the output of `z.toJSONSchema` does. */
function isLibrarySchema(schema: unknown): schema is StandardSchema {
  // ArkType's schemas are functions.
  if (!(isObject(schema) || typeof schema === "function") || !("~standard" in schema)) return false;
  const props = schema["~standard"];
  // After a trip through JSON, what is left of it can do nothing.
  if (!isObject(props) || !(typeof props.validate === "function" || props.jsonSchema)) return false;
  return Object.getPrototypeOf(schema) !== Object.prototype || Object.keys(schema).includes("~standard");
}

const REMEDIES: Record<string, string> = {
  zod: 'Use Zod 4.2 or later, from "zod" and not "zod/mini" or "zod/v3", or pass JSON Schema.',
  valibot: 'Wrap it in toStandardJsonSchema, from "@valibot/to-json-schema".',
};

/**
 * The JSON Schema of what a library's schema takes in, since that is what the model writes. Plain JSON Schema is given
 * back as it is. Throws `invalid-option`, in which `what` names the schema.
 */
export function jsonSchemaOf(schema: unknown, what: string): JsonObject {
  if (!isLibrarySchema(schema)) {
    requireOption(isObject(schema), `${what} must be JSON Schema, or a schema from Zod 4, Valibot or ArkType.`);
    const isBareShape = !isEmpty(schema) && Object.entries(schema).every(isProperty);
    requireOption(
      !isBareShape,
      `${what} lists properties with no schema around them. Wrap them in z.object(…), or in { type: "object", properties: … }.`,
    );
    return schema;
  }
  const { vendor, jsonSchema } = schema["~standard"];
  const remedy = REMEDIES[vendor] ?? "Use a version that supports Standard JSON Schema, or pass JSON Schema.";
  requireOption(jsonSchema, `${what} is a ${vendor} schema that cannot give JSON Schema. ${remedy}`);
  try {
    return jsonSchema.input({ target: "draft-2020-12" });
  } catch (cause) {
    const advice = "Take a type that JSON has, such as a string, and transform it.";
    throw new ToolwireError("invalid-option", `${what} has no JSON Schema (${messageOf(cause)}). ${advice}`, { cause });
  }
}

function isProperty([key, value]: [string, unknown]): boolean {
  return isLibrarySchema(value) || (!KEYWORDS.has(key) && isObject(value) && typeof value.type === "string");
}

/** Runs the library's own validation. It gives a promise only if the library does. Plain JSON Schema passes any value. */
export function validateWithLibrary(schema: unknown, value: unknown): Validated | Promise<Validated> {
  const result = (isLibrarySchema(schema) && schema["~standard"].validate?.(value)) || { value };
  return "then" in result ? result.then(readVerdict) : readVerdict(result);
}

/** The same, or `undefined` if a check is async. One that throws, as `new URL(text)` may, refuses the value. */
export function validateAtOnce(schema: object, value: unknown): Validated | undefined {
  try {
    const validated = validateWithLibrary(schema, value);
    if (!(validated instanceof Promise)) return validated;
    validated.catch(() => {});
    // Zod gives a promise after a throw too. Its own synchronous method tells the two apart.
    if ("safeParse" in schema && typeof schema.safeParse === "function") schema.safeParse(value);
    return undefined;
  } catch (error) {
    const message = messageOf(error);
    return /promise during synchronous/i.test(message) ? undefined : { ok: false, issues: [{ path: "", message }] };
  }
}

function readVerdict(result: StandardResult<unknown>): Validated {
  if (!result.issues) return { ok: true, value: result.value };
  // `Array.from`, since ArkType's lists are subclasses, which `map` would keep.
  const issues = Array.from(result.issues, ({ message, path = [] }) => ({
    path: toPointer(Array.from(path, (step) => String(typeof step === "object" ? step.key : step))),
    message,
  }));
  return { ok: false, issues };
}
