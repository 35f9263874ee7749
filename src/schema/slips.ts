// Schemas that are not quite JSON Schema, from servers that work all the same.

import { ToolwireError } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import { type OnNote, SchemaError, schemaNote } from "../base/notes.js";
import type { JsonType, Schema } from "./schema.js";

const PYTHON_TYPES = new Map<unknown, JsonType>([
  ["int", "integer"],
  ["float", "number"],
  ["str", "string"],
  ["bool", "boolean"],
  ["list", "array"],
  ["dict", "object"],
]);

/** The root to read. Throws `SchemaError` for what is no schema, and `ToolwireError` for a library's schema object. */
export function rootOf(written: unknown, report: OnNote): JsonObject {
  // A library's object that says so too is found while it is read.
  if (isObject(written) && written.type === "object") return written;
  requireJsonSchema(written);
  if (written === undefined || written === null) {
    report(schemaNote("schema-repaired", "It has no inputSchema, so it takes no arguments."));
    return { type: "object", properties: {} };
  }
  if (!isObject(written)) throw new SchemaError("tool-unreadable", "its inputSchema is not an object.");
  // The MCP SDK's servers take a bare record of Zod schemas.
  for (const key in written) if (key !== "~standard") requireJsonSchema(written[key]);
  if (written.type !== "null") return written;
  report(schemaNote("schema-repaired", 'The root\'s type is "null", which is read as "object".'));
  return { ...written, type: "object", properties: written.properties ?? {} };
}

/** No server can send a library's schema object, so it is the caller's mistake. Read as JSON, it would admit anything. */
export function requireJsonSchema(value: unknown): void {
  if (typeof value !== "function" && !(isObject(value) && isLibraryObject(value))) return;
  throw new ToolwireError(
    "invalid-option",
    "A tool's inputSchema must be plain JSON Schema, and holds a schema object of Zod or another library. " +
      "Pass that to defineTool as input, or convert it with its library, as in z.toJSONSchema(schema).",
  );
}

/** `~standard` alone does not tell, since Zod puts it on its JSON Schema too. */
function isLibraryObject(object: JsonObject): boolean {
  return (
    typeof (object.parse ?? object.validate ?? object["~run"]) === "function" ||
    Symbol.for("vercel.ai.schema") in object ||
    ("~standard" in object && Object.keys(object).join() === "~standard")
  );
}

/** A `type` with JSON's names for Python's, or `undefined` if it has none of those. */
export function fromPythonType(type: unknown): unknown {
  if (!Array.isArray(type)) return PYTHON_TYPES.get(type);
  return type.some((name) => PYTHON_TYPES.has(name)) ? type.map((name) => PYTHON_TYPES.get(name) ?? name) : undefined;
}

/** Whether it can stand where a schema belongs. */
export function isSchema(value: unknown): boolean {
  return isObject(value) || typeof value === "boolean";
}

/**
 * Sets a keyword whose subschemas hold an unknown part, which was read as "anything". Such a part matches too much, so
 * a keyword that refuses a value for matching gives way.
 */
export function setLoosely(schema: Schema, keyword: string, subschemas: unknown, source: JsonObject): void {
  if (keyword === "oneOf" && source.anyOf === undefined) schema.anyOf = subschemas as Schema[];
  else if (keyword !== "oneOf" && keyword !== "not" && keyword !== "if") schema[keyword] = subschemas;
}
