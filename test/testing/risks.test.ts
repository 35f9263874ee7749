import { auditTools } from "toolwire/testing";
import { describe, expect, it } from "vitest";
import { tool } from "../mcp/support.js";
import { overridesFor } from "./support.js";

const PROPERTIES = {
  labels: { type: "array", items: { type: "string" } },
  priority: { type: "integer" },
  archived: { type: "boolean" },
  fields: { type: "object" },
  title: { type: "string" },
  due: { type: ["integer", "null"], minimum: 1 },
};
const toolsNamed = (...names) => names.map((name) => tool(name, PROPERTIES));
const told = ({ risks }) =>
  risks.map(({ placeholder, effect, path }) => `${JSON.stringify(placeholder)} ${effect} ${path}`);

describe("the audit's risks", () => {
  it("are what padding erases or overwrites on a write, and filters on in a read", () => {
    expect(told(auditTools(toolsNamed("update_issue")))).toEqual([
      "[] erases /labels",
      "0 overwrites /priority",
      "false overwrites /archived",
      "{} erases /fields",
      '"" erases /title',
      "null erases /due",
    ]);
    expect(told(auditTools(toolsNamed("list_issues")))).toEqual([
      "[] filters /labels",
      "0 filters /priority",
      "false filters /archived",
      "{} filters /fields",
    ]);
    expect(told(auditTools(toolsNamed("create_issue")))).toEqual([]);
  });

  it("leave out a default, a listed blank and a null that the description explains", () => {
    const properties = {
      labels: { type: "array", default: [] },
      archived: { type: "boolean", default: false },
      notify: { type: "boolean", default: true },
      state: { enum: ["", "open"] },
      due: { ...PROPERTIES.due, description: "Null to remove." },
      size: { ...PROPERTIES.due, default: null },
    };
    expect(told(auditTools([tool("update_issue", properties)]))).toEqual(["false overwrites /notify"]);
  });

  it("are settled by their overrides, or by vouching for the value", () => {
    const tools = toolsNamed("update_issue", "list_issues");
    const overrides = overridesFor(auditTools(tools).risks);
    expect([overrides.update_issue, overrides.list_issues].map(({ properties }) => properties["/labels"])).toEqual([
      { empty: "refused" },
      { empty: "absent" },
    ]);
    const settled = auditTools(tools, { overrides });
    expect([settled.risks, settled.empty.outcomes.filter(({ outcome }) => outcome === "kept")]).toEqual([[], []]);
    const vouched = { "*": { properties: { "/**": { null: "value", blank: "value", empty: "value" } } } };
    expect(auditTools(tools, { overrides: vouched }).risks).toEqual([]);
  });

  it("include an empty value that is refused downstream, whatever an override says", () => {
    const issues = [{ path: "/labels", message: "is empty" }];
    const validate = (call) => (call.arguments.labels?.length === 0 ? issues : []);
    const overrides = { "linear/create_issue": { properties: { "/labels": { empty: "value" } } } };
    const audit = auditTools(toolsNamed("create_issue"), { validate, overrides, server: "linear" });
    const probe = { tool: "create_issue", path: "/labels", placeholder: [] };
    expect(audit).toMatchObject({
      empty: { disagreements: [{ ...probe, arguments: { labels: [] }, issues }] },
      risks: [{ ...probe, effect: "refused-later", override: { empty: "absent" } }],
      kinds: [{ tool: "create_issue", kind: "create" }],
      notes: [],
    });
  });
});
