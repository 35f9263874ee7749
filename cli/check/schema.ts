import { isObject, type JsonObject } from "../../src/base/json.js";
import { isAnnotation } from "../../src/schema/keywords.js";
import { readPattern } from "../../src/schema/pattern.js";
import { eachSchema } from "../../src/schema/traverse.js";
import { type Dialect, refusedOnRoot } from "../../src/wire/dialect.js";
import { refusesPattern, type Violation, violationsAt } from "../../src/wire/violations.js";
import { invalidKeywords } from "./keywords.js";
import { type Fault, referenceFaults, requireShallow, TooDeep } from "./references.js";

/** What a provider with this dialect refuses in one `inputSchema`, taken as it stands. */
export function schemaFaults(root: unknown, dialect: Dialect): Fault[] {
  if (!isObject(root)) {
    const fix = 'write { "type": "object", "properties": {} } for a tool with no arguments';
    return [{ path: "", problem: "its inputSchema is not an object", fix }];
  }
  const faults = [...rootFaults(root, dialect)].map((violation) => ({ path: "", ...violation }));
  try {
    eachSchema(root, (node, path, depth) => {
      requireShallow(depth);
      const violations = [...invalidKeywords(node), ...violationsAt(respelled(node, dialect), depth + 1, dialect)];
      for (const violation of violations) faults.push({ path, ...violation });
    });
    return [...faults, ...referenceFaults(root, dialect)];
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return [...faults, { path: "", problem: error.message, fix: "flatten the schema" }];
  }
}

function* rootFaults(root: JsonObject, dialect: Dialect): Generator<Violation> {
  if (root.type !== "object") yield { problem: 'the root\'s type is not "object"', fix: 'write "type": "object"' };
  if (dialect.rootNeedsProperties && root.properties === undefined) {
    yield { problem: 'the root has no "properties"', fix: 'add "properties": {}' };
  }
  for (const keyword of refusedOnRoot(dialect, root)) {
    const fix = isAnnotation(keyword)
      ? "remove it"
      : "declare all properties in one object, and check the rest in the server";
    yield { problem: `"${keyword}" is refused at the root`, fix };
  }
}

/** `violationsAt` expects a pattern as the library reads it, without escapes such as `\_` that providers take. */
function respelled(node: JsonObject, dialect: Dialect): JsonObject {
  const pattern = typeof node.pattern === "string" ? readPattern(node.pattern) : undefined;
  return pattern === undefined || refusesPattern(dialect, pattern) ? node : { ...node, pattern };
}
