import { normalizeArguments } from "toolwire";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { integer, normalized, object, text, toolOf } from "../support/tools.js";

const required = (schema, value) => {
  const args = normalized(toolOf("write", { field: schema }, { required: ["field"] }), { field: value });
  return args === "refused" ? args : args.field;
};

describe("repairs", () => {
  it.each([
    [integer, "4", 4],
    [{ type: "boolean" }, "false", false],
    [{ type: ["integer", "null"] }, "null", null],
    [object({ a: integer, b: integer }), '{"a":"1","b":null}', { a: 1 }],
    [{ type: "array", items: integer }, ["1", 2], [1, 2]],
    [{ enum: ["open", "closed"] }, "OPEN", "open"],
    [{ anyOf: [{ const: "open" }, integer] }, "Open", "open"],
    [{ type: ["integer", "string"] }, "0042", "0042"],
    [{ type: ["integer", "string"] }, "42", "42"],
    [{ type: "number", multipleOf: 0.01 }, 19.99, 19.99],
    [{ type: "number", multipleOf: 0.01 }, 19.995, "refused"],
    [{ enum: ["ab", "AB"] }, "Ab", "refused"],
    [integer, "0042", "refused"],
    [integer, " 4", "refused"],
    [integer, "4.5", "refused"],
    [{ type: "boolean" }, "TRUE", "refused"],
    [text, 4.5, "refused"],
    [{ type: "array", items: text }, "one", "refused"],
    [{ type: "array" }, "[1,", "refused"],
  ])("on %j, %j gives %j", (schema, sent, expected) => expect(required(schema, sent)).toEqual(expected));

  it('reads "null" as null only where the property refuses the string', () => {
    expect(normalized(toolOf("read", { owner: text, page: integer }), { owner: "null", page: "null" })).toEqual({
      owner: "null",
    });
    expect(normalized(toolOf("write", { page: { type: ["integer", "null"] } }), { page: "null" })).toEqual({
      page: null,
    });
  });

  it("takes the branch that needs the fewest changes", () => {
    const schema = { anyOf: [object({ a: integer, b: integer }), object({ a: text, b: integer })] };
    expect(required(schema, { a: "1", b: "2" })).toEqual({ a: "1", b: 2 });
  });

  it("fills in no default", () => {
    expect(normalized(toolOf("read", { limit: { ...integer, default: 50 } }), {})).toEqual({});
  });

  it("lists each change with what was sent", () => {
    const tool = toolOf("read", {
      a: text,
      b: integer,
      "c/d": integer,
      e: { enum: ["x"] },
      f: { ...integer, minimum: 1 },
      g: object({ h: text }),
      i: { ...text, "x-synonyms": ["j"] },
    });
    expect(
      normalizeArguments(tool, { a: null, b: " ", "c/d": "1", e: "X", f: 0, g: { h: "" }, j: "v" }).changes,
    ).toEqual([
      { path: "/a", code: "null-dropped", from: null },
      { path: "/b", code: "blank-dropped", from: " " },
      { path: "/c~1d", code: "json-parsed", from: "1" },
      { path: "/e", code: "enum-case", from: "X" },
      { path: "/f", code: "empty-dropped", from: 0 },
      { path: "/g", code: "placeholders-dropped", from: { h: "" } },
      { path: "/i", code: "synonym-renamed", from: "j" },
    ]);
  });
});

describe("large numbers", () => {
  it.each([
    [integer, 2 ** 53 - 1, true],
    [integer, 2 ** 53, false],
    [integer, "7300000000000000123", false],
    [integer, 1e300, false],
    [{ type: ["number", "string"] }, 7.3e18, false],
    [{ type: ["number", "string"] }, "7300000000000000123", true],
    [{}, { deep: [-7.3e18] }, false],
    [{ type: "number" }, 6.022e23, true],
    [{}, Infinity, false],
  ])("on %j, %j passes: %s", (schema, sent, passes) =>
    expect(required(schema, sent)).toEqual(passes ? sent : "refused"),
  );
});

it("advises a string for a large number only where the schema takes one", () => {
  const advice = (schema) => normalizeArguments(toolOf("read", { id: schema }), { id: 2 ** 60 }).error.message;
  expect(advice({ type: ["integer", "string"] })).toContain("Send it as a string");
  expect(advice(integer)).toContain("not even as a string");
});

describe("x-synonyms", () => {
  const tool = toolOf("create", { root: { ...text, "x-synonyms": ["base", "from"] } });

  it.each([
    [{ base: "a" }, { root: "a" }],
    [{ base: "" }, {}],
    [
      { root: "a", base: "b" },
      { root: "a", base: "b" },
    ],
    [{ base: "b", root: null }, { root: "b" }],
    [{ base: "", from: "c" }, { root: "c" }],
  ])("%j gives %j", (sent, expected) => expect(normalized(tool, sent)).toEqual(expected));
});

describe("argument text", () => {
  const tool = toolOf("read", { a: integer });

  it.each([undefined, null, "", " \n", "{}", "null"])("%j is no arguments", (sent) =>
    expect(normalized(tool, sent)).toEqual({}),
  );

  it.each([
    ['{"a":1', "invalid-json"],
    ["{a:1}", "invalid-json"],
    ["[]", "invalid-arguments"],
    [7, "invalid-arguments"],
  ])("%j is %s", (sent, code) => expect(normalizeArguments(tool, sent).error.code).toBe(code));
});

describe("check", () => {
  const tool = toolOf("create", { position: { type: ["number", "string"] } });
  const check = (args) =>
    "position" in args && !(args.position > 0) ? [{ path: "/position", message: "must be positive" }] : [];

  it("sees normalized arguments, and its issues reach the model", () => {
    expect(normalized(tool, { position: "" }, { check })).toEqual({});
    expect(normalizeArguments(tool, { position: "top" }, { check }).error.message).toContain(
      "/position: must be positive",
    );
  });

  it("cannot change what the server gets", () => {
    const meddle = (args) => {
      args.position = [];
      return [];
    };
    expect(normalized(tool, { position: 1 }, { check: meddle })).toEqual({ position: 1 });
  });

  it("refuses the call when it throws, and is the caller's mistake when it is asynchronous", () => {
    const thrower = () => JSON.parse("{");
    expect(normalizeArguments(tool, {}, { check: thrower }).error.code).toBe("invalid-arguments");
    expect(() => normalizeArguments(tool, {}, { check: async () => [] })).toThrow(/not a promise/);
    expect(() => normalizeArguments(tool, {}, { check: () => ["is wrong"] })).toThrow(/array of \{ path, message/);
  });

  it("takes Zod's issues as they are", () => {
    const check = (args) => z.object({ "a/b": z.array(z.number()) }).safeParse(args).error?.issues ?? [];
    expect(normalizeArguments(tool, { "a/b": [1, "x"] }, { check }).error.issues).toEqual([
      { path: "/a~1b/1", message: expect.stringContaining("number") },
    ]);
  });
});

it("follows a tool and an override that change between calls", () => {
  const tool = toolOf("read", { a: { type: "string" } });
  expect(normalized(tool, { a: "1" })).toEqual({ a: "1" });
  tool.inputSchema.properties.a.type = "integer";
  expect(normalized(tool, { a: "1" })).toEqual({ a: 1 });
  expect(normalized(tool, { a: null }, { properties: { "/a": { null: "value" } } })).toEqual({ a: null });
  expect(normalized(tool, { a: null })).toEqual({});
});
