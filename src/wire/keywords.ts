// Each plain keyword is kept, described, or dropped where it tells a model nothing.
//   { type: "string", "x-mcp-header": "Region" }  →  { type: "string" }

import { copyJson } from "../base/json.js";
import { isAboutOtherType } from "../schema/keywords.js";
import type { Schema } from "../schema/schema.js";
import { type Draft, move } from "./describe.js";
import type { Dialect } from "./dialect.js";
import { spellForGrammar } from "./pattern.js";
import { fitsAsWritten, refusedOnRoot, refusesKeyword } from "./violations.js";
import type { Place, Walk } from "./walk.js";

/**
 * - `structure`: written by the rewrite for objects, arrays or enums.
 * - `rule`: judges a value as the server gets it, so it holds on the wire only where no value below is rewritten.
 * - `private`: of no use to a model.
 */
type Role = "structure" | "rule" | "private";

const ROLES = new Map<string, Role>(
  Object.entries({
    structure: "properties patternProperties additionalProperties required items prefixItems enum const",
    rule: `allOf anyOf oneOf not if then else contains minContains maxContains contentSchema propertyNames
      dependentRequired dependentSchemas minProperties maxProperties`,
    private: "x-mcp-header",
  }).flatMap(([role, keywords]) => keywords.split(/\s+/).map((keyword) => [keyword, role as Role] as const)),
);

/** Starts a draft from the keywords that need no rewrite of their own, and gives back the rules for `placeRules`. */
export function copyKeywords(shape: Schema, draft: Draft, dialect: Dialect): Schema | undefined {
  let rules: Schema | undefined;
  for (const keyword in shape) {
    const role = ROLES.get(keyword);
    const value = shape[keyword];
    if (keyword === "type") draft.wire.type = value as Schema["type"];
    else if (keyword === "description") draft.wire.description = value as string;
    else if (role === "structure" || role === "private" || (dialect.keywords && isIdle(shape, keyword))) continue;
    else if (role === "rule") rules = { ...rules, [keyword]: value };
    else if (keyword === "pattern" && dialect.grammarPatterns) copyForGrammar(value as string, draft, dialect);
    else if (refusesKeyword(dialect, shape, keyword)) move(draft, keyword, value);
    else draft.wire[keyword] = value;
  }
  return rules;
}

function copyForGrammar(written: string, draft: Draft, dialect: Dialect): void {
  const pattern = spellForGrammar(written);
  if (pattern === undefined || refusesKeyword(dialect, { pattern }, "pattern")) move(draft, "pattern", written);
  else draft.wire.pattern = pattern;
}

/** A keyword that tells a model nothing here, and so is not worth a place in the description. */
function isIdle(shape: Schema, keyword: string): boolean {
  const value = shape[keyword];
  if (keyword === "default") return value === null;
  if (keyword === "uniqueItems") return value === false;
  if (keyword === "propertyNames") return JSON.stringify(value) === '{"type":"string"}';
  return keyword === "x-synonyms" || keyword === "$comment" || isAboutOtherType(shape, keyword);
}

/** Rules stay or move together, since some mean nothing apart, and a loosened rule under `not` would tighten. */
export function placeRules(rules: Schema, draft: Draft, isRewritten: boolean, place: Place, walk: Walk): void {
  const { dialect } = walk;
  const isRefused = !place.parent && refusedOnRoot(dialect, rules).length > 0;
  if (!isRewritten && !isRefused && fitsAsWritten(rules, place.depth, dialect))
    Object.assign(draft.wire, copyJson(rules));
  else for (const keyword in rules) if (!isIdle(rules, keyword)) move(draft, keyword, rules[keyword]);
}
