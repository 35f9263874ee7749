// The rules of dialects that take only part of JSON Schema. The converter rebuilds every node for those, and so never
// asks which rule a node breaks.

import { isEmpty, isObject, type JsonObject } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import type { Dialect } from "../../src/wire/dialect.js";
import { lacksEnumType } from "../../src/wire/violations.js";
import type { Violation } from "./rules.js";

/** Those that `Dialect.keywords` need not list. */
const ALWAYS_TAKEN = ["type", "description", "enum", "format", "properties", "required", "items", "anyOf", "nullable"];
/** Every generator writes these, and nothing is lost where they are dropped: only a protobuf message refuses them. */
const BOILERPLATE = ["$schema", "additionalProperties"];
const DESCRIBE = "say it in the description, and check it in the server";

/** What one node has that such a dialect refuses or drops. The root is at depth 1. */
export function* subsetViolations(node: JsonObject, depth: number, dialect: Dialect): Generator<Violation> {
  const { keywords, formats, refusedKeywords = [], openApiSpelling } = dialect;
  const settled = [...ALWAYS_TAKEN, ...refusedKeywords, ...(openApiSpelling ? [] : BOILERPLATE)];
  for (const keyword of keywords ? Object.keys(node) : []) {
    if (keywords?.includes(keyword) || settled.includes(keyword)) continue;
    const fix = keyword.startsWith("$") ? "write the schema out without it" : DESCRIBE;
    yield { rule: "keyword", problem: `${quote(keyword)} is not supported`, fix };
  }
  if (dialect.lacksReferences && !keywords && "$ref" in node && !settled.includes("$ref")) {
    yield { rule: "keyword", problem: '"$ref" is not supported', fix: "write the schema out without it" };
  }
  if (typeof node.format === "string" && formats && !formats.includes(node.format)) {
    yield { rule: "keyword", problem: `the format ${quote(node.format)} is not supported`, fix: DESCRIBE };
  }

  const isTyped = ["type", "anyOf", "oneOf", "allOf", "$ref"].some((keyword) => keyword in node);
  if (dialect.needsTypes && depth > 1 && !isTyped && !lacksEnumType(dialect, node)) {
    yield { rule: "missing-type", problem: 'a value has no "type"', fix: 'add its "type"' };
  }
  if ((openApiSpelling && Array.isArray(node.type)) || (dialect.lacksNullType && node.type === "null")) {
    yield { rule: "type-list", problem: '"type" is a list or null', fix: 'use "anyOf", or "nullable": true for null' };
  }
  if (dialect.stringEnums && Array.isArray(node.enum) && node.enum.some((member) => typeof member !== "string")) {
    yield { rule: "enum-member", problem: "an enum has a member that is no string", fix: "list strings only" };
  }
  const declaresNone = !isObject(node.properties) || isEmpty(node.properties);
  if (dialect.objectsNeedProperties && depth > 1 && node.type === "object" && declaresNone) {
    yield {
      rule: "open-object",
      problem: "an object declares no property",
      fix: "declare them, or take a string of JSON",
    };
  }
}
