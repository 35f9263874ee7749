import { createToolset } from "toolwire";
import { anthropic } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { toolwire } from "./support.js";

const fields = { name: "get_rows", description: "Rows." };
const schema = {
  type: "object",
  properties: { type: { type: "string" }, row_ids: { type: "array", items: { type: "integer" }, minItems: 1 } },
};
const openApi = {
  type: "OBJECT",
  title: null,
  properties: { type: { type: "STRING" }, row_ids: { type: "ARRAY", items: { type: "INTEGER" }, min_items: "1" } },
};
const convert = (written) =>
  toolwire(["convert", "--provider", "anthropic", "--tools", "-"], { input: JSON.stringify(written) });
const converted = (inputSchema) => createToolset([{ ...fields, inputSchema }], anthropic()).tools;

describe("a file of tools", () => {
  it.each([
    ["Anthropic's tools", [{ ...fields, input_schema: schema }]],
    [
      "a Responses request",
      { model: "m", tools: [{ type: "function", ...fields, parameters: schema, strict: false }] },
    ],
    ["a namespace", [{ type: "namespace", name: "db", tools: [{ type: "function", ...fields, parameters: schema }] }]],
    ["Chat's tools", [{ type: "function", function: { ...fields, parameters: schema } }]],
    ["Chat's older functions", { functions: [{ ...fields, parameters: schema }] }],
    ["Gemini's tools", [{ functionDeclarations: [{ ...fields, parametersJsonSchema: schema }] }]],
    [
      "Gemini's OpenAPI, from Python",
      { function_declarations: [{ ...fields, parameters: openApi, parameters_json_schema: null }] },
    ],
    ["a Converse request", { toolConfig: { tools: [{ toolSpec: { ...fields, inputSchema: { json: schema } } }] } }],
  ])("may hold %s", async (_label, written) => {
    const { out, err } = await convert(written);
    expect([JSON.parse(out), err]).toEqual([converted(schema), ""]);
  });

  it.each([[[{ type: "function", function: fields }]], [[{ functionDeclarations: [fields] }]]])(
    "may hold a function with no parameters: %j",
    async (written) => {
      expect(JSON.parse((await convert(written)).out)).toEqual(converted({ type: "object", properties: {} }));
    },
  );

  it("says which of a provider's own tools are skipped", async () => {
    const builtIn = [{ type: "web_search_20250305", name: "web_search" }, { googleSearch: {} }];
    const { out, err } = await convert([...builtIn, { ...fields, input_schema: schema }]);
    expect(JSON.parse(out)).toEqual(converted(schema));
    expect(err).toMatch(/^stdin: "web_search_20250305" is skipped.*\nstdin: "googleSearch" is skipped.*\n$/);
  });

  it("keeps the hints that Python spells its own way", async () => {
    const input = JSON.stringify([{ name: "rows", input_schema: schema, annotations: { read_only_hint: true } }]);
    const { out } = await toolwire(["audit", "--json", "--tools", "-"], { input });
    expect(JSON.parse(out).kinds).toEqual([{ tool: "rows", kind: "read" }]);
  });
});
