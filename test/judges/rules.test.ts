import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { type Family, type Target, violations, wireSchemaOf } from "../support/rules/index.js";

type Fields = Record<string, unknown>;

const text = { type: "string" };
const link = { $ref: "#/$defs/node" };
const object = (properties: Fields, rest: Fields = {}) => ({ type: "object", properties, ...rest });
const closed = (properties: Fields, rest: Fields = {}) =>
  object(properties, { required: Object.keys(properties), additionalProperties: false, ...rest });
const list = (items: unknown, rest: Fields = {}) => ({ type: "array", items, ...rest });
const matching = (pattern: string) => ({ type: "string", pattern });
const choice = (members: unknown[]) => ({ type: "string", enum: members });
const times = <Item>(count: number, make: (name: string) => Item) =>
  Array.from({ length: count }, (_, index) => make(`n${index}`));
const many = (count: number, schema: unknown) => Object.fromEntries(times(count, (name) => [name, schema]));
const nested = (levels: number, wrap: (inner: Fields) => Fields): Fields =>
  levels === 0 ? text : wrap(nested(levels - 1, wrap));

const responsesTool = (fields: Fields = {}) => ({
  type: "function",
  name: "find",
  parameters: closed({}),
  strict: false,
  ...fields,
});
const chatTool = (fields: Fields = {}) => ({ type: "function", function: { name: "find", strict: false, ...fields } });
const claudeTool = (fields: Fields = {}) => ({ name: "find", input_schema: closed({}), ...fields });
const declarations = (...entries: Fields[]) => [
  { functionDeclarations: entries.map((fields) => ({ name: "find", ...fields })) },
];
const namespace = (fields: Fields = {}) => ({
  type: "namespace",
  name: "crm",
  description: "Customers",
  tools: [responsesTool()],
  ...fields,
});

const judges = {
  responses: (parameters: Fields) => violations("openai-responses", [responsesTool({ parameters })]),
  chat: (parameters: Fields) => violations("openai-chat", [chatTool({ parameters })]),
  responsesStrict: (parameters: Fields) =>
    violations("openai-responses", [responsesTool({ parameters, strict: true })]),
  chatStrict: (parameters: Fields) => violations("openai-chat", [chatTool({ parameters, strict: true })]),
  claude: (schema: Fields) => violations("anthropic", [claudeTool({ input_schema: schema })]),
  claudeStrict: (schema: Fields) => violations("anthropic", [claudeTool({ input_schema: schema, strict: true })]),
  gemini: (schema: Fields) => violations("gemini", declarations({ parametersJsonSchema: schema })),
  openApi: (parameters: Fields) => violations("gemini", declarations({ parameters })),
};
type Dialect = keyof typeof judges;

const ACCEPTED = null;
/** A case, and the words of the complaint that it must draw. */
type Row<Subject> = [title: string, subject: Subject, complaint: string | typeof ACCEPTED];

function judgeRows<Subject>(judge: (subject: Subject) => string[], rows: Row<Subject>[]) {
  for (const [title, subject, complaint] of rows) {
    if (complaint === ACCEPTED) it(`accepts ${title}`, () => expect(judge(subject)).toEqual([]));
    else it(`rejects ${title}`, () => expect(judge(subject)).toContainEqual(expect.stringContaining(complaint)));
  }
}

function schemas(dialects: Dialect[], rows: Row<Fields>[]) {
  describe.each(dialects)("%s", (dialect) => judgeRows(judges[dialect], rows));
}

function requests(target: Target, rows: Row<unknown>[]) {
  describe(target, () => judgeRows((tools) => violations(target, tools), rows));
}

const one = (schema: unknown, rest: Fields = {}) => closed({ value: schema }, rest);
const refusedKeywords = (keywords: Fields) =>
  Object.entries(keywords).map(
    ([keyword, value]): Row<Fields> => [keyword, one({ ...text, [keyword]: value }), `${keyword} is not allowed`],
  );
