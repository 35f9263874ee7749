import { combineDialects, type Dialect } from "../../src/wire/dialect.js";

/** What every Claude model takes, behind any API. */
export const ANTHROPIC: Dialect = {
  // "input_schema does not support oneOf, allOf, or anyOf at the top level"
  refusedAtRoot: ["oneOf", "anyOf", "allOf"],
  // Refusals are reported for top-level keys only.
  rootKeys: [/^[a-zA-Z0-9_.-]{1,64}$/],
  // "int too big to convert", as for a `maximum` of 2^63 - 1, which a double rounds up.
  lacksBigIntegers: true,
  toolNames: [/^[a-zA-Z0-9_-]{1,128}$/],
};

/** For tools with `strict: true`, from the guide to structured outputs. */
export const ANTHROPIC_STRICT: Dialect = /* @__PURE__ */ combineDialects(ANTHROPIC, {
  keywords: ["title", "default", "pattern", "minItems"],
  formats: ["date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"],
  highest: { minItems: 1 },
  // Lookaround, backreferences, word boundaries and "large" repetitions, which have no published threshold.
  refusedPatterns: [/\(\?[=!<]|\\[1-9kbBpP]|\{\d*,?\d{3,},?\d*\}/],
  // "Empty schema ({}) that accepts any JSON value is not supported."
  needsTypes: true,
  nullInType: true,
  closesObjects: true,
  // Each member is checked against the keywords beside it.
  bareEnums: true,
  // "Circular reference detected in schema definitions"
  recursion: "none",
  // The budget is small, and JSON text would spend it on a part that the grammar does not check.
  avoidsCarriers: true,
  // "Schema is too complex for compilation", where one tool takes the whole budget of either kind.
  perTool: { tools: 1, optionals: 23, unions: 15 },
  perRequest: { tools: 20, optionals: 24, unions: 16 },
});
