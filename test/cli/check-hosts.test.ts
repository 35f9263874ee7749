import { describe, expect, it, onTestFinished, vi } from "vitest";
import { SDKS, scriptedServer, tool } from "../mcp/support.js";
import { deepSchemaText, echoServer, fixture, TOOLS_FILE, toolwire } from "./support.js";

async function hostFindings(tools) {
  const { out } = await toolwire(["check", "--tools", "-", "--json"], { input: JSON.stringify(tools) });
  return JSON.parse(out)
    .filter(({ provider }) => provider === "mcp")
    .map(({ rule, path, disputed }) => `${rule} ${path}${disputed ? " (disputed)" : ""}`);
}
const output = (properties, rest = {}) => ({ outputSchema: { type: "object", properties, ...rest } });

async function aRealClientLists(listed) {
  const { client } = await scriptedServer(SDKS[0], { list: () => ({ tools: [listed] }) });
  return client.listTools().then(
    () => true,
    () => false,
  );
}

describe("toolwire check, for MCP hosts,", () => {
  it.each([
    [{ annotations: { readOnlyHint: "true" } }, ["annotations /annotations/readOnlyHint"]],
    [{ annotations: { title: null } }, ["annotations /annotations/title"]],
    [{ annotations: [] }, ["annotations /annotations"]],
    [{ title: 7 }, ["invalid-tool /title"]],
    [{ description: null }, ["invalid-tool /description"]],
    [{ icons: [{}] }, ["invalid-tool /icons/0/src"]],
    [{ inputSchema: { type: "object", properties: { any: true } } }, ["invalid-tool /properties/any"]],
    [{ outputSchema: null }, ["output-schema /outputSchema"]],
    [{ outputSchema: { type: "array" } }, ["output-schema /outputSchema"]],
    [output({ a: { $ref: "#/$defs/gone" } }), ["output-schema /outputSchema"]],
    [output({ a: { type: "text" } }), ["output-schema /outputSchema"]],
    [output({ a: { type: "string", pattern: "(" } }), ["output-schema /outputSchema"]],
    [output({ a: { type: "string" } }, { required: "a" }), ["output-schema /outputSchema"]],
    [{ annotations: { readOnlyHint: true, own: 1 }, ...output({ a: { type: "string" } }) }, []],
    [output({ a: { type: "array", items: [{}] } }, { $schema: "http://json-schema.org/draft-07/schema#" }), []],
  ])("judges %j as the SDK's client does", async (fields, expected) => {
    const listed = { ...tool("get"), ...fields };
    expect(await hostFindings([listed])).toEqual(expected);
    expect(await aRealClientLists(listed)).toBe(expected.length === 0);
  });

  it.each([
    [{ type: "integer", minimum: 1, default: 0 }, "default"],
    [{ enum: ["a"], default: "b" }, "default"],
    [{ type: "array", items: { type: "string" }, default: [1] }, "default"],
    [{ type: "number", minimum: 2, maximum: 1 }, "unsatisfiable"],
    [{ type: "number", exclusiveMinimum: 1, maximum: 1 }, "unsatisfiable"],
    [{ type: "integer", exclusiveMinimum: 1, exclusiveMaximum: 2 }, "unsatisfiable"],
    [{ type: "integer", minimum: 1, maximum: 4, multipleOf: 5 }, "unsatisfiable"],
    [{ type: "string", minLength: 3, maxLength: 2 }, "unsatisfiable"],
    [{ type: "array", items: {}, minItems: 3, maxItems: 2 }, "unsatisfiable"],
    [{ type: "integer", enum: ["1"] }, "unsatisfiable"],
    [{ allOf: [{ type: "number", minimum: 2 }, { maximum: 1 }] }, "unsatisfiable"],
    [{ type: "object", required: ["b"], additionalProperties: false }, "unsatisfiable"],
    [{ type: "string", enum: [] }, "unsatisfiable"],
    [{ allOf: [{ type: "string" }, { type: "integer" }] }, "unsatisfiable"],
    [{ type: "object", required: ["b", "c"], maxProperties: 1 }, "unsatisfiable"],
    [{ type: "number", multipleOf: 10, minimum: 1, maximum: 9 }, "unsatisfiable"],
    [{ type: "integer", multipleOf: 0.5, exclusiveMinimum: 1, exclusiveMaximum: 2 }, "unsatisfiable"],
    [{ type: "number", multipleOf: 0.1, minimum: 0.3, maximum: 0.3 }, undefined],
    [{ type: "string", minimum: 2, maximum: 1 }, undefined],
    [{ type: "string", not: { minLength: 2, maxLength: 1 } }, undefined],
    [{ type: "array", items: {}, minContains: 2, maxContains: 1 }, undefined],
    [{ not: {} }, undefined],
    [{ type: "integer", minimum: 1, maximum: 1, default: 1 }, undefined],
    [{ type: "number", exclusiveMinimum: 1, exclusiveMaximum: 2 }, undefined],
    [{ type: "string", nullable: true, default: null }, undefined],
    [{ anyOf: [{ type: "string" }, { type: "null" }], default: null }, undefined],
  ])("finds in %j: %s", async (schema, rule) => {
    expect(await hostFindings([tool("get", { a: schema })])).toEqual(rule ? [`${rule} /properties/a`] : []);
  });

  it.each([
    [{ type: "string", "x-mcp-header": "Region" }, []],
    [{ type: "string", "x-mcp-header": "My Region" }, ["header-mark "]],
    [{ type: "number", "x-mcp-header": "Region" }, ["header-mark "]],
  ])("judges the mark in %j", async (schema, expected) => {
    expect(await hostFindings([tool("get", { a: schema })])).toEqual(expected);
  });

  it("takes an unknown format without a word, and a schema too deep to compile as a finding", async () => {
    const warn = vi.spyOn(console, "warn");
    onTestFinished(() => warn.mockRestore());
    expect(await hostFindings([{ ...tool("get"), ...output({ a: { type: "integer", format: "uint64" } }) }])).toEqual(
      [],
    );
    expect(warn).not.toHaveBeenCalled();
    const input = `[{"name":"get","inputSchema":${deepSchemaText(1)},"outputSchema":${deepSchemaText(20_000)}}]`;
    expect((await toolwire(["check", "--tools", "-"], { input })).out).toMatch(
      /^output-schema: mcp\n.*does not compile/,
    );
  });

  it("compiles each of two outputSchemas that have one $id", async () => {
    const listed = [{}, { $ref: "#/gone" }].map((a, at) => ({
      ...tool(`get${at}`),
      ...output({ a }, { $id: "urn:a:b" }),
    }));
    expect(await hostFindings(listed)).toEqual(["output-schema /outputSchema"]);
  });

  it("finds them in a result's schema too, and calls a null default disputed", async () => {
    const listed = {
      ...tool("get", { a: { type: "string", default: null } }),
      ...output({ b: { minimum: 2, maximum: 1 } }),
    };
    expect(await hostFindings([listed])).toEqual([
      "default /properties/a (disputed)",
      "unsatisfiable /outputSchema/properties/b",
    ]);
  });

  it("fails on a log on stdout, unless that rule is ignored", async () => {
    const noisy = ["--", ...echoServer(TOOLS_FILE, "noisy")];
    const [found, ignored] = await Promise.all(
      [[], ["--ignore", "stdout"]].map((flags) => toolwire(["check", ...flags, ...noisy])),
    );
    expect([found.code, found.out]).toEqual([
      1,
      expect.stringMatching(/^stdout: mcp\n.*"Listening, which is not JSON"/),
    ]);
    expect(ignored.code).toBe(0);
  });
});

