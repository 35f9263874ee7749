import { createToolset } from "toolwire";
import { anthropic, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { FAMILIES, familyOf } from "../../providers/families.js";
import { familiesAndHosts } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { adapt, integer, object, received, text, toolOf } from "../support/tools.js";

const required = (field) => toolOf("read", { field }, { required: ["field"] });
const sent = (field, options) => adapt(required(field), openaiChat(options)).schema.properties.field;

it.each([
  ["deepseek", ["deepseek-v4-pro", "deepseek/deepseek-flash"]],
  ["kimi", ["kimi-for-coding", "moonshotai/kimi-k3", "k3", "k3-256k"]],
  ["grok", ["grok-4.6", "x-ai/grok-build-0.1"]],
  ["mistral", ["mistralai/mistral-large-latest", "codestral-2508", "open-mixtral-8x7b"]],
  ["qwen", ["qwen3.5-plus", "alibaba/qwen3-coder-plus", "qwq:32b"]],
  ["minimax", ["MiniMax-M2.5"]],
  ["glm", ["GLM-5.2", "zai-glm-4.7"]],
  ["claude", ["qwen3-claude-distill"]],
  [undefined, ["deepseek-r1-distill-qwen-32b", "k30", "llama-4"]],
])("knows %s by its ids", (family, models) => {
  expect(models.map(familyOf)).toEqual(models.map(() => family));
});

it("keeps the wire arguments of a model that was not recognised before", () => {
  const { decode } = adapt(toolOf("read", { "a-b": { enum: ["", "x"] } }), openaiChat({ model: "mistral-large" }));
  expect(received(decode({ a_b: "x" }))).toEqual({ "a-b": "x" });
});

it.each(["kimi", "mistral"])("makes distinct call ids that %s takes", (family) => {
  const { pattern, create } = FAMILIES[family].callIds;
  const ids = [0, 1, 2 ** 32 - 1].map((index) => create("get-it", index));
  expect(new Set(ids.filter((id) => pattern.test(id))).size).toBe(3);
});

describe("a tool that breaks every rule", () => {
  const tool = toolOf("read", {
    any: {},
    "-flag": { oneOf: [{ const: "a" }, integer] },
    code: { type: "string", pattern: "(?=a)\\d", maxLength: 5_000 },
    pair: { type: "array", prefixItems: [text, integer], items: text, minItems: 2 },
    map: { type: "object", required: [] },
  });

  it.each(familiesAndHosts)("is refused as it is, and accepted converted, on $label", (entry) => {
    const { target, family, profile, forcesNull } = entry;
    const raw = { name: tool.name, parameters: tool.inputSchema, strict: forcesNull === true };
    const complaints = (names) => violations(target, [{ type: "function", function: raw }], names).length;
    expect(complaints(family)).toBeGreaterThan(complaints("gpt"));
    expect(violations(target, createToolset([tool], profile).tools, family)).toEqual([]);
  });
});

it.each([
  [{ family: "grok" }, { type: "object" }, { type: "object", additionalProperties: true }],
  [{ family: "grok" }, { ...text, pattern: "^a|b$" }, { ...text, description: "(pattern: ^a|b$)" }],
  [{ family: "qwen" }, { anyOf: [integer, { type: "null" }] }, { type: ["integer", "null"] }],
  [{ family: "kimi" }, { type: "object", additionalProperties: {} }, { type: "object", additionalProperties: true }],
  [{ family: "glm" }, { oneOf: [{ const: 1 }, text] }, { anyOf: [{ ...integer, enum: [1] }, text] }],
  [{ host: "groq" }, object({}, { required: [] }), object({})],
  [{ host: "ollama" }, { ...integer, minimum: 1, default: 2 }, { ...integer, description: "(minimum: 1; default: 2)" }],
  [
    { host: "azure", strict: true },
    { ...text, format: "date" },
    { ...text, description: "(format: date)" },
  ],
  [{ host: "llama.cpp" }, { ...text, maxLength: 2_000 }, { ...text, description: "(maxLength: 2000)" }],
])("with %j, %j is sent as %j", (options, field, expected) => {
  expect(sent(field, options)).toEqual(expected);
});

it("offers null on Groq, whatever the family", () => {
  const tool = toolOf("read", { field: text });
  expect(adapt(tool, openaiChat({ family: "glm", host: "groq" })).schema.properties.field.type).toEqual([
    "string",
    "null",
  ]);
});

it("moves the root's description to the tool's on Ollama, which has no strict mode", () => {
  const tool = toolOf("read", {}, { description: "Give nothing.", additionalProperties: false });
  const { definition, codes } = adapt(tool, openaiChat({ host: "ollama", strict: true }));
  expect(definition.function).toMatchObject({
    description: "Give nothing.\n(additionalProperties: false)",
    strict: false,
  });
  expect(codes).toContain("not-strict");
});

it("takes as many tools as the API, the family and the host all do", () => {
  const tools = (length) => Array.from({ length }, (_, at) => ({ name: `t${at}`, inputSchema: object({}) }));
  expect(createToolset(tools(200), openaiResponses({ family: "grok" })).notes).toEqual([]);
  expect(() => createToolset(tools(351), openaiResponses({ family: "grok" }))).toThrow(/350/);
  expect(() => createToolset(tools(129), openaiResponses({ family: "kimi", host: "groq" }))).toThrow(/128/);
  expect(() => openaiChat({ host: "bedrock" })).toThrow(/host must be "azure"/);
});

describe("a pattern for llama.cpp", () => {
  const forGrammar = (pattern) => sent({ ...text, pattern }, { host: "llama.cpp" });

  it.each([
    [String.raw`^\d{4}\-\w+$`, "^[0-9]{4}-[A-Za-z0-9_]+$"],
    [String.raw`^[\w\-\.\^]+?\/(?:a|b)\.$`, String.raw`^[A-Za-z0-9_\x2d.\x5e]+/(a|b)\.$`],
  ])("%s is spelled %s", (written, pattern) => {
    expect(forGrammar(written)).toEqual({ ...text, pattern });
  });

  it.each(["\\d+", "^a$|^b$", "^.+$", "^[^x]$", "^[ -~]$", "^\\s$", "^[\\s]$", "^a{2000}$", "^(?<n>a)$", "^a\\b$"])(
    "%s is described",
    (pattern) => expect(forGrammar(pattern)).toEqual({ ...text, description: `(pattern: ${pattern})` }),
  );
});

describe("unsupported", () => {
  const PROFILES = [openaiChat, openaiResponses, anthropic, gemini];
  const everything = toolOf("read", {
    a: { ...text, title: "A", pattern: "^a", format: "date", default: "a" },
    b: { oneOf: [{ const: 1 }, { enum: ["x"] }], not: { ...text, pattern: "^b" } },
    c: { type: "array", prefixItems: [text], items: { $ref: "#" } },
    d: object({ e: false }, { patternProperties: { "^x": text }, additionalProperties: integer }),
  });

  it.each(PROFILES)("describes a keyword, and still enforces it, on %o", (profile) => {
    const { schema, decode } = adapt(required({ ...text, pattern: "^a" }), profile({ unsupported: ["pattern"] }));
    expect(schema.properties.field).toEqual({ ...text, description: "(pattern: ^a)" });
    expect([received(decode({ field: "ab" })), received(decode({ field: "b" }))]).toEqual([{ field: "ab" }, "refused"]);
  });

  it.each(
    "title pattern format default oneOf const enum not prefixItems $ref $defs patternProperties additionalProperties".split(
      " ",
    ),
  )("keeps %s off the wire", (keyword) => {
    const holds = (profile) => JSON.stringify(createToolset([everything], profile).tools).includes(`"${keyword}":`);
    expect(holds(anthropic())).toBe(true);
    const unsupported = [keyword];
    const profiles = [
      ...PROFILES.map((profile) => profile({ unsupported })),
      openaiChat({ unsupported, strict: true }),
    ];
    expect(profiles.filter(holds)).toEqual([]);
  });

  it.each([["pattern"], [[1]], [["items"]]])("throws for %j", (unsupported) => {
    expect(() => anthropic({ unsupported })).toThrow(expect.objectContaining({ code: "invalid-option" }));
  });
});
