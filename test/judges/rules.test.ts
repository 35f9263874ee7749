import { describe } from "vitest";
import {
  ACCEPTED,
  choice,
  closed,
  type Fields,
  link,
  list,
  many,
  matching,
  nested,
  object,
  one,
  type Row,
  refusedAtRoot,
  refusedKeywords,
  schemas,
  text,
  times,
} from "./rows.js";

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
      ["23 optional parameters", closed(many(23, text), { required: [] }), ACCEPTED],
      [
        "a definition that is over budget when used twice",
        closed(many(2, link), { $defs: { node: closed(many(13, text), { required: [] }) } }),
        "24 optional",
      ],
      ["15 unions", closed(many(15, { anyOf: [text] })), ACCEPTED],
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
