import { createToolset, normalizeArguments } from "toolwire";
import { anthropic, gemini, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { eightProfiles } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { blamed, normalized, object, text, toolOf } from "../support/tools.js";

describe("a root union with very many branches and keys", () => {
  const toolWith = (count, rest) => ({
    name: "update_thing",
    inputSchema: { anyOf: Array.from({ length: count }, (_, at) => object({ [`p${at}`]: text }, rest)) },
  });
  const codesOf = (toolset) => toolset.notes.map(({ code }) => code);

  it("is strict on OpenAI up to 100,000 pairs of the two, and goes without past that", () => {
    const [within, past] = [316, 317].map((count) =>
      createToolset([toolWith(count)], openaiResponses({ strict: true })),
    );
    expect(within.tools[0].strict).toBe(true);
    expect(past.tools[0].strict).toBe(false);
    expect(codesOf(past)).toContain("not-strict");
    expect(past.decode({ name: "update_thing", arguments: { p1: "a", p2: null } }).arguments).toEqual({ p1: "a" });
  });

  it("is left out of Gemini's OpenAPI dialect only where that many of the branches are open", () => {
    const notesOn = (tool) => codesOf(createToolset([tool], gemini({ dialect: "openapi" })));
    expect(notesOn(toolWith(317))).not.toContain("tool-too-large");
    expect(notesOn(toolWith(316, { additionalProperties: true }))).not.toContain("tool-too-large");
    expect(notesOn(toolWith(317, { additionalProperties: true }))).toEqual(["tool-too-large"]);
  });
});

describe.each(eightProfiles)("bad input on $label", ({ profile, target }) => {
  it("treats __proto__ and constructor as ordinary data", () => {
    const properties = JSON.parse(
      '{"__proto__":{"type":"object","properties":{"polluted":{"type":"integer"}}},"constructor":{"type":"integer"},"toString":{"type":"string"}}',
    );
    const tool = { name: "__proto__", inputSchema: object(properties, { additionalProperties: false }) };
    const overrides = JSON.parse('{"__proto__":{"kind":"read"},"constructor":{"kind":"write"}}');
    const toolset = createToolset(JSON.parse(`{"__proto__":${JSON.stringify([tool])}}`), profile, { overrides });
    expect(violations(target, toolset.tools)).toEqual([]);
    const send = (json) =>
      toolset.decode(toolset.encode({ server: "__proto__", name: "__proto__", arguments: JSON.parse(json) }));

    const call = send('{"__proto__":{"polluted":1},"constructor":"2","toString":""}');
    expect(JSON.stringify(call.arguments)).toBe('{"__proto__":{"polluted":1},"constructor":2}');
    expect(Object.getPrototypeOf(call.arguments)).toBe(Object.prototype);
    expect(blamed(send('{"__proto__":{"polluted":"yes"}}'))).toEqual([expect.stringMatching(/proto_*\/polluted$/)]);
    expect(toolset.decode({ name: "constructor", arguments: {} }).error.code).toBe("unknown-tool");
    expect({}.polluted).toBeUndefined();
  });
});

describe("limits", () => {
  const tool = toolOf("write", { list: { type: "array", description: "x".repeat(200) } });

  it.each([{ schemaBytes: 100 }, { schemaNodes: 1 }, { schemaDepth: 1 }])("%o leaves a tool out", (limits) => {
    const { tools, notes } = createToolset([tool], anthropic(), { limits });
    expect([tools, notes[0].code]).toEqual([[], "tool-too-large"]);
    expect(notes[0].message).toContain(Object.keys(limits)[0]);
  });

  it("counts argument bytes and levels exactly, in text and in objects", () => {
    const toolset = createToolset([tool], anthropic(), { limits: { argumentBytes: 30, argumentDepth: 3 } });
    const codes = (list) =>
      [{ list }, JSON.stringify({ list })].map(
        (sent) => toolset.decode({ name: tool.name, arguments: sent }).error?.code,
      );
    expect(codes(["x".repeat(17)])).toEqual([undefined, undefined]);
    expect(codes(["x".repeat(18)])).toEqual(["too-large", "too-large"]);
    expect(codes([1, 2, 3, 4, 5, 6, 7, 8, 9])).toEqual([undefined, undefined]);
    expect(codes([[]])).toEqual([undefined, undefined]);
    expect(codes([[[]]])).toEqual(["too-large", "too-large"]);
  });

  it("does not let JSON text smuggle in more levels", () => {
    expect(normalized(tool, { list: "[".repeat(50_000) + "]".repeat(50_000) })).toBe("refused");
  });
});

describe.each(eightProfiles)("half a surrogate pair on $label", ({ profile, target }) => {
  const cut = "Cut \ud83d";

  it("is mended in what only describes", () => {
    const field = { ...text, description: cut, title: cut, default: cut };
    const properties = {
      field,
      rich: { ...field, examples: [{ [cut]: cut }], [cut]: 1, pattern: "^[^\ud800-\udfff]*$" },
    };
    const { tools, notes } = createToolset([{ ...toolOf("read", properties), description: cut }], profile);
    expect(violations(target, tools)).toEqual([]);
    expect([
      JSON.stringify(tools).includes("Cut \ufffd"),
      notes.filter(({ code }) => code.startsWith("tool-")),
    ]).toEqual([true, []]);
  });

  it.each([{ [cut]: text }, { field: { enum: [cut] } }])("leaves out a tool that needs it exactly", (properties) => {
    const { tools, notes } = createToolset([toolOf("read", properties)], profile);
    expect([tools, notes.map(({ code }) => code)]).toEqual([[], ["tool-unreadable"]]);
  });
});

it("knows a request with half a surrogate pair for a bad one", () => {
  const tool = (description) => [{ name: "get", description, input_schema: object({}) }];
  expect(violations("anthropic", tool("\ud83d"))).toEqual(["half a surrogate pair"]);
  expect(violations("anthropic", tool("😀 \\ud83d"))).toEqual([]);
});

it("compares objects whose keys shadow Object's methods", () => {
  const tool = toolOf("write", { list: { type: "array", uniqueItems: true }, only: { const: { valueOf: 1 } } });
  expect(normalized(tool, { list: [{ valueOf: 1 }, { valueOf: 2 }], only: { valueOf: 1 } })).not.toBe("refused");
  expect(
    normalized(tool, {
      list: [
        { toString: 1, a: 2 },
        { a: 2, toString: 1 },
      ],
    }),
  ).toBe("refused");
});

it.each([1n, () => 1, Symbol("x"), new Date(0)])("refuses a value that JSON cannot hold", (value) => {
  expect(normalizeArguments(toolOf("write", {}), { list: [value] }).error.issues).toEqual([
    { path: "/list/0", message: "is not JSON" },
  ]);
});
