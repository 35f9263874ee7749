// Small tools that are nothing but unions. Their branches share few keys and values, so they are easily mistaken for each other.

const KEYS = ["a", "b", "x-y", "x_y", "$top"];
const LEAVES = [
  { type: "string" },
  { type: "string", pattern: "^[0-9]+$" },
  { type: ["string", "null"] },
  { type: "integer" },
  { type: "boolean" },
  { enum: ["red", "green"] },
  { enum: ["", 'say "hi"'] },
  { type: "integer", enum: [1, 2] },
  { type: "object" },
  { type: "array" },
  {},
];
const TAGS = [
  ["set", "say", "add"],
  [1, 2, 3],
  ["", 'a"b', "c/d"],
];
const OTHER_KEYS = [{}, {}, { additionalProperties: false }, { additionalProperties: true }];

export function unionTool(random) {
  const some = (make) => Array.from({ length: 2 + random.below(2) }, (_, at) => make(at));
  const object = (depth, tag?) => {
    const keys = [...new Set(some(() => random.pick(KEYS)))];
    const tagged = tag === undefined ? {} : { op: { const: tag } };
    const properties = { ...tagged, ...Object.fromEntries(keys.map((key) => [key, value(depth - 1)])) };
    const required = [...Object.keys(tagged), ...keys.filter(() => random.chance(0.5))];
    return { type: "object", properties, required, ...random.pick(OTHER_KEYS) };
  };
  const objects = (depth) => {
    const tags = random.chance(0.5) ? random.pick(TAGS) : [];
    return { [random.pick(["anyOf", "oneOf"])]: some((at) => object(depth, tags[at])) };
  };
  const list = (depth) => ({ type: random.pick(["array", ["array", "null"]]), items: value(depth - 1) });
  const mixed = (depth) => ({ anyOf: some(() => value(depth - 1)) });
  const value = (depth) =>
    depth > 0 && random.chance(0.6) ? random.pick([object, objects, list, list, mixed])(depth) : random.pick(LEAVES);

  const root = random.chance(0.3) ? objects(2) : { properties: { p: random.pick([objects, mixed])(2) } };
  return { name: random.pick(["list_things", "update_thing"]), inputSchema: { type: "object", ...root } };
}