const refusedAtRoot = (keywords: Fields) =>
  Object.entries(keywords).map(
    ([keyword, value]): Row<Fields> => [
      `a root ${keyword}`,
      one(text, { [keyword]: value }),
      `${keyword} is not allowed at the root`,
    ],
  );

describe("schemas", () => {
  schemas(
    ["responses", "chat", "responsesStrict", "chatStrict", "claude", "claudeStrict", "gemini"],
    [
      ["a tool with no arguments", closed({}), ACCEPTED],
      [
        "properties named like keywords",
        closed({ type: text, oneOf: text, properties: closed({ required: text }) }),
        ACCEPTED,
      ],
      ["a shared definition", closed({ from: link, to: link }, { $defs: { node: text } }), ACCEPTED],
      ["an escaped reference", one({ $ref: "#/$defs/a~1b%20c" }, { $defs: { "a/b c": text } }), ACCEPTED],
      ["a root that is no object", text, 'type "object"'],
      ...refusedAtRoot({ oneOf: [{}], anyOf: [{}], allOf: [{}] }),
      ["tuple items", one(list([text])), "not valid JSON Schema"],
      ["a boolean bound", one({ type: "number", exclusiveMinimum: true }), "not valid JSON Schema"],
      ["a boolean required", one({ ...text, required: true }), "not valid JSON Schema"],
      ["a dangling reference", one(link), "dangling"],
      ["a reference to an inherited key", one({ $ref: "#/__proto__" }), "dangling"],
      ["a remote reference", one({ $ref: "other.json" }), "remote"],
      ["x-mcp-header", one({ ...text, "x-mcp-header": "Region" }), "x-mcp-header"],
    ],
  );

  const lookalike = { $ref: "#/gone", type: "array", "x-mcp-header": "Region", required: ["gone"] };
  schemas(
    ["responses", "chat", "claude", "gemini"],
    [
      [
        "data that looks like a schema",
        one({ default: lookalike, const: lookalike, enum: [lookalike], examples: [lookalike] }),
        ACCEPTED,
      ],
      ["a draft-07 label", one(text, { $schema: "http://json-schema.org/draft-07/schema#" }), ACCEPTED],
      ["nested combinators and unknown keywords", one({ oneOf: [text, { not: text }], "x-order": 1 }), ACCEPTED],
      ["a fault under a property named default", object({ default: link }), "dangling"],
    ],
  );

  schemas(
    ["responses", "chat"],
    [
      ...refusedAtRoot({ enum: [{}], not: text, const: {} }),
      ["a bare root", { type: "object" }, "must have properties"],
      ["a bare nested object", one({ type: "object" }), ACCEPTED],
      ["prefixItems without items", one({ type: ["array", "null"], prefixItems: [text] }), "must have items"],
      ["lookahead", one(matching("^(?!a)")), "lookaround"],
      ["lookbehind in patternProperties", one({ patternProperties: { "(?<=a)b": text } }), "lookaround"],
      ["a named group", one(matching("(?<year>a)")), "named group"],
      ["a NUL escape", one(matching("[^\\0]")), "NUL"],
      ["a broken pattern", one(matching("(")), "invalid syntax"],
      ...["\\p{L}", "[\\P{L}]", "\\u{1F600}", "[\\w-.]", "[^]"].map(
        (pattern): Row<Fields> => [pattern, one(matching(pattern)), "Python"],
      ),
      ["a pattern that only resembles those", one(matching("^\\\\p[(?=]\\(?!(a)\\1[\\w.-][a-z-\\d]$")), ACCEPTED],
    ],
  );

  schemas(
    ["responsesStrict", "chatStrict", "claudeStrict"],
    [
      ["a union with null", one({ anyOf: [choice(["a"]), { type: "null" }], description: "A" }), ACCEPTED],
      ["an open object", one(object({})), "additionalProperties must be false"],
      ["a map", one(object({}, { additionalProperties: text })), "additionalProperties must be false"],
      ["an untyped value", one({ description: "Anything" }), "must have a type"],
      ["a bare const", one({ const: "a" }), "must have a type"],
      ["a boolean schema", one(list(true)), "boolean schema"],
      ["an unknown format", one({ ...text, format: "color" }), "format color"],
      ...refusedKeywords({
        oneOf: [text],
        not: text,
        if: text,
        dependentRequired: {},
        patternProperties: {},
        propertyNames: text,
        maxProperties: 1,
        prefixItems: [text],
        uniqueItems: true,
        contains: text,
        contentEncoding: "base64",
        $anchor: "a",
        $id: "a",
        nullable: true,
        "x-order": 1,
      }),
    ],
  );

  const padded = (count: number, width: number) => choice(times(count, (name) => name.padEnd(width, "x")));
  schemas(
    ["responsesStrict", "chatStrict"],
    [
      ["bounds", one(list({ ...text, maxLength: 3, format: "date" }, { maxItems: 2 })), ACCEPTED],
      ["recursion", one(list({ $ref: "#" })), ACCEPTED],
      ["a nullable enum", one({ type: ["string", "null"], enum: ["a", null] }), ACCEPTED],
      ...refusedKeywords({ allOf: [text], default: "a" }),
      ["an optional property", one(text, { required: [] }), "required must list value"],
      ["an undeclared required name", closed({}, { required: ["gone"] }), "undeclared"],
      ["an object without properties", one({ type: "object", additionalProperties: false }), "must have properties"],
      ["format uri", one({ ...text, format: "uri" }), "format uri"],
      ["a nullable enum without null", one({ type: ["string", "null"], enum: ["a"] }), "must list null"],
      ["an enum member of another type", one(choice([1])), "sibling"],
      ["an enum member out of bounds", one({ ...choice(["abc"]), maxLength: 2 }), "sibling"],
      ["a quote in an enum", one(choice(['5"'])), "quote"],
      ["a newline in a const", one({ ...text, const: "a\nb" }), "newline"],
      ["a described reference", one({ ...link, description: "A" }, { $defs: { node: text } }), "beside $ref"],
      ["a reference to a property", closed({ from: text, to: { $ref: "#/properties/from" } }), "top-level"],
      ["5,000 properties", closed(many(5000, text)), ACCEPTED],
      ["5,001 properties", closed(many(5001, text)), "5000 properties"],
      ["10 levels", nested(10, one), ACCEPTED],
      ["11 levels, through arrays and a reference", one(link, { $defs: { node: nested(10, list) } }), "10 levels"],
      ["1,001 enum values", closed(many(7, padded(143, 1))), "1000 enum values"],
      ["too many characters", one(padded(121, 1000)), "120000 characters"],
      ["250 long enum members", one(padded(250, 61)), ACCEPTED],
      ["251 long enum members", one(padded(251, 61)), "large enum"],
    ],
  );

  schemas(
    ["claude"],
    [
      ["a bare root", { type: "object" }, ACCEPTED],
      ["any nested key or pattern", one(object({ "filter[id]": matching("(?=\\p{L})") })), ACCEPTED],
      ["an odd top-level key", object({ $top: text }), "property key"],
      ["a long top-level key", object({ ["k".repeat(65)]: text }), "property key"],
    ],
  );

  schemas(
    ["claudeStrict"],
    [
      [
        "optional properties, defaults and uri",
        one({ ...text, format: "uri", default: "a:b" }, { required: [] }),
        ACCEPTED,
      ],
      ["a described reference", one({ ...link, description: "A" }, { $defs: { node: text } }), ACCEPTED],
      ["an array without items", one({ type: "array", minItems: 1 }), ACCEPTED],
      ["a plain allOf", one({ allOf: [text, matching("^a{1,100}$")] }), ACCEPTED],
      ...refusedKeywords({ minimum: 1, multipleOf: 2, maxLength: 1, maxItems: 1, examples: [], $comment: "A" }),
      ["minItems 2", one(list(text, { minItems: 2 })), "0 or 1"],
      ["an object literal", one({ ...closed({}), const: {} }), "scalar"],
      ["enum beside a type array", one({ type: ["string", "null"], enum: ["a", null] }), "type array"],
      ["anyOf beside type", one({ ...text, anyOf: [text] }), "beside anyOf"],
      ["a union among allOf members", one({ allOf: [text, { anyOf: [text] }] }), "several allOf"],
      ["allOf of two types", one({ allOf: [text, { type: "number" }] }), "conflict"],
      ["allOf of two closed objects", one({ allOf: [one(text), closed({})] }), "conflict"],
      ["recursion", one(list({ $ref: "#" })), "recursion"],
      ["lookaround", one(matching("(?=a)")), "lookaround"],
      ["a backreference", one(matching("(a)\\1")), "backreference"],
      ["a word boundary", one(matching("\\ba")), "word boundary"],
      ["a large repetition", one(matching("a{1,2000}")), "large repetition"],
      ["24 optional parameters", closed(many(24, text), { required: [] }), ACCEPTED],
      [
        "a definition that is over budget when used twice",
        closed(many(2, link), { $defs: { node: closed(many(13, text), { required: [] }) } }),
        "24 optional",
      ],
      ["16 unions", closed(many(16, { anyOf: [text] })), ACCEPTED],
      ["17 unions", closed(many(17, { type: ["string", "null"] })), "16 union"],
    ],
  );

  const plain = (schema: unknown) => object({ value: schema });
  schemas(
    ["gemini", "openApi"],
    [
      ["an undeclared required name", object({ a: text }, { required: ["toString"] }), "undeclared"],
      [
        "a branch that requires its parent's property",
        plain(object({ a: text }, { anyOf: [{ required: ["a"] }] })),
        "undeclared",
      ],
      ["an empty enum member", plain(choice(["a", ""])), "must not be empty"],
      ["an odd nested key", plain(list(object({ "a-b": text }))), "property key"],
      ["32 levels", nested(31, plain), ACCEPTED],
      ["33 levels", nested(32, plain), "32 levels"],
    ],
  );

  const looping = (node: Fields) => one(link, { $defs: { node } });
  schemas(
    ["gemini"],
    [
      ["a loop through an optional property", looping(plain(link)), ACCEPTED],
      ["a loop through a possibly empty array", looping(one(list(link))), ACCEPTED],
      ["a loop through a non-empty array", looping(list(link, { minItems: 1 })), "loop"],
      ["a loop through a nullable property", looping(one({ anyOf: [link, { type: "null" }] })), "loop"],
      [
        "a loop through a map",
        looping({ anyOf: [list(link), { type: "object", additionalProperties: link }] }),
        "loop",
      ],
      ["a described reference", one({ ...link, description: "A" }, { $defs: { node: text } }), "beside $ref"],
    ],
  );

  schemas(
    ["openApi"],
    [
      [
        "upper-case types",
        {
          type: "OBJECT",
          properties: {
            tags: { type: "ARRAY", maxItems: "3", items: { type: "STRING", enum: ["a"], nullable: true } },
          },
        },
        ACCEPTED,
      ],
      ["a lone anyOf", plain({ anyOf: [{ ...text, format: "date-time" }, { type: "integer" }] }), ACCEPTED],
      ["a root that is no object", text, 'type "object"'],
      ...refusedKeywords({
        additionalProperties: false,
        const: "a",
        oneOf: [text],
        $ref: "#",
        examples: [],
        multipleOf: 2,
        "x-mcp-header": "A",
      }),
      ["a type array", plain({ type: ["string"] }), "one type"],
      ["type null", plain({ type: "NULL" }), "one type"],
      ["untyped items", plain(list({})), "one type"],
      ["a boolean schema", plain(true), "boolean schema"],
      ["an array without items", plain({ type: "array" }), "must have items"],
      ["tuple items", plain(list([text])), "must have items"],
      ["an object without properties", object({}), "at least one property"],
      ["properties on a string", plain({ ...text, properties: {} }), "only for objects"],
      ["an integer enum", plain({ type: "integer", format: "enum", enum: ["1"] }), "only for strings"],
      ["a numeric enum member", plain(choice([1])), "must be strings"],
      ["format enum without members", plain({ ...text, format: "enum" }), "needs members"],
      ["format uri", plain({ ...text, format: "uri" }), "format uri"],
      ["a described anyOf", plain({ anyOf: [text], description: "A" }), "beside anyOf"],
      ["a field of the wrong type", plain({ type: "number", minimum: true }), "not valid"],
    ],
  );
});

