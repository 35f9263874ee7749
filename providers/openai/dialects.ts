import { combineDialects, type Dialect } from "../../src/wire/dialect.js";

/** What OpenAI's format refuses even without strict. A gateway may check these too, whatever model is behind it. */
export const OPENAI: Dialect = {
  // "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level."
  refusedAtRoot: ["oneOf", "anyOf", "allOf", "enum", "const", "not"],
  // "object schema missing properties" and "array schema missing items"
  rootNeedsProperties: true,
  arraysNeedItems: true,
  // Lookaround, and what Python's `re` lacks: named groups, `\p`, `\0`, `\k`, `\c`, `\u{…}` and empty classes.
  refusedPatterns: [/\(\?[=!<]|\\[pP0kc]|\\u\{|\[\^?\]/],
  toolNames: [/^[a-zA-Z0-9_-]{1,128}$/],
  // "is reserved for use by this model"
  reservedNames: ["python"],
  // With `strict: false`, only `\p` is known to be refused on every route.
  disputed: { refusedPatterns: [/\\[pP]/] },
};

/** Chat Completions takes fewer tools, and shorter names. */
export const OPENAI_CHAT: Dialect = /* @__PURE__ */ combineDialects(OPENAI, {
  maxTools: 128,
  toolNames: [/^[a-zA-Z0-9_-]{1,64}$/],
  // The SDK says 64 characters, and users report that 128 are taken.
  disputed: { toolNames: undefined },
});

/** GPT models fill in what they do not need. Null gives them a filler that can be told from a value. */
export const GPT: Dialect = { optional: "nullable" };

/** For tools with `strict: true`, from the guide to structured outputs. */
export const GPT_STRICT: Dialect = {
  optional: "required",
  // Not `default`, which Azure refuses.
  keywords: [
    "title",
    "pattern",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
  ],
  formats: ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"],
  // "schema must have a 'type' key"
  needsTypes: true,
  nullInType: true,
  // "'additionalProperties' is required to be supplied and to be false."
  closesObjects: true,
  // A quote or a line break "is not allowed in string literals". Keys become literals too, and `""` is unverified.
  refusedMembers: [/^$|["\n\r]/],
  keys: [/^[^"\n\r]*$/],
  lacksConst: true,
  // "enum value A does not validate against" the keywords beside it.
  bareEnums: true,
  // Ten levels are allowed, and the last is kept for `{"set_null": true}`.
  maxDepth: 9,
  perSchema: {
    properties: 5_000,
    characters: 120_000,
    members: 1_000,
    longEnumMembers: 250,
    longEnumCharacters: 15_000,
  },
};
