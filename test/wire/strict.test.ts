import { createToolset } from "toolwire";
import { anthropic, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { violations } from "../support/rules/index.js";
import { adapt, blamed, integer, object, received, text, toolOf } from "../support/tools.js";

const strict = openaiResponses({ strict: true });
const openApi = gemini({ dialect: "openapi" });
const many = (count, schema, prefix = "p") =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [prefix + at, schema]));

/** How a required property's value travels, having checked that it is valid there and comes back. */
async function travels(schema, value, profile = strict) {
  const adapted = adapt(toolOf("write", { field: schema }, { required: ["field"] }), profile);
  const wire = adapted.encode({ field: value });
  expect((await validatorFor(adapted.schema))(wire)).toBe(true);
  expect(received(adapted.decode(wire))).toEqual({ field: value });
  return wire.field;
}

describe("OpenAI strict", () => {
  const issue = toolOf("write", {
    title: text,
    owner: { type: ["string", "null"] },
    due: { ...text, description: "Null to clear." },
  });

  it.each([
    ["sets", { title: null, owner: "me", due: null }, { owner: "me" }],
    ["clears", { title: null, owner: { set_null: true }, due: { set_null: true } }, { owner: null, due: null }],
    ["leaves alone", { title: "T", owner: null, due: null }, { title: "T" }],
  ])("%s", async (_what, wire, args) => {
    const { schema, encode, decode } = adapt(issue, strict);
    const fits = await validatorFor(schema);
    expect([fits(wire), received(decode(wire)), encode(args)]).toEqual([true, args, wire]);
    expect(schema.properties.owner.description).toContain('the object {"set_null": true}, not in quotes');
  });

  it("takes another marker where an object has a set_null of its own", () => {
    const flags = { ...object({ set_null: { type: "boolean" } }), type: ["object", "null"] };
    const { encode, decode } = adapt(toolOf("write", { flags }), strict);
    expect(encode({ flags: null })).toEqual({ flags: { set_null_2: true } });
    expect(received(decode({ flags: { set_null: true } }))).toEqual({ flags: { set_null: true } });
  });

  it("says {} with its forced nulls, even on a write tool", () => {
    const { decode } = adapt(toolOf("write", { filter: object({ age: integer }) }), strict);
    expect([decode({ filter: { age: null } }), decode({ filter: { age: "" } })].map(received)).toEqual([
      { filter: {} },
      "refused",
    ]);
  });

  it("describes and enforces the constraints that it lacks", () => {
    const tags = { type: "array", items: { ...text, format: "uri", default: "x" }, uniqueItems: true };
    const { schema, decode } = adapt(toolOf("write", { tags }, { required: ["tags"] }), strict);
    expect(schema.properties.tags).toEqual({
      type: "array",
      description: "(uniqueItems: true)",
      items: { ...text, description: '(format: uri; default: "x")' },
    });
    expect(blamed(decode({ tags: ["a", "a"] }))).toEqual(["/tags"]);
  });

  it("moves the longest enums into descriptions to stay strict", () => {
    const members = (count) => ({ ...text, enum: Object.keys(many(count, 0)) });
    const { definition, schema, decode } = adapt(
      toolOf("read", { long: members(990), short: members(20) }, { required: ["long", "short"] }),
      strict,
    );
    expect([definition.strict, schema.properties.long.enum, schema.properties.short.enum.length]).toEqual([
      true,
      undefined,
      20,
    ]);
    expect(blamed(decode({ long: "other", short: "p0" }))).toEqual(["/long"]);
  });

  it("goes without strict, with a note, past the limit on properties", () => {
    const { definition, codes } = adapt(toolOf("read", many(5_001, text)), strict);
    expect([definition.strict, codes]).toEqual([false, ["not-strict"]]);
  });

  it("follows an override either way", () => {
    const isStrict = (profile, wanted) => adapt(issue, profile, { strict: wanted }).definition.function.strict;
    expect([isStrict(openaiChat(), true), isStrict(openaiChat({ strict: true }), false)]).toEqual([true, false]);
    expect(adapt(issue, gemini(), { strict: true }).definition).toEqual(adapt(issue, gemini()).definition);
  });
});

