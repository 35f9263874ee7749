// A schema for the model's answer goes the way of a tool's arguments, so its root must be an object.
//   { type: "array" }  →  { type: "object", properties: { value: { type: "array" } }, required: ["value"] }

import { ToolwireError } from "../base/errors.js";
import { asString, isEmpty, type JsonObject } from "../base/json.js";
import { DEFAULT_LIMITS as limits } from "../base/limits.js";
import { orSchemaError, SchemaError } from "../base/notes.js";
import { EVERY_PROPERTY, type Override } from "../policy/overrides.js";
import type { Provider } from "../profile/profile.js";
import { readSchema } from "../schema/read.js";
import { isComposed, shapesOf } from "../schema/shapes.js";
import { spend } from "../wire/budget.js";
import { combineDialects, type Dialect } from "../wire/dialect.js";
import { type ConvertedTool, convertTo } from "./convert.js";
import { parseTool } from "./parse.js";

/** The one property of a wrapper. */
export const WRAPPER_KEY = "value";

/** As on a tool that creates something, nothing can be erased. But a blank or a `0` is meant, and no parser's slip is expected. */
const ANSWER: Override = {
  kind: "create",
  repair: false,
  properties: { [EVERY_PROPERTY]: { blank: "value", empty: "value" } },
};

/** A schema for the answer, as a strict tool. */
export interface ConvertedOutput {
  tool: ConvertedTool;
  isWrapped: boolean;
}

/** The rules for strict tools where there are any, and what the API and the model's family add for an answer. */
export function outputDialectOf({ dialect, strictDialect, envelope, outputDialect = {} }: Provider): Dialect {
  const forTools = typeof strictDialect === "object" ? strictDialect : dialect;
  return combineDialects(forTools, envelope.output?.dialect ?? {}, outputDialect);
}

/** The most exact form that `dialect` has room for. Throws `invalid-option` for a schema that cannot be read. */
export function convertOutput(schema: JsonObject, name: string, dialect: Dialect): ConvertedOutput {
  // A tool that needs JSON text can be sent without strict. An answer has no such way out.
  const exact = { ...dialect, avoidsCarriers: false };
  const flat = { ...exact, maxDepth: 1, needsTypes: true };
  const rooted = withObjectRoot(schema);
  const attempts: [JsonObject | undefined, Dialect][] = [
    [rooted, exact],
    [rooted, flat],
    [undefined, flat],
  ];
  let fault = "It is past the provider's limits on size.";
  for (const [root, rules] of attempts) {
    const source = { name, inputSchema: root ?? wrap(schema) };
    const tool = orSchemaError(() =>
      convertTo(rules, parseTool(source, { override: ANSWER, limits, isAnswer: true }), true),
    );
    if (tool instanceof SchemaError) fault = tool.message;
    else if (fits(tool, dialect)) return { tool, isWrapped: !root };
  }
  throw new ToolwireError("invalid-option", `adaptOutput cannot use this schema: ${fault}`);
}

/** `undefined` where the answer may be anything else. A union counts as that, since at the root it would be merged. */
function withObjectRoot(schema: JsonObject): JsonObject | undefined {
  const read = orSchemaError(() => readSchema(schema, limits, () => {}));
  if (read instanceof SchemaError) return undefined;
  const [only, ...others] = shapesOf(read.root);
  const whole = read.root.type === "object" || others.length > 0 ? read.root : only;
  if (whole?.type !== "object" && !(whole?.properties && !whole.type)) return undefined;
  // Of a tool, a bare object means that it takes no arguments. Of an answer, it means any object.
  const isBare = !whole.properties && !isComposed(whole) && whole.additionalProperties === undefined;
  return isBare ? { ...schema, additionalProperties: true } : schema;
}

function wrap({ $schema, ...schema }: JsonObject): JsonObject {
  // With an `$id` of its own, the schema stays the root that its references start from.
  const $id = asString(schema.$id ?? schema.id)?.replace(/^#.*/, "") || "answer";
  return {
    ...($schema !== undefined && { $schema }),
    type: "object",
    properties: { [WRAPPER_KEY]: { ...schema, $id } },
    required: [WRAPPER_KEY],
    additionalProperties: false,
  };
}

function fits({ conversion: { schema, cost } }: ConvertedTool, { perTool, objectsNeedProperties }: Dialect): boolean {
  if (objectsNeedProperties && isEmpty(schema.properties ?? {})) return false;
  return !perTool || !cost || spend(perTool, cost) !== undefined;
}
