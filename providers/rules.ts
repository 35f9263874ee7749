// What profiles share: the shape of a record of rules, and the options that add a user's own.

import { requireKnownKeys, requireOneOf, requireOption, requireType } from "../src/base/errors.js";
import { quote } from "../src/base/text.js";
import type { Provider } from "../src/profile/profile.js";
import { combineDialects, type Dialect, STRUCTURE } from "../src/wire/dialect.js";

/** The rules of a family of models or of a host: all of a provider but its API. */
export type Rules = Omit<Provider, "name" | "envelope">;

/** The options that every profile takes. */
export interface ProfileOptions {
  /** Further keywords to describe and not send, such as `["pattern"]`. Calls are still checked against them. */
  unsupported?: readonly string[] | undefined;
  /** Whether the model can see, and so is sent a result's images. By default its family and id decide. */
  images?: boolean | undefined;
}

/** Throws `invalid-option` for an option that is of the wrong type, or is neither among `own` nor every profile's. */
export function requireOptions(
  options: ProfileOptions & { strict?: unknown; model?: unknown },
  own: string[],
  profile: string,
): void {
  requireKnownKeys(options, [...own, "unsupported", "images"], `${profile}'s options`);
  requireOneOf(options.strict, [true, false], "strict");
  requireOneOf(options.images, [true, false], "images");
  requireType(options.model, "string", "model");
}

/** A model's id as rules test it: in lower case, with `-` for `_`, and empty where none is named. */
export function modelId(model = ""): string {
  return model.toLowerCase().replaceAll("_", "-");
}

/** A strict schema is written with these. */
const STRICT_STRUCTURE = ["additionalProperties", "enum"];

/** The rules with a user's options added. Throws `invalid-option` for an `unsupported` that it cannot honour. */
export function withOptions<Given extends Rules>(given: Given, { unsupported, images }: ProfileOptions): Given {
  const rules = images === undefined ? given : { ...given, textOnly: !images };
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

/** For a model that cannot be made to call a tool. */
export function refusingForced(model: string): Rules["refusesChoice"] {
  const remedy = `${model} refuses a forced tool choice. Choose "auto", and say in the prompt which tool to call.`;
  return (choice) => (choice === "auto" || choice === "none" ? undefined : remedy);
}
