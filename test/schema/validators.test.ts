import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DEFAULT_LIMITS } from "../../src/base/limits.js";
import { readSchema } from "../../src/schema/read.js";
import { validatorFactory } from "../../src/schema/validator.js";
import { arbitraryTool } from "../support/arbitraries.js";
import { validatorFor } from "../support/oracle.js";
import { createRandom } from "../support/random.js";
import { sampleArguments, spoil } from "../support/sample.js";
import { hasData, jsonFilesIn, readJson } from "../support/shared-data.js";

const read = (schema) => readSchema(schema, DEFAULT_LIMITS, () => {}).root;
const compile = (schema, excusesNull = () => false) => validatorFactory(read(schema), excusesNull).acceptsRoot;

describe("the validator", () => {
  it.each([
    [{ type: "integer", minimum: 1, exclusiveMaximum: 3 }, [1, 2], [0, 3, 1.5, "1", Infinity]],
    [{ multipleOf: 0.01 }, [19.99, 0, "x"], [0.001]],
    [{ minLength: 2, maxLength: 2, pattern: "^\\S+$" }, ["ab", "😀😀", 5], ["😀", "abc", "a\u00a0"]],
    [{ enum: [{ valueOf: 1, b: 2 }, 0] }, [{ b: 2, valueOf: 1 }, 0], [{ valueOf: 1 }, false]],
    [{ const: [1] }, [[1]], [[true], 1]],
    [
      { prefixItems: [{ type: "string" }], items: { type: "integer" }, maxItems: 2 },
      [[], ["a", 1]],
      [[1], ["a", "b"], ["a", 1, 2]],
    ],
    [
      { uniqueItems: true },
      [[1, "1"]],
      [
        [
          { a: 1, b: 2 },
          { b: 2, a: 1 },
        ],
      ],
    ],
    [{ required: ["toString"], maxProperties: 1 }, [{ toString: 1 }], [{}, { toString: 1, a: 1 }]],
    [
      { patternProperties: { "^x": { type: "null" } }, additionalProperties: false },
      [{ xa: null }],
      [{ xa: 1 }, { a: null }],
    ],
    [{ propertyNames: { maxLength: 1 }, dependentRequired: { a: ["b"] } }, [{ a: 1, b: 1 }], [{ a: 1 }, { ab: 1 }]],
    [{ dependentSchemas: { a: { required: ["b"] } } }, [{ b: 1 }], [{ a: 1 }]],
    [{ oneOf: [{ type: "integer" }, { minimum: 2 }], not: { const: 0 } }, [1, 2.5], [0, 3]],
    [{ if: { type: "string" }, then: { minLength: 1 }, else: { const: 1 } }, ["a", 1], ["", 2]],
  ])("judges %j", (schema, valid, invalid) => {
    const accepts = compile(schema);
    expect([valid.filter((value) => !accepts(value)), invalid.filter((value) => accepts(value))]).toEqual([[], []]);
  });

  it("lets an excused null pass on an optional property only", () => {
    const accepts = compile(
      { properties: { a: { type: "string" }, b: { type: "string" } }, required: ["b"] },
      () => true,
    );
    expect([{ a: null, b: "" }, { b: null }, { a: 1, b: "" }].map(accepts)).toEqual([true, false, false]);
  });

  const nest = (levels, wrap, core) => Array.from({ length: levels }).reduce(wrap, core);

  it("judges sixty levels of unevaluatedProperties, where each would double the work", () => {
    const accepts = compile(
      nest(60, (part) => ({ anyOf: [part], unevaluatedProperties: false }), { properties: { a: {} } }),
    );
    expect([{ a: 1 }, { a: 1, b: 1 }].map(accepts)).toEqual([true, false]);
  });

  it("refuses a value that it has no stack for, and does not throw", () => {
    const list = { type: "array", items: { $ref: "#" } };
    const accepts = compile(nest(30, (part) => ({ anyOf: [{ type: "integer" }, part] }), list));
    expect([3, 5_000].map((levels) => accepts(nest(levels, (value) => [value], 1)))).toEqual([true, false]);
  });

  it.skipIf(!hasData)("passes the official tests", () => {
    const wrong = [];
    let judged = 0;
    for (const draft of ["draft7", "draft2020-12"]) {
      for (const file of jsonFilesIn("json-schema-suite", draft)) {
        for (const { description, schema, tests } of readJson("json-schema-suite", draft, file)) {
          // Nothing is fetched, and a dynamic reference is followed as a static one.
          if (/localhost:1234|"\$ref":"https?:..json-schema|\$dynamicRef/.test(JSON.stringify(schema))) continue;
          const accepts = compile(typeof schema === "boolean" || schema.type === "null" ? { allOf: [schema] } : schema);
          judged++;
          if (tests.some(({ data, valid }) => accepts(data) !== valid)) wrong.push(`${draft}: ${description}`);
        }
      }
    }
    expect(judged).toBeGreaterThan(550);
    // Keywords beside `$ref` apply in every draft, since `$schema` is often wrong.
    expect(wrong).toEqual(["draft7: ref overrides any sibling keywords"]);
  });
});

it("agrees with an independent validator on random schemas, for good values and spoilt ones", async () => {
  const verdicts = new Set();
  for (const [seed, { inputSchema }] of fc.sample(arbitraryTool, { seed: 3, numRuns: 40 }).entries()) {
    const random = createRandom(seed);
    const [accepts, judge] = [compile(inputSchema), await validatorFor(inputSchema)];
    for (let round = 0; round < 5; round++) {
      const sample = sampleArguments(inputSchema, random);
      for (const value of [sample.value, spoil(sample, random)]) {
        expect(accepts(value), JSON.stringify({ inputSchema, value })).toBe(judge(value));
        verdicts.add(judge(value));
      }
    }
  }
  expect(verdicts.size).toBe(2);
});
