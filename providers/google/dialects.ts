import { combineDialects, type Dialect } from "../../src/wire/dialect.js";

/** For `parametersJsonSchema`. */
export const GEMINI: Dialect = {
  // Root unions are unverified.
  refusedAtRoot: ["oneOf", "anyOf", "allOf"],
  // "requires unspecified property"
  declaresRequired: true,
  // Not `__proto__`, which `@google/genai` loses when it copies `properties`.
  keys: [/^(?!__proto__$)[a-zA-Z_][a-zA-Z0-9_]{0,63}$/],
  // "enum[0]: cannot be empty"
  refusedMembers: [/^$/],
  // `const` is accepted and ignored, where an enum of one is followed.
  lacksConst: true,
  // "ref loops are only supported if they include optional or nullable property values"
  recursion: "escapable",
  // Some routes allow no others.
  referenceSiblings: [/^(?:\$|description$|default$)/],
  // The limit is 32, and the deepest object may still hold a union of scalars.
  maxDepth: 30,
  unionsAddDepth: true,
  // A bare INVALID_ARGUMENT from about there on (googleapis/python-genai#2170).
  maxItemsInAll: 960,
  // The error text says 512, and one Vertex page says 128.
  maxTools: 512,
  safeTools: 128,
  // The SDK says 128 characters, and Vertex 64.
  toolNames: [/^[a-zA-Z_][a-zA-Z0-9_.:-]{0,63}$/],
  disputed: {
    // No refusal is reported of these on `parametersJsonSchema`, or only on some routes.
    refusedAtRoot: undefined,
    keys: undefined,
    refusedMembers: undefined,
    referenceSiblings: undefined,
    toolNames: [/^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$/],
  },
};

/** Behind a gateway, which may move the schema to `parameters`. */
export const GEMINI_GATEWAY: Dialect = /* @__PURE__ */ combineDialects(GEMINI, {
  // "enum only allowed for STRING type"
  enumsNeedTypes: true,
});

/** For `parameters`, which is a protobuf message: what both the Gemini API and Vertex take. */
export const GEMINI_OPENAPI: Dialect = /* @__PURE__ */ combineDialects(GEMINI, {
  openApiSpelling: true,
  // "Cannot find field" for any other.
  keywords: ["title", "default", "pattern", "minLength", "maxLength", "minimum", "maximum", "minItems", "maxItems"],
  // "only 'enum' and 'date-time' are supported for STRING type"
  formats: ["date-time"],
  needsTypes: true,
  nullInType: true,
  // The SDK throws on a type of null alone.
  lacksNullType: true,
  // "items: missing field"
  arraysNeedItems: true,
  // "properties: should be non-empty for OBJECT type"
  objectsNeedProperties: true,
  // It has no `additionalProperties`.
  closesObjects: true,
  // "enum: only allowed for STRING type"
  stringEnums: true,
  // Here this one is not in dispute.
  refusedMembers: GEMINI.refusedMembers,
  bareEnums: true,
  // It has no `$ref`.
  lacksReferences: true,
});

/** What `responseJsonSchema` adds, from its notes in `@google/genai`. */
export const GEMINI_OUTPUT: Dialect = {
  // Any other is accepted and ignored, so the model would never learn of it.
  keywords: ["title", "minimum", "maximum", "minItems", "maxItems", "prefixItems", "additionalProperties"],
};

/** From Google's guide "Thought signatures": the one stand-in that both the Gemini API and Vertex take. */
export const SIGNATURE_STAND_IN = "skip_thought_signature_validator";
