// What `fixed` asks of the tools. It is remembered, so that a fork for each request costs little.

import { cached } from "../base/cache.js";
import { requireOption } from "../base/errors.js";
import { copyJson, isContainer, isObject, type JsonObject } from "../base/json.js";
import { orSchemaError, type SchemaError } from "../base/notes.js";
import { quote } from "../base/text.js";
import type { Provider } from "../profile/profile.js";
import { knownKeys, propertySchema } from "../schema/children.js";
import { rootKeysOf } from "../schema/properties.js";
import { shapesOf } from "../schema/shapes.js";
import { validatorFactory } from "../schema/validator.js";
import { type ConvertedTool, convertTool } from "../tool/convert.js";
import { hideKeys } from "../tool/hide.js";

/** A copy of one entry of `fixed`. Throws `invalid-option` for a value that would not arrive as it is. */
export function copyFixedValues(values: Readonly<JsonObject>, key: string): JsonObject {
  const where = `fixed[${quote(key)}]`;
  requireOption(isObject(values) && isPlain(values), `${where} must be an object of values, by property.`);
  for (const [property, value] of Object.entries(values)) {
    // Left out, it would give the property back to the model.
    requireOption(value !== undefined, `${where}.${property} is undefined.`);
    requireOption(isJson(value), `${where}.${property} is not something that JSON can hold.`);
  }
  return copyJson(values);
}

function isPlain(container: object): boolean {
  return Array.isArray(container) || Object.prototype.toString.call(container) === "[object Object]";
}

function isJson(value: unknown, above: unknown[] = []): boolean {
  if (!isContainer(value)) return value === null || Number.isFinite(value) || /string|boolean/.test(typeof value);
  const isTree = isPlain(value) && !above.includes(value);
  return isTree && Object.values(value).every((part) => isJson(part, [...above, value]));
}

/** The tools that declare each key at their root. */
export const toolsByKey = cached((tools: readonly ConvertedTool[]): ReadonlyMap<string, ConvertedTool[]> => {
  const index = new Map<string, ConvertedTool[]>();
  for (const tool of tools) {
    for (const key of rootKeysOf(tool.policy.document.root)) {
      if (!index.get(key)?.push(tool)) index.set(key, [tool]);
    }
  }
  return index;
});

/** Whether some branch of the tool's schema takes the value. Compiling each tool's validator would take far longer. */
export function admitsFixed({ policy }: ConvertedTool, key: string, value: unknown): boolean {
  const validator = validatorFactory({}, () => false).create();
  return shapesOf(policy.document.root).some(
    (shape) => knownKeys(shape).includes(key) && validator.accepts(propertySchema(shape, key), value),
  );
}

const variantsOf = cached((_: ConvertedTool) => new Map<string, ConvertedTool | SchemaError>());

/** The tool as the model gets it when `keys` are fixed, or why it cannot be offered so. */
export function variantOf(tool: ConvertedTool, keys: string[], provider: Provider): ConvertedTool | SchemaError {
  const name = JSON.stringify(keys.toSorted());
  const variant = variantsOf(tool).get(name) ?? orSchemaError(() => convertTool(hideKeys(tool, keys), provider));
  variantsOf(tool).set(name, variant);
  return variant;
}
