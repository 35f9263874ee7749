import { normalizeArguments } from "toolwire";
import { anthropic, gemini, openaiChat } from "toolwire/providers";
import { expect, it } from "vitest";
import { adapt, integer, object, text, toolOf } from "../support/tools.js";

const lines = (result) => result.error.issues.map(({ path, message }) => `${path}: ${message}`);

it("names each bad path, what was expected and what came", () => {
  const properties = {
    id: text,
    count: { ...integer, minimum: 1 },
    state: { enum: ["open", "closed", "all"] },
    tags: { type: "array", maxItems: 1 },
  };
  const tool = toolOf("write", properties, { required: ["id"], additionalProperties: false });
  expect(normalizeArguments(tool, { count: 0, state: "shut", tags: [1, 2], colour: "red" }).error.message).toBe(
    [
      "The tool was not run. Fix these arguments and call it again:",
      "- /id: is required: expected a string",
      "- /count: expected an integer (minimum: 1), got 0",
      '- /state: expected one of "open", "closed", "all", got "shut"',
      '- /tags: must satisfy {"maxItems":1}, got an array of 2 elements',
      "- /colour: is not a property here. The properties are: id, count, state, tags",
    ].join("\n"),
  );
});

it("speaks of the branch that was meant, and of no other", () => {
  const branch = (op, properties) =>
    object({ op: { const: op }, ...properties }, { required: ["op", ...Object.keys(properties)] });
  const tool = toolOf("write", {
    edit: { oneOf: [branch("trim", { from: integer }), branch("gain", { db: integer })] },
  });
  expect(lines(normalizeArguments(tool, { edit: { op: "gain", db: "loud" } }))).toEqual([
    '/edit/db: expected an integer, got "loud"',
  ]);
  expect(lines(normalizeArguments(tool, { edit: { op: "fade" } }))).toEqual([
    '/edit/op: expected "trim" or "gain", got "fade"',
  ]);
});

it("names the keys of alternatives that exclude each other", () => {
  const oneOf = ["a", "b"].map((key) => object({ [key]: text }, { required: [key] }));
  expect(lines(normalizeArguments(toolOf("write", {}, { oneOf }), { a: "1", b: "2" }))[0]).toContain(
    "only one of {a}, {b}",
  );
});

it("gives no advice on clearing a key that the branch does not take", () => {
  const branch = (op, properties) =>
    object({ op: { const: op }, ...properties }, { required: ["op"], additionalProperties: false });
  const tool = toolOf(
    "write",
    {},
    { oneOf: [branch("set", { due: { type: ["integer", "null"] } }), branch("drop", {})] },
  );
  expect(lines(normalizeArguments(tool, { op: "drop", due: "" }))).toEqual([
    "/due: is not a property here. The properties are: op",
  ]);
});

it("states a rule about presence", () => {
  const tool = (rule) => toolOf("write", { a: text, b: text }, rule);
  expect(lines(normalizeArguments(tool({ oneOf: [{ required: ["a"] }, { required: ["b"] }] }), {}))).toEqual([
    ': must satisfy {"oneOf":[{"required":["a"]},{"required":["b"]}]}',
  ]);
  expect(lines(normalizeArguments(tool({ dependentRequired: { a: ["b"] } }), { a: "x" }))[0]).toContain(
    'needs "b" too',
  );
});

it("says how to clear and how to leave alone, in each wire's own way", () => {
  const tool = toolOf("write", { due: { type: ["string", "null"], format: "date" } });
  const advice = (profile) => lines(adapt(tool, profile).decode({ due: "" }));
  expect(advice(anthropic())).toEqual([
    "/due: a blank is not a value here. To clear it, write null. To keep it as it is, leave it out",
  ]);
  expect(advice(openaiChat({ strict: true }))).toEqual([
    '/due: a blank is not a value here. To clear it, write {"set_null":true}. To keep it as it is, write null',
  ]);
});

it("uses the wire's keys and spellings", () => {
  const row = object(
    { "row-id": integer, rpm: { enum: [0, 800, ""] } },
    { required: ["row-id"], additionalProperties: false },
  );
  const tool = toolOf(
    "write",
    { "rows[]": { type: "array", items: row }, knobs: { type: "object" } },
    { additionalProperties: integer },
  );
  const { decode } = adapt(tool, gemini({ dialect: "openapi" }));
  expect(lines(decode({ rows: [{ rpm: "9", id: 1 }], knobs: "7", other_properties: '{"extra":"x"}' }))).toEqual([
    "/rows/0/row_id: is required: expected an integer",
    '/rows/0/rpm: expected one of "0", "800", "(empty)", got "9"',
    "/rows/0/id: is not a property here. The properties are: row_id, rpm",
    "/knobs: expected the JSON text of an object, got 7",
    '/other_properties/extra: expected an integer, got "x"',
  ]);
});

it("puts the issues of check in the wire's names too", () => {
  const check = () => [{ path: "/$top", message: "is too high" }];
  expect(lines(adapt(toolOf("read", { $top: integer }), anthropic(), { check }).decode({ top: 9 }))).toEqual([
    "/top: is too high",
  ]);
});

it("keeps the model's own text on its line", () => {
  const { message } = normalizeArguments(toolOf("write", { a: integer }, { additionalProperties: false }), {
    a: "1\n- x",
    "b\n- c": 1,
  }).error;
  expect(message.split("\n")).toHaveLength(3);
});

it("never shows a rounded number, which the model might send again as text", () => {
  const result = normalizeArguments(toolOf("write", { id: text }), '{"id":123456789012345678901}');
  expect(lines(result)).toEqual(["/id: expected a string, got a very large number"]);
});
