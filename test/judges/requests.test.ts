import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { type Family, violations, wireSchemaOf } from "../support/rules/index.js";
import {
  ACCEPTED,
  chatTool,
  choice,
  claudeTool,
  closed,
  declarations,
  many,
  namespace,
  object,
  one,
  requests,
  responsesTool,
  text,
  times,
} from "./rows.js";

describe("requests", () => {
  const deferred = responsesTool({ defer_loading: true });
  const clientSearch = { type: "tool_search", execution: "client", description: "Find tools", parameters: one(text) };
  requests("openai-responses", [
    ["400 tools", times(400, (name) => responsesTool({ name })), ACCEPTED],
    ["a long description", [responsesTool({ description: "a".repeat(5000) })], ACCEPTED],
    ["something other than a list", undefined, "list of objects"],
    ["a dotted name", [responsesTool({ name: "a.b" })], "must match"],
    ["a long name", [responsesTool({ name: "a".repeat(129) })], "must match"],
    ["a reserved name", [responsesTool({ name: "python" })], "reserved"],
    ["duplicates", [responsesTool(), responsesTool()], "duplicate"],
    ["a missing strict", [responsesTool({ strict: undefined })], "strict must be"],
    ["missing parameters", [responsesTool({ parameters: undefined })], "parameters must be"],
    ["a Chat entry", [chatTool()], "function is not allowed"],
    ["hosted search over a namespace", [{ type: "tool_search" }, namespace({ tools: [deferred] })], ACCEPTED],
    ["client search alone", [clientSearch], ACCEPTED],
    ["client search without parameters", [{ ...clientSearch, parameters: undefined }], "parameters must be"],
    ["deferral without search", [deferred], "require a tool_search"],
    ["hosted search without deferral", [{ type: "tool_search" }, responsesTool()], "requires a deferred"],
    ["an empty namespace", [namespace({ tools: [] })], "at least one"],
    ["a reserved namespace", [namespace({ name: "web" })], "reserved"],
    ["a deferred namespace", [namespace({ defer_loading: true })], "on a namespace"],
    ["a null strict in a namespace", [namespace({ tools: [responsesTool({ strict: null })] })], "strict must be"],
  ]);

  requests("openai-chat", [
    ["128 tools", times(128, (name) => chatTool({ name })), ACCEPTED],
    ["129 tools", times(129, (name) => chatTool({ name })), "128 tools"],
    ["a long name", [chatTool({ name: "a".repeat(65) })], "must match"],
    ["a reserved name", [chatTool({ name: "python" })], "reserved"],
    ["duplicates", [chatTool(), chatTool()], "duplicate"],
    ["a missing strict", [chatTool({ strict: undefined })], "strict must be"],
    ["deferral", [chatTool({ defer_loading: true })], "defer_loading is not allowed"],
    ["native search", [{ type: "tool_search" }], "an entry must be"],
  ]);

  const hostedSearch = { type: "tool_search_tool_bm25_20251119", name: "tool_search_tool_bm25" };
  const thirteenOptional = closed(many(13, text), { required: [] });
  requests("anthropic", [
    ["a dotted name", [claudeTool({ name: "a.b" })], "must match"],
    ["duplicates", [claudeTool(), claudeTool()], "duplicate"],
    ["a missing schema", [{ name: "find" }], "input_schema must be"],
    ["a valid example", [claudeTool({ input_examples: [{}] })], ACCEPTED],
    ["an invalid example", [claudeTool({ input_examples: [{ extra: 1 }] })], "input_examples"],
    [
      "20 strict tools and another",
      [...times(20, (name) => claudeTool({ name, strict: true })), claudeTool()],
      ACCEPTED,
    ],
    ["21 strict tools", times(21, (name) => claudeTool({ name, strict: true })), "20 strict tools"],
    [
      "a budget overspent across tools",
      times(2, (name) => claudeTool({ name, strict: true, input_schema: thirteenOptional })),
      "24 optional",
    ],
    ["hosted search", [hostedSearch, claudeTool({ defer_loading: true })], ACCEPTED],
    ["misnamed hosted search", [{ ...hostedSearch, name: "search" }], "must be named"],
    ["deferring everything", [claudeTool({ defer_loading: true })], "must not be deferred"],
    [
      "caching a deferred tool",
      [hostedSearch, claudeTool({ defer_loading: true, cache_control: { type: "ephemeral" } })],
      "cache_control",
    ],
    [
      "10,001 deferred tools",
      [hostedSearch, ...times(10_001, (name) => claudeTool({ name, defer_loading: true }))],
      "10000 deferred",
    ],
  ]);

  requests("gemini", [
    ["no tools", [], ACCEPTED],
    ["no declarations", declarations(), "must list declarations"],
    ["512 declarations", declarations(...times(512, (name) => ({ name }))), ACCEPTED],
    ["513 declarations", declarations(...times(513, (name) => ({ name }))), "512 declarations"],
    ["a leading digit", declarations({ name: "1st" }), "must match"],
    ["a name too long for Vertex", declarations({ name: "a".repeat(65) }), "must match"],
    ["duplicates across entries", [...declarations({}), ...declarations({})], "duplicate"],
    ["strict", declarations({ strict: false }), "strict is not allowed"],
    ["deferral", declarations({ defer_loading: true }), "defer_loading is not allowed"],
    ["both dialects", declarations({ parameters: object({ a: text }), parametersJsonSchema: closed({}) }), "excludes"],
  ]);

  it.each<[Family, number]>([
    ["gpt", 0],
    ["claude", 1],
    ["gemini", 2],
    ["all", 3],
  ])("holds a gateway to the rules of %s", (family, count) => {
    const parameters = object({ $top: choice([""]) });
    expect(violations("openai-chat", [chatTool({ parameters })], family)).toHaveLength(count);
    expect(violations("openai-responses", [responsesTool({ parameters })], family)).toHaveLength(count);
  });
});

describe("wireSchemaOf", () => {
  const schema = object({ nullable: text });

  it.each([
    ["Responses", responsesTool({ parameters: schema })],
    ["Chat", chatTool({ parameters: schema })],
    ["Anthropic", claudeTool({ input_schema: schema })],
    ["Gemini JSON Schema", { name: "find", parametersJsonSchema: schema }],
    ["Gemini OpenAPI", { name: "find", parameters: schema }],
  ])("finds the schema of %s", (_title, definition) => {
    expect(wireSchemaOf(definition)).toEqual(schema);
  });

  it("reads missing parameters as an object with no properties", () => {
    expect(wireSchemaOf({ name: "find" })).toEqual(object({}));
    expect(wireSchemaOf(chatTool())).toEqual(object({}));
  });

  it("gives nullable no meaning outside OpenAPI", () => {
    const parameters = object(
      { value: { ...text, nullable: true } },
      { $schema: "http://json-schema.org/draft-07/schema#" },
    );
    expect(wireSchemaOf(responsesTool({ parameters }))).toEqual(object({ value: text }));
  });

  it("turns a copy of OpenAPI into a schema that a validator can use", async () => {
    const state = { type: "STRING", format: "enum", enum: ["open"], nullable: true, example: "open" };
    const parameters = { type: "OBJECT", properties: { states: { type: "ARRAY", maxItems: "2", items: state } } };
    const before = structuredClone(parameters);
    const validate = await validatorFor(wireSchemaOf({ name: "find", parameters }));

    const verdicts = [["open", null], ["shut"], [null, null, null], null].map((states) => validate({ states }));
    expect(verdicts).toEqual([true, false, false, false]);
    expect(parameters).toEqual(before);
  });
});
