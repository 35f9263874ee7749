// For each rule of a dialect, the smallest tools that break it.
//   { arraysNeedItems: true }  →  { properties: { value: { type: "array" } } }

import { getOwn, type JsonObject } from "../../src/base/json.js";
import type { McpTool } from "../../src/base/mcp.js";
import { quote } from "../../src/base/text.js";
import type { Cost, Dialect, SchemaLimits } from "../../src/wire/dialect.js";
import { refusesKey, refusesMember, refusesPattern } from "../../src/wire/violations.js";
import { COMMON_KEYWORDS, FORMATS, KEYS, MEMBERS, markOf, NAMES, PATTERNS, ROOT_USES, TEXT, using } from "./samples.js";

/** The tools of one request, which break one rule. */
export interface Probe {
  /** The dialect's field. */
  rule: keyof Rules;
  /** How they break it. */
  breach: string;
  tools: McpTool[];
  /** What a prompt holds if the part that breaks the rule has reached it. */
  mark?: string | undefined;
}

type Breach = Omit<Probe, "rule">;
type Rules = { [Field in Exclude<keyof Dialect, "disputed">]-?: NonNullable<Dialect[Field]> };
type Breaches = { [Field in keyof Rules]: (rule: Rules[Field], dialect: Dialect) => Breach[] };

const times = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));
const many = (count: number, schema: JsonObject): JsonObject =>
  Object.fromEntries(times(count, (at) => [`p${at}`, schema]));
const words = (count: number, length = 0): JsonObject => ({
  value: { ...TEXT, enum: times(count, (at) => `m${at}`.padEnd(length, "x")) },
});
const shown = (text: string): string => (text.length > 20 ? `of ${text.length} characters` : quote(text));
const besides = (taken: readonly string[], all: string[]): string[] => all.filter((name) => !taken.includes(name));
const none = (): Breach[] => [];

/** Closed, and with every property required, so that it breaks no other rule of a strict dialect. */
function object(dialect: Dialect, properties: JsonObject = { value: TEXT }, rest: JsonObject = {}): JsonObject {
  const closed = dialect.closesObjects && !dialect.openApiSpelling && { additionalProperties: false };
  return { type: "object", properties, required: Object.keys(properties), ...closed, ...rest };
}

function toolOf(inputSchema: JsonObject, name = "get_value"): McpTool {
  return { name, description: "Gets a value.", inputSchema } as McpTool;
}

const asRoot = (breach: string, root: JsonObject, mark?: string): Breach => ({ breach, tools: [toolOf(root)], mark });
const asValue = (dialect: Dialect, breach: string, value: JsonObject, mark?: string): Breach =>
  asRoot(breach, object(dialect, { value }), mark);
const asName = (dialect: Dialect, name: string): Breach => ({
  breach: `name ${shown(name)}`,
  tools: [toolOf(object(dialect), name)],
});
const asCount = (dialect: Dialect, count: number): Breach => ({
  breach: `${count} tools`,
  tools: times(count, (at) => toolOf(object(dialect), `get_${at}`)),
});

const withKeywords = (keywords: readonly string[], dialect: Dialect): Breach[] =>
  keywords.map((keyword) => asValue(dialect, keyword, using(keyword), markOf(keyword)));
const withRootKeywords = (keywords: readonly string[], dialect: Dialect): Breach[] =>
  keywords.map((keyword) => {
    const value = getOwn(ROOT_USES, keyword) ?? true;
    const mark = keyword === "description" ? String(value) : markOf(keyword);
    return asRoot(`${keyword} at the root`, object(dialect, undefined, { [keyword]: value }), mark);
  });
const withPatterns = (patterns: string[], rule: Dialect, dialect: Dialect): Breach[] =>
  patterns
    .filter((pattern) => refusesPattern(rule, pattern))
    .map((pattern) => asValue(dialect, `pattern ${pattern}`, using("pattern", pattern), "pattern"));
