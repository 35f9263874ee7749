import { describe, expect, it } from "vitest";
import { tool } from "../mcp/support.js";
import { linesOf, scratchFile, TOOLS_FILE, toolwire } from "./support.js";

const audit = (...flags) => toolwire(["audit", "--tools", TOOLS_FILE, ...flags]);
const overriding = (content, name?) => ["--overrides", scratchFile(content, name)];

describe("toolwire audit", () => {
  it("shows each tool's kind, and only the risks", async () => {
    const { code, out, err } = await audit();
    expect(linesOf(out).slice(0, -1)).toEqual([
      "update_ticket (write)",
      '  null may erase /assignee, /estimate  →  {"null":"refused"}',
      '  "" may erase /assignee  →  {"blank":"refused"}',
      '  0 may overwrite /estimate, /filter/age  →  {"empty":"refused"}',
      '  {} may erase /filter  →  {"empty":"refused"}',
      "No risk found (create): create_ticket",
    ]);
    expect([code, err]).toEqual([0, "2 tools: 6 risks, no check to disagree with, 0 untested\n"]);
  });

  it("names tools with the same risks together", async () => {
    const tools = ["list_a", "list_b"].map((name) => tool(name, { limit: { type: "integer" } }));
    const { out } = await toolwire(["audit", "--tools", scratchFile(tools)]);
    expect(linesOf(out).slice(0, -1)).toEqual([
      "list_a, list_b (read)",
      '  0 may filter on /limit  →  {"empty":"absent"}',
    ]);
  });

  it("suggests an overrides file that settles every risk", async () => {
    const { out } = await audit("--suggest");
    expect(linesOf(out)).toContain('      "/assignee": { "null": "refused", "blank": "refused" },');
    expect(await audit("--suggest", "--fail-on-risk", ...overriding(out))).toMatchObject({ code: 0, out: "{}\n" });
    expect(await audit("--suggest", "--json")).toMatchObject({ code: 2, err: expect.stringContaining("neither") });
  });

  it("fails on a risk when asked to", async () => {
    expect((await audit("--fail-on-risk")).code).toBe(1);
    const rule = { null: "refused", blank: "refused", empty: "value" };
    expect((await audit("--fail-on-risk", ...overriding({ "update_*": { properties: { "/**": rule } } }))).code).toBe(
      0,
    );
  });

  it("prints the whole table with --all", async () => {
    const { out } = await audit("--all");
    expect(out).toMatch(/^tool +kind +property +null +"" +" " +0 +false +\[\] +\{\}\n/);
    expect(out).toMatch(/^update_ticket +write +\/estimate +kept +refused +refused +kept( +refused){3}$/m);
  });

  it.each([
    ["tool", { update_tikcet: { kind: "write" } }, "matches no tool"],
    ["property", { update_ticket: { properties: { "/asignee": { null: "value" } } } }, "no declared property"],
    ["server", { "tracker/update_ticket": { kind: "write" } }, "needs --server-name"],
  ])("exits 1 for an override of an unknown %s", async (_label, overrides, cause) => {
    expect(await audit(...overriding(overrides))).toMatchObject({ code: 1, err: expect.stringContaining(cause) });
    expect((await audit("--json", ...overriding(overrides))).code).toBe(1);
  });

  it("takes a toolset's overrides, under the name that the docs export them by", async () => {
    const module = 'export const overrides = { "tracker/update_ticket": { kind: "read" } };';
    const { code, out } = await audit("--server-name", "tracker", ...overriding(module, "overrides.mjs"));
    expect([code, out]).toEqual([0, expect.stringContaining("update_ticket (read)")]);
  });

  it("exits 1 where a check refuses what the rules accept", async () => {
    const checking = (test) =>
      overriding(
        `export default { create_ticket: { check: (args) => ${test} ? [{ path: "", message: "no" }] : [] } };`,
        "overrides.mjs",
      );
    const flags = checking('args.parent === " "');
    const { code, out } = await audit(...flags);
    expect([code, out]).toEqual([1, expect.stringContaining('create_ticket /parent: " " is accepted, then refused')]);
    const examples = ["--examples", scratchFile({ create_ticket: { title: "Mine" } })];
    const { disagreements } = JSON.parse((await audit("--json", ...flags, ...examples)).out);
    expect(disagreements.map((found) => found.arguments)).toEqual([{ title: "Mine", parent: " " }]);
    expect((await audit(...checking("args.points === 0"))).code).toBe(1);
  });
});
