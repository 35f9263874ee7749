import { guardTransport } from "toolwire/mcp";
import { describe, expect, it } from "vitest";
import { echoed, SDKS, scriptedServer, tool } from "../mcp/support.js";
import { linesOf, scratchFile, TOOLS, TOOLS_FILE, toolwire } from "./support.js";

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

  const settled = { "*": { properties: { "/**": { null: "absent", blank: "absent", empty: "absent" } } } };
  const odd = { id: { type: "string", pattern: "^x{3}-\\d$" }, note: { type: "string" } };

  it.each([
    ["no call can be made up", [tool("update_a", odd, { required: ["id"] })], "update_a /note: untested"],
    [
      "a schema cannot be read",
      [tool("get"), { name: "update_a", inputSchema: { type: "string" } }],
      "update_a: untested",
    ],
    ["a name comes twice", [tool("update_a"), tool("update_a", odd)], "has the same name"],
    ["an entry has no name", [tool("update_a"), { inputSchema: tool("", odd).inputSchema }], ": untested"],
  ])("passes nothing untested, where %s", async (_, tools, warning) => {
    const flags = ["audit", "--tools", scratchFile(tools), ...overriding(settled)];
    expect(await toolwire([...flags, "--fail-on-risk"])).toMatchObject({
      code: 1,
      err: expect.stringContaining(warning),
    });
    expect((await toolwire(flags)).code).toBe(0);
  });

  const inner = { type: "object", properties: { size: { type: "integer" } } };

  it.each([
    ["/box/size", tool("update_a", {}, { if: { required: ["a"] }, then: { properties: { box: inner } } })],
    [
      "/box/size",
      tool("update_a", { box: { type: "object" } }, { dependentSchemas: { box: { properties: { box: inner } } } }),
    ],
    ["/list/*/size", tool("update_a", { list: { type: "array", contains: inner } })],
    ["/map/*/size", tool("update_a", { map: { type: "object", unevaluatedProperties: inner } })],
  ])("tests %s where only a rule declares it", async (path, listed) => {
    const { risks } = JSON.parse((await toolwire(["audit", "--json", "--tools", scratchFile([listed])])).out);
    expect(risks).toContainEqual(expect.objectContaining({ path, placeholder: 0, effect: "overwrites" }));
  });

  it("suggests a file that the guard loads, parsed or as the text that a person has edited", async () => {
    const { out } = await audit("--suggest");
    const edited = `\uFEFF// Reviewed.\r\n${out.replace(/}\s*$/, ",}")}`;
    for (const overrides of [JSON.parse(out), out, edited]) {
      const wrap = (end) => guardTransport(end, { overrides });
      const { client } = await scriptedServer(SDKS[1], { list: () => ({ tools: TOOLS }), wrap });
      const send = async (args) =>
        echoed(await client.callTool({ name: "update_ticket", arguments: { id: 1, ...args } }));
      expect([await send({ estimate: 0 }), await send({ estimate: 2 })]).toEqual([
        expect.stringContaining("/estimate"),
        { name: "update_ticket", arguments: { id: 1, estimate: 2 } },
      ]);
    }
    expect(() => guardTransport({ send() {} }, { overrides: "overrides.json" })).toThrow("and not its path");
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