it("check counts a definition's maxItems at each use for Gemini, as the rewrite does", async () => {
  const [use, $defs] = [{ $ref: "#/$defs/list" }, { list: { type: "array", items: {}, maxItems: 500 } }];
  const rulesFor = async (properties) => {
    const input = JSON.stringify([{ name: "get", inputSchema: { type: "object", properties, $defs } }]);
    const { out } = await toolwire(["check", "--provider", "gemini", "--tools", "-", "--json"], { input });
    return JSON.parse(out).map(({ rule }) => rule);
  };
  expect([await rulesFor({ a: use }), await rulesFor({ a: use, b: use })]).toEqual([[], ["large-number"]]);
});

describe("check and audit", () => {
  const choosy = (...flags) => ["--", process.execPath, fixture("choosy-server.mjs"), ...flags];

  it("see the tools that depend on a client's capabilities", async () => {
    const [checked, audited] = await Promise.all([
      toolwire(["check", ...choosy()]),
      toolwire(["audit", "--json", ...choosy()]),
    ]);
    expect(checked.err).toMatch(/^5 tools: no findings/);
    expect(JSON.parse(audited.out).kinds.map(({ tool }) => tool)).toEqual(
      ["sampling", "elicitation", "roots", "workspace", "fallback"].map((name) => `update_${name}`),
    );
  });

  it.each(["check", "audit"])("%s gives up after --timeout", async (command) => {
    const { code, err } = await toolwire([command, "--timeout", "0.2", ...choosy("slow")]);
    expect([code, err]).toEqual([2, expect.stringContaining("timed out after 0.2 s")]);
    for (const seconds of ["0", "soon", "", "1e9"]) {
      expect((await toolwire([command, "--timeout", seconds, "--tools", TOOLS_FILE])).err).toContain("--timeout takes");
    }
  });
});