describe("requests", () => {
  const deferred = responsesTool({ defer_loading: true });
  const clientSearch = { type: "tool_search", execution: "client", description: "Find tools", parameters: one(text) };
  requests("openai-responses", [
    ["400 tools", times(400, (name) => responsesTool({ name })), ACCEPTED],
    ["a long description", [responsesTool({ description: "a".repeat(5000) })], ACCEPTED],
    ["something other than a list", undefined, "list of objects"],
    ["a dotted name", [responsesTool({ name: "a.b" })], "must match"],
    ["a long name", [responsesTool({ name: "a".repeat(129) })], "must match"],
    ["a reserved name", [responsesTool({ name: "python" })], "reserved"],
    ["duplicates", [responsesTool(), responsesTool()], "duplicate"],
    ["a missing strict", [responsesTool({ strict: undefined })], "strict must be"],
    ["missing parameters", [responsesTool({ parameters: undefined })], "parameters must be"],
    ["a Chat entry", [chatTool()], "function is not allowed"],
    ["hosted search over a namespace", [{ type: "tool_search" }, namespace({ tools: [deferred] })], ACCEPTED],
    ["client search alone", [clientSearch], ACCEPTED],
    ["client search without parameters", [{ ...clientSearch, parameters: undefined }], "parameters must be"],
    ["deferral without search", [deferred], "require a tool_search"],
    ["hosted search without deferral", [{ type: "tool_search" }, responsesTool()], "requires a deferred"],
    ["an empty namespace", [namespace({ tools: [] })], "at least one"],
    ["a reserved namespace", [namespace({ name: "web" })], "reserved"],
    ["a deferred namespace", [namespace({ defer_loading: true })], "on a namespace"],
    ["a null strict in a namespace", [namespace({ tools: [responsesTool({ strict: null })] })], "strict must be"],
  ]);

  requests("openai-chat", [
    ["128 tools", times(128, (name) => chatTool({ name })), ACCEPTED],
    ["129 tools", times(129, (name) => chatTool({ name })), "128 tools"],
    ["a long name", [chatTool({ name: "a".repeat(65) })], "must match"],
    ["a reserved name", [chatTool({ name: "python" })], "reserved"],
    ["duplicates", [chatTool(), chatTool()], "duplicate"],
    ["a missing strict", [chatTool({ strict: undefined })], "strict must be"],
    ["deferral", [chatTool({ defer_loading: true })], "defer_loading is not allowed"],
    ["native search", [{ type: "tool_search" }], "an entry must be"],
  ]);

  const hostedSearch = { type: "tool_search_tool_bm25_20251119", name: "tool_search_tool_bm25" };
  const thirteenOptional = closed(many(13, text), { required: [] });
  requests("anthropic", [
    ["a dotted name", [claudeTool({ name: "a.b" })], "must match"],
    ["duplicates", [claudeTool(), claudeTool()], "duplicate"],
    ["a missing schema", [{ name: "find" }], "input_schema must be"],
    ["a valid example", [claudeTool({ input_examples: [{}] })], ACCEPTED],
    ["an invalid example", [claudeTool({ input_examples: [{ extra: 1 }] })], "input_examples"],
    [
      "20 strict tools and another",
      [...times(20, (name) => claudeTool({ name, strict: true })), claudeTool()],
      ACCEPTED,
    ],
    ["21 strict tools", times(21, (name) => claudeTool({ name, strict: true })), "20 strict tools"],
    [
      "a budget overspent across tools",
      times(2, (name) => claudeTool({ name, strict: true, input_schema: thirteenOptional })),
      "24 optional",
    ],
    ["hosted search", [hostedSearch, claudeTool({ defer_loading: true })], ACCEPTED],
    ["misnamed hosted search", [{ ...hostedSearch, name: "search" }], "must be named"],
    ["deferring everything", [claudeTool({ defer_loading: true })], "must not be deferred"],
    [
      "caching a deferred tool",
      [hostedSearch, claudeTool({ defer_loading: true, cache_control: { type: "ephemeral" } })],
      "cache_control",
    ],
    [
      "10,001 deferred tools",
      [hostedSearch, ...times(10_001, (name) => claudeTool({ name, defer_loading: true }))],
      "10000 deferred",
    ],
  ]);

  requests("gemini", [
    ["no tools", [], ACCEPTED],
    ["no declarations", declarations(), "must list declarations"],
    ["512 declarations", declarations(...times(512, (name) => ({ name }))), ACCEPTED],
    ["513 declarations", declarations(...times(513, (name) => ({ name }))), "512 declarations"],
    ["a leading digit", declarations({ name: "1st" }), "must match"],
    ["a name too long for Vertex", declarations({ name: "a".repeat(65) }), "must match"],
    ["duplicates across entries", [...declarations({}), ...declarations({})], "duplicate"],
    ["strict", declarations({ strict: false }), "strict is not allowed"],
    ["deferral", declarations({ defer_loading: true }), "defer_loading is not allowed"],
    ["both dialects", declarations({ parameters: object({ a: text }), parametersJsonSchema: closed({}) }), "excludes"],
  ]);

  it.each<[Family, number]>([
    ["gpt", 0],
    ["claude", 1],
    ["gemini", 2],
    ["all", 3],
  ])("holds a gateway to the rules of %s", (family, count) => {
    const parameters = object({ $top: choice([""]) });
    expect(violations("openai-chat", [chatTool({ parameters })], family)).toHaveLength(count);
    expect(violations("openai-responses", [responsesTool({ parameters })], family)).toHaveLength(count);
  });
});

