import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { normalizeArguments } from "toolwire";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { DEFAULT_LIMITS } from "../../src/base/limits.js";
import { compileWithAjv } from "../../src/schema/ajv.js";
import { Interpreter } from "../../src/schema/interpreter.js";
import { readSchema } from "../../src/schema/read.js";
import { arbitraryTool } from "../support/arbitraries.js";
import { clone, createRandom } from "../support/random.js";
import { sampleArguments, spoil } from "../support/sample.js";
import { hasData, jsonFilesIn, readJson } from "../support/shared-data.js";

const read = (schema) => readSchema(schema, DEFAULT_LIMITS, () => {}).root;
const noExcuses = () => false;

/** Each gives `undefined` for a schema that it leaves to the other. */
const VALIDATORS = {
  Ajv: (schema, excusesNull = noExcuses) => compileWithAjv(read(schema), excusesNull),
  "the interpreter": (schema, excusesNull = noExcuses) => {
    const root = read(schema);
    return (value) => new Interpreter(excusesNull).accepts(root, value);
  },
};

describe.each(Object.entries(VALIDATORS))("%s", (name, compile) => {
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

  it.skipIf(!hasData)("passes the official tests", () => {
    const wrong = [];
    let judged = 0;
    for (const draft of ["draft7", "draft2020-12"]) {
      for (const file of jsonFilesIn("json-schema-suite", draft)) {
        for (const { description, schema, tests } of readJson("json-schema-suite", draft, file)) {
          // Nothing is fetched, and a dynamic reference is followed as a static one.
          if (/localhost:1234|"\$ref":"https?:..json-schema|\$dynamicRef/.test(JSON.stringify(schema))) continue;
          const accepts = compile(typeof schema === "boolean" || schema.type === "null" ? { allOf: [schema] } : schema);
          if (!accepts) continue;
          judged++;
          if (tests.some(({ data, valid }) => accepts(data) !== valid)) wrong.push(`${draft}: ${description}`);
        }
      }
    }
    expect(judged).toBeGreaterThan(name === "Ajv" ? 380 : 550);
    // Keywords beside `$ref` apply in every draft, since `$schema` is often wrong.
    expect(wrong).toEqual(["draft7: ref overrides any sibling keywords"]);
  });
});

it("where code generation is banned, calls get the same answers in the same words", () => {
  const answers = (tools) =>
    tools.flatMap((tool, seed) => {
      const random = createRandom(seed);
      return [0, 1, 2].map(() => normalizeArguments(tool, spoil(sampleArguments(tool.inputSchema, random), random)));
    });
  const tools = fc.sample(arbitraryTool, { seed: 3, numRuns: 40 });
  const compile = vi.spyOn(Ajv2020.prototype, "compile");
  onTestFinished(() => compile.mockRestore());
  const compiled = answers(clone(tools));
  expect(compile.mock.calls.length).toBeGreaterThan(10);
  compile.mockImplementation(() => {
    throw new EvalError("Code generation from strings disallowed for this context");
  });
  expect(answers(clone(tools))).toEqual(compiled);
  expect(new Set(compiled.map(({ ok }) => ok)).size).toBe(2);
});
