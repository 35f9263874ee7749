import { createToolset, normalizeArguments } from "toolwire";
import { anthropic } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { adapt, integer, normalized, object, text, toolOf } from "../support/tools.js";

const read = (inputSchema) => adapt({ name: "list_things", inputSchema }, anthropic());
const nowhere = { $ref: "#/$defs/Missing" };

describe("a schema that slips stays callable, with a note", () => {
  it.each([undefined, null, { type: "null" }])("%j takes no arguments", (inputSchema) => {
    const { schema, codes, decode } = read(inputSchema);
    expect([schema, codes, decode({}).ok]).toEqual([object({}), ["schema-repaired"], true]);
  });

  it.each([
    ["int", "integer"],
    ["float", "number"],
    ["str", "string"],
    ["bool", "boolean"],
    ["list", "array"],
    ["dict", "object"],
    [
      ["int", "null"],
      ["integer", "null"],
    ],
  ])("the type %j is %j", (written, type) => {
    const { schema, notes } = read(object({ field: { type: written } }));
    expect(schema.properties.field).toEqual({ type });
    expect(notes).toMatchObject([{ code: "schema-repaired", path: "/field" }]);
  });

  it("a non-schema among the properties is ignored, and one that is required takes any value", () => {
    const { schema, codes } = read(object({ wall: text, type: "object", id: 5 }, { required: ["id"] }));
    expect([schema.properties, codes]).toEqual([{ wall: text, id: {} }, ["keyword-ignored", "keyword-ignored"]]);
  });

  it.each([
    ["alone", nowhere],
    ["under not", { not: nowhere }],
    ["under oneOf", { oneOf: [nowhere, integer] }],
    ["under if", { if: nowhere, then: false }],
  ])("a local $ref that leads nowhere refuses nothing, %s", (_, field) => {
    expect(normalized(toolOf("read", { field }), { field: 5 })).toEqual({ field: 5 });
    expect(read(object({ field })).notes).toMatchObject([{ code: "keyword-ignored", path: "/field" }]);
  });

  it.each([nowhere, object({ field: { $ref: "other.json#/Place" } })])("but %j is left out", (inputSchema) => {
    const { tools, notes } = createToolset([{ name: "list_things", inputSchema }], anthropic());
    expect([tools, notes[0].code]).toEqual([[], "tool-unreadable"]);
  });
});

describe("a library's schema object", () => {
  const standard = { "~standard": { version: 1, vendor: "other", validate: (value) => ({ value }) } };

  it.each([
    ["Zod's object", z.object({ city: z.string() })],
    ["a bare record of Zod schemas", { city: z.string() }],
    ["Zod among the properties", object({ city: z.string() })],
    ["any Standard Schema", standard],
    ["a function, as ArkType's are", Object.assign(() => {}, standard)],
  ])("throws with the remedy: %s", (_, inputSchema) => {
    const tool = { name: "list_things", inputSchema };
    const error = expect.objectContaining({ code: "invalid-option", message: expect.stringContaining("toJSONSchema") });
    expect(() => createToolset([tool], anthropic())).toThrow(error);
    expect(() => normalizeArguments(tool, {})).toThrow(error);
  });

  it("is fine once it is JSON Schema", () => {
    const { schema, codes } = read(z.toJSONSchema(z.object({ parse: z.string() })));
    expect([schema.properties, codes]).toEqual([{ parse: text }, []]);
  });
});
