// What probes are made from. A dialect's own rules pick the samples that break them.

import { getOwn, type JsonObject } from "../../src/base/json.js";

/** The plainest value. */
export const TEXT = { type: "string" };
const NUMBER = { type: "number" };
const LIST = { type: "array", items: TEXT };
const MAP = { type: "object", additionalProperties: TEXT };

/** For each keyword, a valid value and the least that must stand beside it. */
const USES: Record<string, [value: unknown, beside: JsonObject]> = {
  title: ["Title", TEXT],
  default: ["a", TEXT],
  examples: [["a"], TEXT],
  pattern: ["^a+$", TEXT],
  minLength: [1, TEXT],
  maxLength: [9, TEXT],
  minimum: [1, NUMBER],
  maximum: [9, NUMBER],
  exclusiveMinimum: [1, NUMBER],
  exclusiveMaximum: [9, NUMBER],
  multipleOf: [2, NUMBER],
  minItems: [1, LIST],
  maxItems: [9, LIST],
  uniqueItems: [true, LIST],
  prefixItems: [[TEXT], LIST],
  contains: [TEXT, LIST],
  minContains: [1, { ...LIST, contains: TEXT }],
  maxContains: [9, { ...LIST, contains: TEXT }],
  minProperties: [1, MAP],
  maxProperties: [9, MAP],
  not: [{ enum: ["a"] }, TEXT],
  oneOf: [[TEXT, NUMBER], {}],
  allOf: [[NUMBER], {}],
};

/** The keywords that are tried where a dialect lists the only ones that it takes. */
export const COMMON_KEYWORDS = Object.keys(USES);

/** Those, and the ones that other rules speak of. */
const ALL_USES: typeof USES = { ...USES, const: ["a", TEXT], enum: [["a"], TEXT], format: ["date", TEXT] };

/** A value's schema that uses a keyword. One that is not known here, from `--unsupported`, is set to `true`. */
export function using(keyword: string, value?: unknown): JsonObject {
  const [usual, beside] = getOwn(ALL_USES, keyword) ?? [true, TEXT];
  return { ...beside, [keyword]: value ?? usual };
}

/** A word that shows in a prompt if the keyword's meaning does. A union may come out under another keyword, or none. */
export function markOf(keyword: string): string {
  return keyword.endsWith("Of") ? NUMBER.type : keyword;
}

const BRANCH = { type: "object", properties: { other: NUMBER } };

/** What each keyword may say of a root whose one property is `value`. */
export const ROOT_USES: JsonObject = {
  title: "Title",
  description: "The arguments.",
  additionalProperties: false,
  anyOf: [BRANCH],
  oneOf: [BRANCH],
  allOf: [BRANCH],
  not: { required: ["other"] },
  enum: [{ value: "a" }],
  const: { value: "a" },
};

/** The common ones, and one that JSON Schema does not define. */
export const FORMATS = ["date-time", "date", "email", "uri", "uuid", "binary"];

/** One for each piece of syntax that some engine lacks. */
export const PATTERNS = String.raw`
  ^(?=a)a$  ^(?!b)a$  ^a(?<=a)$  ^(?<name>a)$  ^(a)\1$  ^\ba$  ^\p{L}$  ^\u{61}$  ^[\0a]$  ^\cA$  ^[^]$
  ^a{1,500}$  ^a{1,2000}$  ^\d$  ^\w$  ^\s$  ^[a\-c]$`
  .trim()
  .split(/\s+/);

/** Property keys. */
export const KEYS = ["a-b", "a.b", "a b", "$a", "-a", "1a", 'a"b', "__proto__", "a".repeat(65)];

/** Members of an enum. */
export const MEMBERS = ["", 'a"b', "a\nb", "a/b"];

/** Names of tools. */
export const NAMES = ["a.b", "a/b", "1a", "a".repeat(65), "a".repeat(129)];
