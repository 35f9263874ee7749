import { adaptTool } from "toolwire";
import { anthropic, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { adapt, blamed, integer, object, received, text, toolOf } from "../support/tools.js";

const sentAs = (schema, profile, rest = {}) =>
  adapt(toolOf("read", { field: schema }, { required: ["field"], ...rest }), profile).schema.properties.field;

describe("every draft is read into one form", () => {
  it.each([
    [
      { type: "number", minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false },
      { type: "number", exclusiveMinimum: 0, maximum: 9 },
    ],
    [
      { type: "array", items: [text], additionalItems: integer },
      { type: "array", prefixItems: [text], items: integer },
    ],
    [
      { type: "array", items: [text], additionalItems: false },
      { type: "array", prefixItems: [text], maxItems: 1 },
    ],
    [
      { dependencies: { a: ["b"], c: { required: ["d"] } } },
      { dependentRequired: { a: ["b"] }, dependentSchemas: { c: { required: ["d"] } } },
    ],
    [{ type: "string", nullable: true }, { type: ["string", "null"] }],
    [{ id: "thing", $schema: "http://json-schema.org/draft-04/schema#", type: ["string", "string"] }, text],
    [
      { type: "string", "x-mcp-header": "Region", "x-other": 1 },
      { type: "string", "x-other": 1 },
    ],
    [true, {}],
  ])("%j", (written, sent) => expect(sentAs(written, anthropic())).toEqual(sent));

  it.each(["#/definitions/a~1b", "#/definitions/c%20d", "#anchor", "item.json", "#/components/schemas/e"])(
    "follows the reference %s",
    ($ref) => {
      const definitions = {
        "a/b": integer,
        "c d": integer,
        x: { ...integer, $anchor: "anchor" },
        y: { ...integer, $id: "item.json" },
      };
      expect(sentAs({ $ref }, anthropic(), { definitions, components: { schemas: { e: integer } } })).toEqual(integer);
    },
  );

  it("keeps both descriptions of a reference", () => {
    const $defs = { id: { ...text, description: "An id." } };
    expect(sentAs({ $ref: "#/$defs/id", description: "The owner." }, gemini(), { $defs }).description).toBe(
      "The owner.\nAn id.",
    );
  });

  it.each([
    { type: "text" },
    { required: true },
    { minLength: -1 },
    { properties: null },
    { anyOf: [] },
    { description: 7 },
    { discriminator: { mapping: { a: "#/$defs/A" } } },
  ])("ignores %j, with a note", (schema) => {
    const { notes, schema: sent } = adapt(toolOf("read", { field: { title: "Kept", ...schema } }), anthropic());
    expect(sent.properties.field).toEqual({ title: "Kept" });
    expect(notes).toMatchObject([{ tool: "list_things", code: "keyword-ignored", path: "/field" }]);
  });

  it("gives no definition where a schema is not one", () => {
    const { definition, notes, decode, encode } = adaptTool(
      toolOf("read", { field: { anyOf: ["string"] } }),
      anthropic(),
    );
    expect([definition, notes[0].code, notes[0].path, decode({}).ok]).toEqual([
      undefined,
      "tool-unreadable",
      "/field",
      false,
    ]);
    expect(() => encode({})).toThrow(/not a schema/);
  });
});

describe("GPT is offered null", () => {
  it("in a definition that always says strict: false", () => {
    const tool = {
      ...toolOf(
        "read",
        { id: text, tags: { type: "array" }, state: { enum: ["a"], description: "State." } },
        { required: ["id"] },
      ),
      description: "Lists.",
    };
    expect(adaptTool(tool, openaiResponses()).definition).toStrictEqual({
      type: "function",
      name: "list_things",
      description: "Lists.",
      strict: false,
      parameters: object(
        {
          id: text,
          tags: { type: ["array", "null"], items: {} },
          state: { description: "State.", anyOf: [{ enum: ["a"] }, { type: "null" }] },
        },
        { required: ["id"] },
      ),
    });
  });

  it.each([
    { const: "a" },
    { $ref: "#/$defs/id" },
    { $ref: "#" },
    { allOf: [text, { minLength: 1 }] },
    { oneOf: [text, integer] },
    { not: { type: "null" } },
    false,
  ])("beside %j", async (schema) => {
    const adapted = adapt(
      toolOf("write", { must: { $ref: "#/$defs/id" }, may: schema }, { required: ["must"], $defs: { id: text } }),
      openaiChat(),
    );
    const fits = await validatorFor(adapted.schema);
    expect([fits({ must: "a", may: null }), fits({ must: null })]).toEqual([true, false]);
    expect(received(adapted.decode({ must: "a", may: null }))).toEqual({ must: "a" });
  });

  it("nowhere in a tool that has a clearing null, whose description says to omit instead", () => {
    const tool = toolOf("write", { title: text, meta: object({ owner: { type: ["string", "null"] } }) });
    const { definition, codes } = adapt(tool, openaiResponses());
    expect([definition.parameters, codes]).toEqual([tool.inputSchema, ["not-widened"]]);
    expect(definition.description).toMatch(/^Omit/);
  });

  it("beside a null that is only the default", () => {
    const { schema } = adapt(
      toolOf("write", { title: text, owner: { type: ["string", "null"], default: null } }),
      openaiChat(),
    );
    expect(schema.properties.title.type).toEqual(["string", "null"]);
  });

  it("with rules about presence moved into the description, and still enforced", async () => {
    const pick = object({ a: text, b: text }, { oneOf: [{ required: ["a"] }, { required: ["b"] }], maxProperties: 1 });
    const { schema, decode } = adapt(toolOf("read", { pick }), openaiChat());
    expect(schema.properties.pick.description).toBe(
      '(oneOf: [{"required":["a"]},{"required":["b"]}]; maxProperties: 1)',
    );
    expect((await validatorFor(schema))({ pick: { a: "x", b: null } })).toBe(true);
    expect([decode({ pick: { a: "x", b: null } }), decode({ pick: { a: "x", b: "y" } })].map(received)).toEqual([
      { pick: { a: "x" } },
      "refused",
    ]);
    expect(sentAs(pick, anthropic())).toEqual(pick);
  });
});

describe("what a dialect cannot say", () => {
  it.each(["^(?!-)\\w+$", "^\\p{L}+$", "^(?<all>\\w+)$"])(
    "the pattern %s is described on OpenAI, kept on Anthropic, and enforced",
    (pattern) => {
      expect(sentAs({ ...text, pattern }, openaiChat())).toEqual({ ...text, description: `(pattern: ${pattern})` });
      expect(sentAs({ ...text, pattern }, anthropic())).toEqual({ ...text, pattern });
      expect(blamed(adapt(toolOf("write", { id: { ...text, pattern } }), openaiChat()).decode({ id: "-" }))).toEqual([
        "/id",
      ]);
    },
  );

  it("an escaped bracket is no lookaround", () => {
    expect(sentAs({ ...text, pattern: "\\(?=\\\\p" }, openaiChat()).pattern).toBe("\\(?=\\\\p");
  });

  it("a root union becomes one object, and the original still decides", () => {
    const branch = (kind, key) =>
      object({ kind: { const: kind }, [key]: text }, { required: ["kind", key], additionalProperties: false });
    const { definition, decode } = adapt(
      { name: "add_art", inputSchema: { oneOf: [branch("file", "path"), branch("link", "url")] } },
      anthropic(),
    );
    expect(definition.input_schema).toEqual(
      object(
        { kind: { enum: ["file", "link"] }, path: text, url: text },
        { required: ["kind"], additionalProperties: false },
      ),
    );
    expect(definition.description).toContain('"required":["kind","url"]');
    expect([decode({ kind: "link", url: "u" }).ok, decode({ kind: "link", path: "p" }).ok]).toEqual([true, false]);
  });

  it("a value that only an open branch takes still travels through a merged root", () => {
    const tool = { name: "add_art", inputSchema: { anyOf: [object({ size: integer }), object({ url: text })] } };
    const { schema, encode, decode } = adapt(tool, anthropic());
    expect(schema.properties.size).toEqual(integer);
    expect(encode({ size: "big" })).toEqual({ "size~": "big" });
    expect(received(decode({ "size~": "big" }))).toEqual({ size: "big" });
  });

  it("keys are renamed without collisions: at the top on Anthropic, at any depth on Gemini", () => {
    const keys = { "page[size]": integer, page_size: integer, "page size": integer };
    const tool = toolOf("read", { ...keys, inner: object(keys) });
    const renamed = ["page_size_2", "page_size", "page_size_2_2"];
    const [claude, google] = [adapt(tool, anthropic()), adapt(tool, gemini())];
    expect(Object.keys(claude.schema.properties)).toEqual([...renamed, "inner"]);
    expect(Object.keys(claude.schema.properties.inner.properties)).toEqual(Object.keys(keys));
    expect(Object.keys(google.schema.properties.inner.properties)).toEqual(renamed);
    const args = { "page[size]": 1, page_size: 2, "page size": 3, page_size_2: "undeclared" };
    expect(received(claude.decode(claude.encode(args)))).toEqual(args);
    expect(claude.decode({ "page[size]": 1, page_size_2: 2 }).error.message).toContain("given twice");
  });

  it("Gemini keeps a loop that can end, and is told of one that it would refuse", () => {
    const list = { type: "array", items: { $ref: "#/$defs/Json" } };
    const $defs = { Json: { anyOf: [text, list, { type: "object", additionalProperties: { $ref: "#/$defs/Json" } }] } };
    const { definition, schema, decode } = adapt(
      toolOf("write", { data: { $ref: "#/$defs/Json" } }, { $defs }),
      gemini(),
    );
    const [, array, map] = schema.$defs.Json.anyOf;
    expect([array, map.additionalProperties]).toEqual([
      list,
      { description: 'Must match this schema: {"$ref":"#/$defs/Json"}' },
    ]);
    expect(definition.description).toContain(JSON.stringify($defs));
    expect([decode({ data: { a: [{ b: "c" }] } }).ok, decode({ data: { a: [{ b: true }] } }).ok]).toEqual([
      true,
      false,
    ]);
  });
});

it("validates against the tool as it was given, whatever happens later to the tool or the definition", () => {
  const tool = toolOf("write", { state: { type: "string", enum: ["open"], pattern: "^o" } });
  const { definition, decode } = adaptTool(tool, anthropic());
  tool.inputSchema.properties.state.enum.push("other");
  definition.input_schema.properties.state.enum.push("other");
  expect(blamed(decode({ state: "other" }))).toEqual(["/state"]);
});