describe("wireSchemaOf", () => {
  const schema = object({ nullable: text });

  it.each([
    ["Responses", responsesTool({ parameters: schema })],
    ["Chat", chatTool({ parameters: schema })],
    ["Anthropic", claudeTool({ input_schema: schema })],
    ["Gemini JSON Schema", { name: "find", parametersJsonSchema: schema }],
    ["Gemini OpenAPI", { name: "find", parameters: schema }],
  ])("finds the schema of %s", (_title, definition) => {
    expect(wireSchemaOf(definition)).toEqual(schema);
  });

  it("reads missing parameters as an object with no properties", () => {
    expect(wireSchemaOf({ name: "find" })).toEqual(object({}));
    expect(wireSchemaOf(chatTool())).toEqual(object({}));
  });

  it("gives nullable no meaning outside OpenAPI", () => {
    const parameters = object(
      { value: { ...text, nullable: true } },
      { $schema: "http://json-schema.org/draft-07/schema#" },
    );
    expect(wireSchemaOf(responsesTool({ parameters }))).toEqual(object({ value: text }));
  });

  it("turns a copy of OpenAPI into a schema that a validator can use", async () => {
    const state = { type: "STRING", format: "enum", enum: ["open"], nullable: true, example: "open" };
    const parameters = { type: "OBJECT", properties: { states: { type: "ARRAY", maxItems: "2", items: state } } };
    const before = structuredClone(parameters);
    const validate = await validatorFor(wireSchemaOf({ name: "find", parameters }));

    const verdicts = [["open", null], ["shut"], [null, null, null], null].map((states) => validate({ states }));
    expect(verdicts).toEqual([true, false, false, false]);
    expect(parameters).toEqual(before);
  });
});