const withKeys = (rule: Dialect, dialect: Dialect): Breach[] =>
  KEYS.filter((key) => refusesKey(rule, key, true)).map((key) =>
    asRoot(`key ${shown(key)}`, object(dialect, { [key]: TEXT })),
  );

/** `value` refers to a definition, and `beside` stands beside that reference. */
const withReference = (dialect: Dialect, node: JsonObject, beside: JsonObject = {}): JsonObject =>
  object(dialect, { value: { $ref: "#/$defs/node", ...beside } }, { $defs: { node } });

/** Every field must have an entry, so that no rule is added without its probe. */
const BREACHES: Breaches = {
  // A null that is only offered breaks nothing.
  optional: (rule, dialect) =>
    rule === "required" ? [asRoot("an optional property", object(dialect, undefined, { required: [] }))] : [],
  keywords: (taken, dialect) => withKeywords(besides(taken, COMMON_KEYWORDS), dialect),
  refusedKeywords: withKeywords,
  standardKeywords: (_, dialect) => [asValue(dialect, "a keyword of one's own", { ...TEXT, "x-unit": "metres" })],
  formats: (taken, dialect) =>
    besides(taken, FORMATS).map((format) => asValue(dialect, `format ${format}`, using("format", format), "format")),
  highest: (highest, dialect) =>
    Object.entries(highest).map(([keyword, most]) =>
      asValue(dialect, `${keyword} ${most + 1}`, using(keyword, most + 1), keyword),
    ),
  maxItemsInAll: (most, dialect) => [asValue(dialect, `maxItems ${most + 1}`, using("maxItems", most + 1))],
  lacksBigIntegers: (_, dialect) => [asValue(dialect, "maximum 2^64", using("maximum", 2 ** 64))],
  refusedAtRoot: withRootKeywords,
  rootKeywords: (taken, dialect) => withRootKeywords(besides(taken, Object.keys(ROOT_USES)), dialect),
  refusedPatterns: (refusedPatterns, dialect) => withPatterns(PATTERNS, { refusedPatterns }, dialect),
  anchorsPatterns: (anchorsPatterns, dialect) => withPatterns(["a"], { anchorsPatterns }, dialect),
  grammarPatterns: (grammarPatterns, dialect) => withPatterns(PATTERNS, { grammarPatterns }, dialect),

  needsTypes: (_, dialect) => [asValue(dialect, "a value with no type", {})],
  lacksNullType: (_, dialect) => [asValue(dialect, "the type null", { type: "null" })],
  arraysNeedItems: (_, dialect) => [asValue(dialect, "an array with no items", { type: "array" })],
  rootNeedsProperties: () => [asRoot("a root with no properties", { type: "object" })],
  objectsNeedProperties: (_, dialect) => [asValue(dialect, "an object with no properties", { type: "object" })],
  closesObjects: (_, dialect) => [asRoot("an open object", object(dialect, undefined, { additionalProperties: true }))],
  declaresRequired: (_, dialect) => [
    asRoot("an undeclared required key", object(dialect, undefined, { required: ["value", "other"] })),
  ],
  lacksEmptyRequired: () => [asRoot("an empty required", { type: "object", properties: {}, required: [] })],
  keys: (keys, dialect) => withKeys({ keys }, dialect),
  rootKeys: (rootKeys, dialect) => withKeys({ rootKeys }, dialect),

  lacksConst: (_, dialect) => [asValue(dialect, "const", using("const", "only_this"), "only_this")],
  refusedMembers: (_, dialect) =>
    MEMBERS.filter((member) => refusesMember(dialect, member)).map((member) =>
      asValue(dialect, `enum member ${quote(member)}`, using("enum", [member])),
    ),
  stringEnums: (_, dialect) => [asValue(dialect, "an enum of integers", { type: "integer", enum: [1, 2] })],
  enumsNeedTypes: (_, dialect) => [asValue(dialect, "an enum with no type", { enum: ["a"] })],
  bareEnums: (_, dialect) => [
    asValue(dialect, "a pattern beside an enum", { ...using("enum", ["a", "b"]), pattern: "^a$" }),
  ],

  recursion(rule, dialect) {
    const next = { $ref: "#/$defs/node" };
    const node = object(dialect, { next: rule === "none" ? { type: "array", items: next } : next });
    return [asRoot(rule === "none" ? "a recursion" : "a recursion with no way out", withReference(dialect, node))];
  },
  lacksReferences: (_, dialect) => [asRoot("a reference", withReference(dialect, TEXT))],
  referenceSiblings: (_, dialect) => [asRoot("a title beside $ref", withReference(dialect, TEXT, { title: "Title" }))],
  // The rule keeps up to two levels in reserve, for what a rewrite adds.
  maxDepth(most, dialect) {
    const nested = times(most + 3, Number).reduce<JsonObject>((value) => object(dialect, { value }), TEXT);
    return [asRoot(`${most + 3} levels`, nested)];
  },

  perSchema: (limits, dialect) =>
    pastLimits(limits).map(([breach, properties]) => asRoot(breach, object(dialect, properties))),
  perTool: pastBudget,
  perRequest: (cost, dialect) => [asCount(dialect, cost.tools + 1), ...pastBudget(cost, dialect)],
  maxTools: (most, dialect) => [asCount(dialect, most + 1)],
  safeTools: (most, dialect) => [asCount(dialect, most + 1)],
  toolNames: (rules, dialect) =>
    NAMES.filter((name) => !rules.every((rule) => rule.test(name))).map((name) => asName(dialect, name)),
  reservedNames: (names, dialect) => names.map((name) => asName(dialect, name)),

  // These say how a schema is read or written, and no request is refused for them alone.
  closesByDefault: none,
  nullInType: none,
  unionsAddDepth: none,
  avoidsCarriers: none,
  openApiSpelling: none,
};

