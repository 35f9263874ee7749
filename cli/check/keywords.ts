import { isObject, type JsonObject } from "../../src/base/json.js";
import { KEYWORDS, type Keyword } from "../../src/schema/keywords.js";
import type { Violation } from "./rules.js";

const isText = (value: unknown): value is string => typeof value === "string";

/** Those that are spent when the library reads a schema, and so are not among its `KEYWORDS`. */
const AS_WRITTEN = new Map<string, Keyword>([
  ["$defs", { holds: "map", isValid: isObject }],
  ["definitions", { holds: "map", isValid: isObject }],
  ["$schema", { isValid: isText }],
  ["$id", { isValid: (value) => isText(value) && !/#./.test(value) }],
  ["$anchor", { isValid: (value) => isText(value) && /^[a-zA-Z_][\w.-]*$/.test(value) }],
  ["dependencies", { isValid: isObject }],
]);

const FIXES = new Map([
  ["exclusiveMinimum", "write the bound itself there, as a number"],
  ["exclusiveMaximum", "write the bound itself there, as a number"],
  ["required", 'list each required key once, in the "required" of its object'],
  ["type", "use string, number, integer, boolean, array, object or null, each once"],
  ["$id", 'remove it, or use "$anchor" for a fragment'],
]);

/** What is not JSON Schema 2020-12 in one node. Providers apply that draft whatever `$schema` says. */
export function* invalidKeywords(node: JsonObject): Generator<Violation> {
  for (const [name, value] of Object.entries(node)) {
    const keyword = name.startsWith("x-") ? undefined : (KEYWORDS.get(name) ?? AS_WRITTEN.get(name));
    if (name === "items" && Array.isArray(value)) {
      const fix = 'move the list to "prefixItems", and make "items" one schema';
      yield { rule: "tuple", problem: '"items" is a list, which is how older drafts write a tuple', fix };
    } else if (keyword && !isValid(name, keyword, value)) {
      const fix = FIXES.get(name) ?? (keyword.holds ? "write an object for each schema in it" : "correct or remove it");
      yield { rule: "invalid-schema", problem: `the value of "${name}" is not valid JSON Schema`, fix };
    }
  }
}

function isValid(name: string, keyword: Keyword, value: unknown): boolean {
  if (keyword.isValid && !keyword.isValid(value)) return false;
  if ((name === "type" || name === "required") && Array.isArray(value)) return new Set(value).size === value.length;
  if (!keyword.holds) return true;
  const children = keyword.holds === "one" ? [value] : Object.values(value as object);
  return children.every((child) => isObject(child) || typeof child === "boolean");
}
