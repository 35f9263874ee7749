import { describe, expect, it } from "vitest";
import { tool } from "../mcp/support.js";
import { share } from "../support/sweep.js";
import { disagreements, JUDGED_PROVIDERS } from "./check-judge.js";
import { deepSchemaText } from "./support.js";

const TEXT = { type: "string" };
const LINK = { $ref: "#/$defs/node" };
const withProperty = (schema, others?) => [tool("t", { a: schema }, others)];
const looping = (node) => withProperty(LINK, { $defs: { node } });
const many = (count) => Array.from({ length: count }, (_, at) => tool(`t${at}`));

const SHAPES = [
  ...["a.b", "1a", "_a", "a b", "python", "a".repeat(65), "a".repeat(129)].map((name) => [tool(name)]),
  ...[[tool("t"), tool("t")], many(128), many(129), many(513), [{ ...tool("t"), description: 1 }]],
  ...[null, {}, { type: "object" }, { type: ["object"] }, { type: "array" }].map((inputSchema) => [
    { name: "t", inputSchema },
  ]),
  ...[
    { anyOf: [{}] },
    { allOf: [{}] },
    { not: {} },
    { enum: [{}] },
    { if: {} },
    { required: ["b"] },
    { required: ["a", "a"] },
  ].map((rule) => withProperty(TEXT, rule)),
  ...["$top", "a.b", "a-b", "a".repeat(65)].flatMap((key) => [
    [tool("t", { [key]: TEXT })],
    withProperty({ properties: { [key]: TEXT } }),
  ]),
  ...["(?=a)", "\\p{L}", "(?<n>a)", "([", "^a\\-b\\_$", "[\\w-.]", "\\\\p"].map((pattern) => withProperty({ pattern })),
  ...[
    ...[
      true,
      null,
      "string",
      { type: "text" },
      { type: "array" },
      { type: "array", items: [TEXT] },
      { type: "array", prefixItems: [TEXT] },
    ],
    ...[
      { exclusiveMinimum: true },
      { required: true },
      { properties: null },
      { anyOf: [] },
      { anyOf: [1] },
      { minLength: -1 },
    ],
    ...[
      { enum: [""] },
      { enum: [1] },
      { const: "" },
      { $id: "#/properties/a" },
      { "x-synonyms": 1 },
      { default: { type: "array" } },
    ],
    ...[
      { $ref: "#/nowhere" },
      { $ref: "https://example.com/a" },
      { $ref: "#" },
      { $ref: "#", type: "object" },
      { $ref: "#", description: "d" },
    ],
  ].map((schema) => withProperty(schema)),
  ...[
    { properties: { next: LINK } },
    { properties: { next: LINK }, required: ["next"] },
    { items: LINK },
    { items: LINK, minItems: 1 },
    { additionalProperties: LINK },
    LINK,
  ].map(looping),
  ...[31, 32].map((levels) => [{ name: "t", inputSchema: JSON.parse(deepSchemaText(levels)) }]),
];

describe.each(share(JUDGED_PROVIDERS, 2))("check agrees with the judge for %s", (provider) => {
  it("on each rule, from both sides", () => expect(disagreements(provider, SHAPES)).toEqual([]));
});