/** The properties of a tool that is just past each limit. */
function pastLimits(limits: SchemaLimits): [string, JsonObject][] {
  const { properties, characters, members, longEnumMembers, longEnumCharacters } = limits;
  const past: [string, JsonObject][] = [];
  if (properties) past.push([`${properties + 1} properties`, many(properties + 1, TEXT)]);
  if (characters) past.push([`${characters + 1} characters`, words(1, characters + 1)]);
  if (members) past.push([`${members + 1} enum members`, words(members + 1)]);
  if (longEnumMembers && longEnumCharacters) {
    const length = Math.ceil(longEnumCharacters / longEnumMembers);
    past.push([`${longEnumMembers + 1} long enum members`, words(longEnumMembers + 1, length)]);
  }
  return past;
}

function pastBudget({ optionals, unions }: Cost, dialect: Dialect): Breach[] {
  return [
    asRoot(`${optionals + 1} optional properties`, object(dialect, many(optionals + 1, TEXT), { required: [] })),
    asRoot(`${unions + 1} unions`, object(dialect, many(unions + 1, { type: ["string", "number"] }))),
  ];
}

/** A tool that breaks no rule. If it is refused, the fault lies elsewhere: in the key, the model or the address. */
export function plainTool(dialect: Dialect): McpTool {
  return toolOf(object(dialect));
}

/** In the order of the fields above. Tools that break two rules are sent once, for the first. */
export function probesOf(dialect: Dialect): Probe[] {
  const probesFor = <Field extends keyof Rules>(rule: Field): Probe[] => {
    const value = dialect[rule] as Rules[Field] | undefined;
    return value ? BREACHES[rule](value, dialect).map((breach) => ({ rule, ...breach })) : [];
  };
  const all = (Object.keys(BREACHES) as (keyof Rules)[]).flatMap(probesFor);
  return all.filter(({ breach }, at) => all.findIndex((other) => other.breach === breach) === at);
}
