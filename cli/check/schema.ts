import { isObject, type JsonObject } from "../../src/base/json.js";
import { readPattern } from "../../src/schema/pattern.js";
import { eachSchema } from "../../src/schema/traverse.js";
import { highestMaxItems } from "../../src/wire/budget.js";
import type { Dialect } from "../../src/wire/dialect.js";
import { refusedOnRoot, refusesPattern, violationsAt } from "../../src/wire/violations.js";
import { invalidKeywords } from "./keywords.js";
import { referenceFaults, requireShallow, TooDeep } from "./references.js";
import type { Fault, Violation } from "./rules.js";
import { readIfPossible } from "./values.js";

/** What makes a root one of several objects. */
const UNIONS = /^(?:oneOf|anyOf|allOf|enum|const|not|if|then|else)$/;

/** What a provider with this dialect refuses in one `inputSchema`, taken as it stands. */
export function schemaFaults(root: unknown, dialect: Dialect): Fault[] {
  if (!isObject(root)) {
    const fix = 'write { "type": "object", "properties": {} } for a tool with no arguments';
    return [{ rule: "root", path: "", problem: "its inputSchema is not an object", fix }];
  }
  const faults = [...rootFaults(root, dialect)].map((violation) => ({ path: "", ...violation }));
  const { maxItemsInAll } = dialect;
  if (maxItemsInAll && highestMaxItems(readIfPossible(root)?.root ?? {}, maxItemsInAll) !== undefined) {
    const problem = `its "maxItems" add up to more than ${maxItemsInAll}`;
    faults.push({ rule: "large-number", path: "", problem, fix: "remove the highest, and check it in the server" });
  }
  try {
    eachSchema(root, (node, path, depth) => {
      requireShallow(depth);
      const violations = [...invalidKeywords(node), ...violationsAt(respelled(node, dialect), depth + 1, dialect)];
      for (const violation of violations) faults.push({ path, ...violation });
    });
    return [...faults, ...referenceFaults(root, dialect)];
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    return [...faults, { rule: "depth", path: "", problem: error.message, fix: "flatten the schema" }];
  }
}

function* rootFaults(root: JsonObject, dialect: Dialect): Generator<Violation> {
  if (root.type !== "object")
    yield { rule: "root", problem: 'the root\'s type is not "object"', fix: 'write "type": "object"' };
  if (dialect.rootNeedsProperties && root.properties === undefined) {
    yield { rule: "root", problem: 'the root has no "properties"', fix: 'add "properties": {}' };
  }
  for (const keyword of refusedOnRoot(dialect, root)) {
    const problem = `"${keyword}" is refused at the root`;
    const fix = "declare all properties in one object, and check the rest in the server";
    yield UNIONS.test(keyword) ? { rule: "root-union", problem, fix } : { rule: "keyword", problem, fix: "remove it" };
  }
}

/** `violationsAt` expects a pattern as the library reads it, without escapes such as `\_` that providers take. */
function respelled(node: JsonObject, dialect: Dialect): JsonObject {
  const pattern = typeof node.pattern === "string" ? readPattern(node.pattern) : undefined;
  return pattern === undefined || refusesPattern(dialect, pattern) ? node : { ...node, pattern };
}