describe("carriers", () => {
  const map = { type: "object", additionalProperties: integer };
  const tagged = (op, value) => object({ op: { const: op }, value }, { required: ["op", "value"] });

  it.each([
    ["a free-form object", { type: "object" }, { a: [1] }, '{"a":[1]}'],
    ["an untyped value", {}, "42", '"42"'],
    ["a tuple", { type: "array", prefixItems: [integer, text] }, [1, "a"], '[1,"a"]'],
    ["only the elements of a list", { type: "array", items: map }, [{ a: 1 }], ['{"a":1}']],
    ["not a number beside a map", { anyOf: [integer, map] }, 7, 7],
    [
      "a map beside an object that is silent on its keys",
      { anyOf: [object({ a: integer }), map] },
      { a: 1, b: 2 },
      '{"a":1,"b":2}',
    ],
    ["a map beside a number", { anyOf: [integer, map] }, {}, "{}"],
    ["a whole union where text could be either", { anyOf: [text, map] }, "{}", '"{}"'],
    [
      "nothing in a branch that a tag tells apart",
      { anyOf: [tagged("a", map), tagged("b", text)] },
      { op: "b", value: "{}" },
      { op: "b", value: "{}" },
    ],
    [
      "a whole union of look-alike objects",
      { anyOf: [object({ v: map }), object({ v: text })] },
      { v: "{}" },
      '{"v":"{}"}',
    ],
    [
      "the rest of an open object",
      object({ a: text }, { additionalProperties: true }),
      { a: "x", b: 1 },
      { a: "x", other_properties: '{"b":1}' },
    ],
    ["an enum member with quotes", { enum: ['6"', "6'"] }, '6"', "6'_2"],
  ])("carry %s", async (_what, schema, value, wire) => expect(await travels(schema, value)).toEqual(wire));

  it.each([
    [{ enum: [1, "1"] }, 1, "1_2"],
    [{ enum: [1, "1"] }, "1", "1"],
    [{ enum: ["", "a"] }, "", "(empty)"],
    [{ anyOf: [{ enum: [1, 2] }, text] }, 1, 1],
    [{ const: true }, true, true],
    [{ type: ["integer", "null"], enum: [5, null] }, null, null],
  ])("on Gemini's OpenAPI dialect, %j sends %j as %j", async (schema, value, wire) =>
    expect(await travels(schema, value, openApi)).toEqual(wire),
  );

  it.each([{}, { allOf: [{ not: { const: 1 } }] }, { anyOf: [text, map] }])(
    "are explained after the description of %j, said once",
    (schema) => {
      const tool = toolOf("write", { field: { ...schema, description: "Any" } }, { required: ["field"] });
      expect(adapt(tool, strict).schema.properties.field.description).toMatch(/^Any\n(?:Any JSON value|Write it as)/);
    },
  );

  it("carry only what lies too deep", async () => {
    const nest = (levels, leaf, wrap) => (levels === 0 ? leaf : wrap(nest(levels - 1, leaf, wrap)));
    const wire = await travels(
      nest(12, text, (a) => object({ a }, { required: ["a"] })),
      nest(12, "x", (a) => ({ a })),
    );
    expect(wire).toEqual(nest(8, JSON.stringify(nest(4, "x", (a) => ({ a }))), (a) => ({ a })));
  });

  it("carry a recursion only where the dialect has none", async () => {
    const tree = object(
      { children: { type: "array", items: { $ref: "#/properties/field" } } },
      { required: ["children"] },
    );
    const value = { children: [{ children: [{ children: [] }] }] };
    expect(await travels(tree, value)).toEqual(value);
    expect(JSON.stringify(await travels(tree, value, openApi))).toContain('\\"children\\"');
  });

  it("refuse broken text by its path, and never read a blank as {}", () => {
    const decodeOn = (kind, args) =>
      adapt(
        toolOf(kind, { list: { type: "array", items: map }, filter: map }, { additionalProperties: true }),
        strict,
      ).decode(args);
    expect(decodeOn("read", { list: ["{}", "{a"] }).error.issues).toMatchObject([
      { path: "/list/1", message: expect.stringContaining("JSON") },
    ]);
    expect(decodeOn("read", { other_properties: '{"filter":{}}' }).error.issues[0].path).toBe("/other_properties");
    expect(received(decodeOn("read", { filter: "", other_properties: " " }))).toEqual({});
    expect(decodeOn("write", { filter: "", other_properties: "" }).error.issues).toHaveLength(2);
  });
});

describe("Anthropic strict", () => {
  const named = (name, properties, required = []) => ({ name, inputSchema: object(properties, { required }) });
  const strictNames = (tools, overrides?) => {
    const toolset = createToolset(tools, anthropic({ strict: true }), { overrides });
    expect(violations("anthropic", toolset.tools)).toEqual([]);
    const loose = toolset.tools.filter((tool) => !tool.strict).map(({ name }) => name);
    expect(toolset.notes.filter(({ code }) => code === "not-strict").map(({ tool }) => tool)).toEqual(loose);
    return toolset.tools.filter((tool) => tool.strict).map(({ name }) => name);
  };
  const optionals = [named("a", many(20, text)), named("b", many(5, text)), named("c", many(4, text))];

  it("spends its budgets in order, and a later tool may still fit", () => {
    expect(strictNames(optionals)).toEqual(["a", "c"]);
    expect(strictNames(Object.keys(many(25, 0)).map((name) => named(name, {})))).toHaveLength(20);
    const unions = (name, count) => named(name, many(count, { type: ["string", "null"] }), Object.keys(many(count, 0)));
    expect(strictNames([unions("a", 16), unions("b", 15), unions("c", 2)])).toEqual(["b"]);
  });

  it("serves overrides first", () => expect(strictNames(optionals, { b: { strict: true } })).toEqual(["b", "c"]));

  it("leaves a tool that would need a carrier as it is", () => {
    expect(
      strictNames([
        named("a", { data: { type: "object" } }),
        named("b", { data: {} }),
        named("c", { list: { type: "array" } }),
      ]),
    ).toEqual(["c"]);
  });
});

it("Gemini's OpenAPI dialect spells null as nullable, and keeps anyOf alone", () => {
  const tool = toolOf("write", {
    list: { type: ["array", "null"], items: text },
    id: { description: "An id.", type: ["string", "integer", "null"] },
  });
  expect(adapt(tool, openApi).definition.parameters).toEqual({
    type: "OBJECT",
    properties: {
      list: { type: "ARRAY", items: { type: "STRING" }, nullable: true },
      id: { anyOf: [{ type: "STRING", description: "An id.", nullable: true }, { type: "INTEGER" }] },
    },
  });
  expect(adapt(toolOf("read", {}), openApi).definition).toEqual({ name: "list_things" });
});
