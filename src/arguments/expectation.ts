import type { Locate } from "../base/diagnostics.js";
import { childPointer, getOwn } from "../base/json.js";
import { clip, quote } from "../base/text.js";
import { isAnnotation, KEYWORDS, pickKeywords } from "../schema/keywords.js";
import { type JsonType, membersOf, type Schema, typesOf } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";

const NOUNS: Record<JsonType, string> = {
  null: "null",
  boolean: "a boolean",
  integer: "an integer",
  number: "a number",
  string: "a string",
  array: "an array",
  object: "an object",
};

const FORMATS: Record<string, string> = {
  date: "a date, YYYY-MM-DD",
  time: "a time, hh:mm:ssZ",
  "date-time": "a date and time, YYYY-MM-DDThh:mm:ssZ",
  duration: "an ISO 8601 duration, such as P1DT2H",
  email: "an email address",
  uri: "an absolute URL",
  uuid: "a UUID",
};

/** A longer pattern beside a `format` only spells that format out, and its name tells a model more. */
const MAX_USEFUL_PATTERN_LENGTH = 60;
const MAX_CHOICES = 40;
const MAX_EXPECTATION_LENGTH = 450;

/** What a schema takes, in a phrase, spelled as the model must write it at `path`. */
export function expectation(schema: Schema, path: string, locate: Locate): string {
  const { spell } = locate(path);
  const show = (value: unknown): string => clip(JSON.stringify(spell(value) ?? null), 80);
  const phrase = (type: JsonType, shape: Schema): string => {
    if (type === "null") return show(null);
    const sample = type === "object" ? {} : type === "array" ? [] : undefined;
    if (sample) return typeof spell(sample) === "string" ? `the JSON text of ${NOUNS[type]}` : NOUNS[type];
    const format = type === "string" && (shape.pattern?.length ?? 0) > MAX_USEFUL_PATTERN_LENGTH && shape.format;
    if (!format) return NOUNS[type] + scalarRules(shape, type);
    const rules = pickKeywords(shape, (keyword) => keyword !== "pattern" && keyword !== "format");
    return (getOwn(FORMATS, format) ?? `a string in the format ${quote(format)}`) + scalarRules(rules, type);
  };
  const choices = new Set<string>();
  for (const shape of shapesOf(schema).slice(0, MAX_CHOICES + 1)) {
    const members = membersOf(shape)?.slice(0, MAX_CHOICES + 1);
    const types = typesOf(shape);
    const phrases = members?.map(show) ?? types?.map((type) => phrase(type, shape)) ?? [`a value${scalarRules(shape)}`];
    for (const choice of phrases) choices.add(choice);
  }
  const listed = [...choices];
  if (listed.length <= 2) return clip(listed.join(" or ") || "no value at all", MAX_EXPECTATION_LENGTH);
  const more = listed.length > MAX_CHOICES ? ", …" : "";
  return clip(`one of ${listed.slice(0, MAX_CHOICES).join(", ")}${more}`, MAX_EXPECTATION_LENGTH);
}

function scalarRules(shape: Schema, type?: JsonType): string {
  const applies = (keyword: string): boolean => {
    const about = KEYWORDS.get(keyword)?.about;
    if (isAnnotation(keyword) || keyword === "type" || about === "object" || about === "array") return false;
    return !about || !type || about === (type === "integer" ? "number" : type);
  };
  const spell = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  const rules = Object.keys(shape)
    .filter(applies)
    .map((keyword) => `${keyword}: ${clip(spell(shape[keyword]), 200)}`);
  return rules.length > 0 ? ` (${rules.join("; ")})` : "";
}

/** What the model calls the property `key` of the object at `path`. */
export function wireKey(path: string, key: string, locate: Locate): string {
  return locate(childPointer(path, key)).keys.at(-1) ?? key;
}

/** A rule about a whole object or array, as the schema says it, but with the wire's names. */
export function describeRule(rule: Schema, path: string, locate: Locate): string {
  const rename = (key: string): string => wireKey(path, key, locate);
  const text = JSON.stringify(rule, (keyword, value: unknown) => {
    if (keyword === "description" && typeof value === "string") return undefined;
    if (keyword === "required" && Array.isArray(value)) return value.map((key) => rename(String(key)));
    if (value !== rule.dependentRequired || !rule.dependentRequired) return value;
    return Object.fromEntries(
      Object.entries(rule.dependentRequired).map(([key, keys]) => [rename(key), keys.map(rename)]),
    );
  });
  return `must satisfy ${clip(text, MAX_EXPECTATION_LENGTH)}`;
}
