import { auditTools } from "toolwire/testing";
import { describe, expect, it } from "vitest";
import { deepSchemaText, TOOLS } from "../cli/support.js";
import { tool } from "../mcp/support.js";

const TEXT = { type: "string" };
const object = (properties, required = []) => ({ type: "object", properties, required });
/** For each path, the outcomes of null, "" and " ". */
function table({ outcomes }) {
  const rows = {};
  for (const { path, outcome } of outcomes) rows[path] = `${rows[path] ?? ""} ${outcome}`.trim();
  return rows;
}
const refusesBlankParent = ({ arguments: { parent } }) =>
  parent?.trim() === "" ? [{ path: "/parent", message: "is no ticket" }] : [];

describe("auditTools", () => {
  it("gives the outcome of each placeholder on each optional property, as plain data", () => {
    const audit = auditTools([TOOLS[1]]);
    expect(table(audit)).toEqual({
      "/assignee": "kept kept kept",
      "/estimate": "kept refused refused",
      "/filter": "refused refused refused",
      "/filter/age": "refused refused refused",
    });
    expect(audit.outcomes[0]).toEqual({ tool: "update_ticket", path: "/assignee", placeholder: null, outcome: "kept" });
    expect(JSON.parse(JSON.stringify(audit))).toStrictEqual(audit);
  });

  it("lists what is accepted by the guard and refused later, until an override settles it", () => {
    const issues = [{ path: "/parent", message: "is no ticket" }];
    expect(auditTools(TOOLS, { validate: refusesBlankParent }).disagreements).toEqual([
      { tool: "create_ticket", path: "/parent", placeholder: " ", arguments: { title: "text", parent: " " }, issues },
    ]);
    const overrides = { create_ticket: { properties: { "/parent": { blank: "absent" } } } };
    expect(auditTools(TOOLS, { validate: refusesBlankParent, overrides }).disagreements).toEqual([]);
  });

  it("reaches into objects, arrays, tuples, maps, unions and recursions", () => {
    const leaf = object({ id: { type: "integer", minimum: 5 }, note: TEXT }, ["id"]);
    const properties = {
      rows: { type: "array", items: leaf, minItems: 2 },
      pair: { type: "array", prefixItems: [TEXT, leaf] },
      byName: { type: "object", additionalProperties: leaf },
      either: { anyOf: [TEXT, leaf] },
      tree: { $ref: "#/$defs/node" },
    };
    const $defs = { node: object({ label: TEXT, children: { type: "array", items: { $ref: "#/$defs/node" } } }) };
    const audit = auditTools([tool("list_things", properties, { $defs, required: Object.keys(properties) })]);
    const paths = ["/either/note", "/tree/label", "/rows/*/note", "/pair/*/note", "/byName/*/note"];
    expect(table(audit)).toMatchObject(Object.fromEntries(paths.map((path) => [path, "absent absent kept"])));
    expect(audit.untested).toEqual([]);
  });

  it("makes up valid values for the required siblings", () => {
    const required = {
      day: { type: "string", format: "date" },
      long: { type: "string", minLength: 30 },
      code: { type: "string", pattern: "^Z{3}$", examples: ["ZZZ"] },
      step: { type: "integer", exclusiveMinimum: 10, multipleOf: 7 },
      share: { type: "number", exclusiveMinimum: 0, exclusiveMaximum: 1 },
      tags: { type: "array", items: { enum: ["a", "b"] }, minItems: 2, uniqueItems: true },
    };
    const rules = { required: Object.keys(required), anyOf: [{ required: ["x"] }, { required: ["y"] }] };
    const seen = [];
    const validate = (call) => seen.push(call.arguments) && [];
    const audit = auditTools([tool("get", { ...required, x: TEXT, y: TEXT }, rules)], { validate });
    expect([audit.untested, Object.keys(table(audit))]).toEqual([[], ["/x", "/y"]]);
    expect(seen[0]).toMatchObject({
      day: "2026-01-31",
      code: "ZZZ",
      step: 14,
      share: 0.5,
      tags: ["a", "b"],
      y: "text",
    });
  });

  it("says where it cannot, and takes examples for that", () => {
    const tools = [tool("get", { key: { type: "string", pattern: "^Z{3}$" }, note: TEXT }, { required: ["key"] })];
    const audit = auditTools(tools);
    expect(audit.outcomes).toEqual([]);
    expect(audit.untested).toEqual([
      { tool: "get", path: "/note", reason: expect.stringContaining("No valid values") },
    ]);
    expect(table(auditTools(tools, { examples: { get: { key: "ZZZ" } } }))).toEqual({ "/note": "absent absent kept" });
  });

  it("takes nested values from an example too", () => {
    const row = object({ key: { type: "string", pattern: "^Z{3}$" }, note: TEXT }, ["key"]);
    const tools = [tool("get", { rows: { type: "array", items: row } }, { required: ["rows"] })];
    const audit = auditTools(tools, { examples: { get: { rows: [{ key: "ZZZ" }] } } });
    expect([table(audit), audit.untested]).toEqual([{ "/rows/*/note": "absent absent kept" }, []]);
  });

  it("blames no placeholder for what the validator refuses anyway", () => {
    const validate = () => {
      throw new Error("no such project");
    };
    const { disagreements, untested } = auditTools([tool("get", { note: TEXT })], { validate });
    expect(disagreements).toEqual([]);
    expect(untested[0].reason).toContain("even without it (no such project)");
  });

  it("audits a healthy tool beside bad ones", () => {
    const links = Object.fromEntries([..."abcdefghij"].map((name) => [name, { $ref: `#/$defs/${name}` }]));
    const $defs = Object.fromEntries(Object.keys(links).map((name) => [name, object(links)]));
    const deep = { name: "deep", inputSchema: JSON.parse(deepSchemaText(20_000)) };
    const audit = auditTools([null, deep, tool("web", links, { $defs }), tool("get", { ["__proto__"]: TEXT })]);
    expect(table(audit)["/__proto__"]).toBe("absent absent kept");
    expect(audit.untested.map(({ tool, path }) => [tool, path])).toEqual([
      ["deep", ""],
      ["web", ""],
    ]);
    expect(audit.notes.map(({ code }) => code)).toEqual(["tool-unreadable", "tool-too-large"]);
  });

  it("throws on a caller's mistake", () => {
    expect(() => auditTools({ tools: TOOLS })).toThrow("must be an array");
    expect(() => auditTools(TOOLS, { validate: async () => [] })).toThrow("not a promise");
    expect(() => auditTools(TOOLS, { examples: { nope: {} } })).toThrow("matches no tool");
    expect(() => auditTools(TOOLS, { examples: { create_ticket: {} } })).toThrow("is not valid");
  });
});

it.each([
  ["a reference that leads nowhere", { fields: { $ref: "#/$defs/missing" } }, "/fields"],
  ["properties that are a list", { fields: { type: "object", properties: [TEXT] } }, "/fields"],
  ["a property that is no schema", { fields: TEXT, labels: "array" }, ""],
])("does not take %s for tested", (_, properties, path) => {
  const { untested } = auditTools([tool("update_note", properties, { required: ["fields"] })]);
  expect(untested).toEqual([{ tool: "update_note", path, reason: expect.stringContaining("is ignored") }]);
});
