import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { z as zod3 } from "zod/v3";
import { jsonSchemaOf, validateWithLibrary } from "../../src/schema/standard.js";

describe.each([
  ["Zod", z.object({ zone: z.string().default("UTC"), "a/b": z.array(z.number()) })],
  ["Valibot", toStandardJsonSchema(v.object({ zone: v.optional(v.string(), "UTC"), "a/b": v.array(v.number()) }))],
  ["ArkType", type({ zone: "string = 'UTC'", "a/b": "number[]" })],
])("%s", (_, schema) => {
  it("gives the schema of its input, where a property with a default is optional", () => {
    expect(jsonSchemaOf(schema, "input")).toMatchObject({
      properties: { zone: { type: "string" } },
      required: ["a/b"],
    });
  });

  it("applies defaults, and points at what is wrong", () => {
    expect(validateWithLibrary(schema, { "a/b": [] })).toEqual({ ok: true, value: { zone: "UTC", "a/b": [] } });
    expect(validateWithLibrary(schema, { "a/b": [1, "x"] })).toStrictEqual({
      ok: false,
      issues: [{ path: "/a~1b/1", message: expect.stringContaining("number") }],
    });
  });
});

it("awaits a library that validates asynchronously", async () => {
  const schema = z.string().refine(async (text) => text === "a", "taken");
  expect(await validateWithLibrary(schema, "b")).toEqual({ ok: false, issues: [{ path: "", message: "taken" }] });
});

it.each([[{ type: "object" }], [z.toJSONSchema(z.object({}))]])("leaves plain JSON Schema alone", (schema) => {
  expect(jsonSchemaOf(schema, "input")).toBe(schema);
  expect(validateWithLibrary(schema, { a: 1 })).toEqual({ ok: true, value: { a: 1 } });
});

it.each([
  [v.object({}), /input is a valibot schema.*toStandardJsonSchema/],
  [zod3.object({}), /Use Zod 4/],
  [z.object({ at: z.date() }), /input has no JSON Schema \(Date.*transform it/],
  ["object", /input must be JSON Schema/],
])("names the remedy where there is no JSON Schema", (schema, message) => {
  expect(() => jsonSchemaOf(schema, "input")).toThrow(message);
});
