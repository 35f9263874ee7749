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

/** The rewrites for objects, arrays and enums write these, except the last, which is of no use to a model. */
const LEFT_OUT = new Set([
  ...["properties", "patternProperties", "additionalProperties", "required", "items", "prefixItems", "enum", "const"],
  "x-mcp-header",
]);

/** These judge a value as the server gets it, so they hold on the wire only where no value below is rewritten. */
const RULES = new Set([
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contains", "minContains", "maxContains"],
  ...["contentSchema", "propertyNames", "dependentRequired", "dependentSchemas", "minProperties", "maxProperties"],
]);

/** Starts a draft from the keywords that need no rewrite of their own, and gives back the rules for `placeRules`. */
export function copyKeywords(shape: Schema, draft: Draft, dialect: Dialect): Schema | undefined {
  let rules: Schema | undefined;
  for (const keyword in shape) {
    const value = shape[keyword];
    if (keyword === "type") draft.wire.type = value as Schema["type"];
    else if (keyword === "description") draft.wire.description = value as string;
    else if (LEFT_OUT.has(keyword) || (dialect.keywords && isIdle(shape, keyword))) continue;
    else if (RULES.has(keyword)) rules = { ...rules, [keyword]: value };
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
