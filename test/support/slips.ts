// Makes a model's slips in calls that are right, and tells what became of them.
import { isDeepStrictEqual } from "node:util";
import { Ajv2020 } from "ajv/dist/2020.js";
import { clone, isObject, put } from "./random.js";
import { wireSchemaOf } from "./rules/index.js";
import { sampleArguments } from "./sample.js";

const isContainer = (value) => typeof value === "object" && value !== null;
const isText = (value) => typeof value === "string" && value.trim() !== "";

/** Each gives what stands in place of the value, or `undefined` where it does not apply. */
const VALUE_SLIPS = {
  "JSON text": (value) => (value === null ? undefined : JSON.stringify(value)),
  "{item} for a list": (value) => (Array.isArray(value) && value.length > 1 ? { item: value } : undefined),
  "{item} for a list of one": (value) =>
    Array.isArray(value) && value.length === 1 && !Array.isArray(value[0]) ? { item: value[0] } : undefined,
  "{item} for an element": (value, key) => (typeof key === "number" ? { item: value } : undefined),
  "upper case": (value) => (isText(value) && value !== value.toUpperCase() ? value.toUpperCase() : undefined),
  quotes: (value) => (isText(value) ? `'${value}'` : undefined),
  Python: (value) => (typeof value === "boolean" ? (value ? "True" : "False") : undefined),
  "a number for digits": (value) => (isText(value) && /^[1-9]\d*$/.test(value) ? Number(value) : undefined),
};

/** Each gives the entries that stand in place of one. */
const KEY_SLIPS = {
  "respelled key": (key, value) => (key === key.toUpperCase() ? [] : [[key.toUpperCase(), value]]),
  "tag in a key": (key, value) => [[`<arg_key>${key}`, value]],
  synonym: (key, value) => (key === "aliased" ? [["other_name", value]] : []),
  paths: (key, value) =>
    isContainer(value) ? Object.entries(value).map(([step, child]) => [`${key}[${step}]`, child]) : [],
};

const WHOLE_SLIPS = [
  (args) => args,
  (args) => JSON.stringify(args),
  (args) => `{}${JSON.stringify(args)}`,
  (args) => ({ arguments: args }),
  (args) => ({ input: JSON.stringify(args) }),
];

function placesIn(value, path = []) {
  if (!isContainer(value)) return [];
  const keys = Array.isArray(value) ? [...value.keys()] : Object.keys(value);
  return keys.flatMap((key) => [...placesIn(value[key], [...path, key]), [...path, key]]);
}

/** Makes one slip in place, and gives the new keys or the new value. */
function makeSlip(root, path, kind) {
  const key = path.at(-1);
  const parent = path.slice(0, -1).reduce((node, step) => node[step], root);
  if (kind in VALUE_SLIPS) {
    const value = VALUE_SLIPS[kind](parent[key], key);
    if (value !== undefined) put(parent, key, value);
    return value === undefined ? [] : [value];
  }
  const entries = isObject(parent) ? KEY_SLIPS[kind](key, parent[key]) : [];
  if (entries.length > 0) delete parent[key];
  for (const [name, value] of entries) put(parent, name, value);
  return entries.map(([name]) => name);
}

/** How often a key or a value occurs. */
function count(value, part) {
  const own = Number(isDeepStrictEqual(value, part));
  if (!isContainer(value)) return own;
  return Object.entries(value).reduce((sum, [key, child]) => sum + Number(key === part) + count(child, part), own);
}

const validators = new Map();
function wireValidator(definition) {
  const text = JSON.stringify(wireSchemaOf(definition));
  const options = { strict: false, validateFormats: false, validateSchema: false, meta: false, ownProperties: true };
  if (!validators.has(text)) validators.set(text, new Ajv2020({ ...options, logger: false }).compile(JSON.parse(text)));
  return validators.get(text);
}

/**
 * Slipped calls to one adapted tool, each with its `outcome`: "meant", "refused", "wrong", or "as written" where the
 * server's schema takes the slip itself, as an open object takes any key, so that nothing shows it to be one.
 */
export function* slippedCalls(tool, adapted, random, rounds) {
  for (let round = 0; round < rounds && adapted.definition; round++) {
    const meant = sampleArguments(tool.inputSchema, random).value;
    const wire = adapted.encode(meant);
    if (!isDeepStrictEqual(adapted.decode(wire).arguments, meant)) continue;
    const isValid = wireValidator(adapted.definition);
    const places = placesIn(wire);
    const [slipped, kinds, parts] = [clone(wire), [], []];
    for (const path of places.filter(() => random.chance(2 / places.length))) {
      const kind = random.pick(Object.keys(random.chance(0.6) ? VALUE_SLIPS : KEY_SLIPS));
      const alone = clone(wire);
      // A value that the wire allows is no slip. It means something else.
      if (makeSlip(alone, path, kind).length === 0 || (kind in VALUE_SLIPS && isValid(alone))) continue;
      parts.push(...clone(makeSlip(slipped, path, kind)));
      kinds.push(kind);
    }
    if (kinds.length === 0) continue;
    const sent = random.pick(random.chance(0.7) ? WHOLE_SLIPS.slice(0, 2) : WHOLE_SLIPS)(slipped);
    const { ok, arguments: got } = adapted.decode(sent);
    const isAsWritten = () => [...parts, "arguments", "input"].some((part) => count(got, part) > count(meant, part));
    const outcome = !ok ? "refused" : isDeepStrictEqual(got, meant) ? "meant" : isAsWritten() ? "as written" : "wrong";
    yield { outcome, kinds, meant, sent, got };
  }
}

const object = (properties, required = []) => ({ type: "object", properties, required });
const list = (items) => ({ type: "array", items });
const text = { type: "string" };
const state = { enum: ["", "open", 'say "hi"', "text/csv"] };
const cell = object({
  value: {},
  "x-y[z]": state,
  aliased: { "x-synonyms": ["other_name"] },
  done: { type: "boolean" },
});
const tagged = (tags) => ({
  anyOf: tags.map((tag, at) => object({ op: { const: tag }, value: at % 2 ? text : {}, note: text }, ["op", "value"])),
});

/** Every place in these has a carrier, a respelled member, a renamed key or a marker on some profile. */
export const rewrittenTools = [
  { rows: list(list({})), cells: list(cell), cell, id: text },
  { aliased: { ...list(cell), "x-synonyms": ["other_name"] }, "page[size]": list({}), $top: cell },
  { steps: list(tagged(["set", "say"])), numbered: tagged([1, 2]), switched: tagged([true, false]) },
  { spelled: tagged(["", 'a"b', "c/d", ">"]), level: { enum: [1, 2, 3] }, states: list(state) },
  { link: object({ to: { type: ["integer", "null"] }, data: { type: "object" }, id: text }, ["id"]) },
  { named: { type: "object", additionalProperties: cell }, open: { ...cell, additionalProperties: true } },
  { either: { anyOf: [list(cell), { type: "object" }] }, some: { anyOf: [list({}), { type: "integer" }] } },
  { tree: { $ref: "#/$defs/Node" } },
].map((properties) => ({
  name: "update_sheet",
  inputSchema: { ...object(properties), $defs: { Node: object({ value: {}, parts: list({ $ref: "#/$defs/Node" }) }) } },
}));
