import type { JsonType, Schema } from "./schema.js";

/**
 * A copy of a schema that has one scalar type and at most a title, a description and a scalar default, or `undefined`
 * for any other. Two thirds of all real nodes are such, and they mean the same in every draft and dialect.
 */
export function copyPlainScalar(
  schema: Readonly<Record<string, unknown>>,
  readText = (text: string): string => text,
): Schema | undefined {
  const copy: Schema = {};
  for (const keyword in schema) {
    const value = schema[keyword];
    if (keyword === "type" && isScalarType(value)) copy.type = value;
    else if (keyword === "description" && typeof value === "string") copy.description = readText(value);
    else if (keyword === "title" && typeof value === "string") copy.title = readText(value);
    else if (keyword === "default" && typeof value === "string") copy.default = readText(value);
    else if (keyword === "default" && isJsonScalar(value)) copy.default = value;
    else return undefined;
  }
  return copy.type && copy;
}

function isScalarType(type: unknown): type is JsonType {
  return type === "string" || type === "integer" || type === "number" || type === "boolean" || type === "null";
}

function isJsonScalar(value: unknown): boolean {
  return value === null || typeof value === "boolean" || Number.isFinite(value);
}
