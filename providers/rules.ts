// What profiles share: the shape of a record of rules, and the option that adds a user's own.

import { requireOption } from "../src/base/errors.js";
import { quote } from "../src/base/text.js";
import type { Provider } from "../src/profile/profile.js";
import { combineDialects, type Dialect } from "../src/wire/dialect.js";

/** The rules of a family of models or of a host: all of a provider but its API. */
export type Rules = Omit<Provider, "name" | "envelope">;

/** The options that every profile takes. */
export interface ProfileOptions {
  /** Further keywords to describe and not send, such as `["pattern"]`. Calls are still checked against them. */
  unsupported?: readonly string[] | undefined;
}

/** With no such keyword there is no schema left, and nowhere to describe the rest. */
const STRUCTURE = ["type", "nullable", "description", "properties", "required", "items", "anyOf"];
/** A strict schema is written with these. */
const STRICT_STRUCTURE = ["additionalProperties", "enum"];

/** The rules with a user's `unsupported` added. Throws `invalid-option` for a list that it cannot honour. */
export function withUnsupported(rules: Rules, { unsupported }: ProfileOptions): Rules {
  if (unsupported === undefined) return rules;
  const isList = Array.isArray(unsupported) && unsupported.every((keyword) => typeof keyword === "string");
  requireOption(isList, 'unsupported must be a list of keywords, such as ["pattern"].');
  for (const keyword of unsupported) {
    requireOption(
      !STRUCTURE.includes(keyword),
      `unsupported cannot hold ${quote(keyword)}, which gives a schema its structure.`,
    );
  }
  const own: Dialect = {
    refusedKeywords: unsupported,
    ...(unsupported.includes("const") && { lacksConst: true }),
    ...((unsupported.includes("$ref") || unsupported.includes("$defs")) && { lacksReferences: true }),
  };
  const needed = STRICT_STRUCTURE.find((keyword) => unsupported.includes(keyword));
  const forStrict = needed ? `Sent without strict, which needs the unsupported keyword ${quote(needed)}.` : own;
  return {
    ...rules,
    dialect: combineDialects(rules.dialect, own),
    ...(rules.knownDialect && { knownDialect: combineDialects(rules.knownDialect, own) }),
    ...(rules.strictDialect && { strictDialect: combineStrict(rules.strictDialect, forStrict) }),
  };
}

/** Like `combineDialects`, except that a reason why there is no strict mode beats every dialect. */
export function combineStrict(...parts: (Dialect | string)[]): Dialect | string {
  return parts.find((part) => typeof part === "string") ?? combineDialects(...(parts as Dialect[]));
}
