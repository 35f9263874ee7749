import { describe, expect, it } from "vitest";
import { z } from "zod";
import { tool } from "../mcp/support.js";
import { linesOf, TOOLS, toolwire } from "./support.js";

const TEXT = { type: "string" };
const TUPLE = { type: "array", items: [TEXT] };
const check = (tools, ...flags) => toolwire(["check", "--tools", "-", ...flags], { input: JSON.stringify(tools) });
const findings = async (tools, ...flags) => JSON.parse((await check(tools, "--json", ...flags)).out);
const rulesOf = async (tools, ...flags) => (await findings(tools, ...flags)).map(({ rule }) => rule);

describe("toolwire check", () => {
  const faulty = [tool("a", { at: TUPLE, $top: TEXT }), tool("b", { to: TUPLE, "dry-run": TEXT })];

  it("exits 0 and prints nothing where all is taken", async () => {
    expect(await check(TOOLS)).toMatchObject({ code: 0, out: "" });
  });

  it("exits 1 where there are no tools", async () => {
    expect(await check({ tools: [] })).toMatchObject({ code: 1, out: expect.stringContaining("there are no tools") });
  });

  it("groups findings by rule, and tells each once", async () => {
    const { code, out, err } = await check(faulty);
    expect(linesOf(out)).toEqual([
      "tuple: openai-responses, openai-chat, anthropic, gemini",
      expect.stringMatching(/^ {2}a \/properties\/at: .*tuple$/),
      expect.stringMatching(/^ {2}b \/properties\/to: .*tuple$/),
      expect.stringMatching(/^ {4}fix: .*prefixItems/),
      "property-key: anthropic, gemini (disputed)",
      '  a: the property key "$top" is refused',
      '    fix: rename it to "top"',
      "property-key: gemini (disputed)",
      '  b: the property key "dry-run" is refused',
      '    fix: rename it to "dry_run"',
    ]);
    expect([code, err]).toEqual([1, "2 tools: 4 findings\n"]);
  });

  it("prints JSON for one provider", async () => {
    const [problem, fix] = [expect.any(String), expect.any(String)];
    expect(await findings([tool("t", { a: TUPLE })], "--provider", "gemini")).toEqual([
      { provider: "gemini", tool: "t", path: "/properties/a", problem, fix, rule: "tuple", disputed: false },
    ]);
  });

  it("ignores a rule, or all that is disputed, and says how much", async () => {
    const left = await findings(faulty, "--ignore", "tuple", "--ignore", "disputed");
    expect(left).toMatchObject([{ provider: "anthropic", tool: "a", rule: "property-key" }]);
    const passed = await check(faulty, "--ignore", "tuple", "--ignore", "property-key");
    expect(passed).toMatchObject({ code: 0, err: expect.stringContaining("4 ignored") });
    expect(await check(faulty, "--ignore", "tupel")).toMatchObject({ code: 2, err: expect.stringContaining("tuple") });
  });

  it("marks only the part of a rule that is in dispute", async () => {
    const tools = [tool("a".repeat(65)), tool("a.b"), tool("c", { a: { pattern: "(?=a)" }, b: { pattern: "\\p{L}" } })];
    const found = await findings(tools, "--provider", "openai-chat");
    expect(found.map(({ disputed }) => disputed)).toEqual([true, false, true, false]);
  });

  it("suggests names that are free, and that pass", async () => {
    const names = ["files.read", "2fa code", "python", "x".repeat(200), "搜索"];
    const found = await findings(
      [...names, "files_read"].map((name) => tool(name)),
      "--provider",
      "openai-chat",
    );
    const suggested = found.map(({ fix }) => /"(.*)"/.exec(fix)[1]);
    expect(suggested.slice(0, 3)).toEqual(["files_read_2", "tool_2fa_code", "run_python"]);
    expect(await findings(suggested.map((name) => tool(name)))).toEqual([]);
  });

  it.each([
    ["z.tuple()", z.tuple([z.number(), z.number()]), z.array(z.number())],
    ["z.hostname()", z.hostname(), z.string().refine((text) => text.includes("."))],
    ["z.enum()", z.enum(["", "open"]), z.enum(["open"]).optional()],
  ])("speaks of %s where Zod wrote the schema, with advice that works", async (source, before, after) => {
    const listed = (a) => [{ name: "t", inputSchema: z.toJSONSchema(z.object({ a }), { target: "draft-7" }) }];
    expect((await findings(listed(before)))[0].fix).toContain(source);
    expect(await findings(listed(after))).toEqual([]);
  });

  it("speaks of Pydantic where that wrote it, and otherwise of neither", async () => {
    const pair = { type: "array", prefixItems: [TEXT, TEXT] };
    expect((await findings([tool("t", { at: { ...pair, title: "At" } })]))[0].fix).toMatch(/Pydantic.*tuple\[/);
    expect((await findings([tool("t", { at: pair })]))[0].fix).not.toMatch(/Pydantic|Zod/);
  });

  const CHAT = ["--provider", "openai-chat"];
  const OPENAPI = ["--provider", "gemini", "--dialect", "openapi"];
  it.each([
    [[...CHAT, "--model", "kimi-k2"], {}, "missing-type"],
    [[...CHAT, "--family", "grok"], { $ref: "#" }, "recursion"],
    [[...CHAT, "--host", "llama.cpp"], { ...TEXT, pattern: "^\\d$" }, "pattern"],
    [[...CHAT, "--host", "ollama"], { ...TEXT, minLength: 1 }, "keyword"],
    [[...CHAT, "--host", "ollama"], { ...TEXT, format: "date" }, "keyword"],
    [[...CHAT, "--unsupported", "default"], { ...TEXT, default: "a" }, "keyword"],
    [OPENAPI, { type: ["string", "null"] }, "type-list"],
    [OPENAPI, { type: "integer", enum: [1] }, "enum-member"],
    [OPENAPI, { type: "object" }, "open-object"],
  ])("follows the rules of %j on %j", async (flags, schema, rule) => {
    expect(await rulesOf([tool("t", { a: schema })], ...flags)).toEqual([rule]);
    expect(await rulesOf([tool("t", { a: schema })], ...flags.slice(0, 2))).toEqual([]);
  });

  it("tells a union at the root from a keyword that only needs removing", async () => {
    const tools = [tool("t", {}, { $schema: "https://json-schema.org/draft/2020-12/schema", anyOf: [{}] })];
    const found = await findings(tools, "--provider", "bedrock-converse", "--model", "amazon.nova-pro-v1:0");
    expect(found).toMatchObject([{ rule: "keyword", fix: "remove it" }, { rule: "root-union" }]);
  });

  it("reports no rule that a family gets only as a precaution", async () => {
    expect(await rulesOf([tool("t", { "dry-run": TEXT })], ...CHAT, "--model", "deepseek-chat")).toEqual([]);
  });
});
