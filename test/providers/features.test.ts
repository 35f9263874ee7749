import { createToolset } from "toolwire";
import { anthropic, bedrockConverse, ollamaChat, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { PDF, PNG } from "../support/images.js";
import { definitionsIn, fieldsOf, responseWith } from "../support/profiles.js";
import { apis, readItems } from "./apis.js";
import { page, tools } from "./step-support.js";

const name = "docs__get_page";
const gemini = (mode, more = {}) => ({ functionCallingConfig: { mode, ...more } });
/** For "auto", "required", "none" and a named tool. */
const CHOICES = {
  "openai-responses": ["auto", "required", "none", { type: "function", name }],
  "openai-realtime": ["auto", "required", "none", { type: "function", name }],
  "openai-chat": ["auto", "required", "none", { type: "function", function: { name } }],
  anthropic: [{ type: "auto" }, { type: "any" }, { type: "none" }, { type: "tool", name }],
  gemini: [gemini("AUTO"), gemini("ANY"), gemini("NONE"), gemini("ANY", { allowedFunctionNames: [name] })],
  "gemini-interactions": ["auto", "any", "none", { allowed_tools: { mode: "any", tools: [name] } }],
  "bedrock-converse": [{ auto: {} }, { any: {} }, undefined, { tool: { name } }],
};

const image = { type: "image", mimeType: "image/png", data: PNG };
const pdf = {
  type: "resource",
  resource: { uri: "file:///a.pdf", mimeType: "application/pdf", blob: PDF },
};
const failure = { isError: true, content: [{ type: "text", text: "No such page." }] };
const offered = (toolset) => definitionsIn(toolset.tools).map((definition) => fieldsOf(definition).name);
const withBase64 = (items) =>
  JSON.stringify(items, (_, value) => (value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value));
const thrown = (code) => expect.objectContaining({ code });

describe.each(apis)("$label", ({ profile, target, lacks }) => {
  const replyTo = (result) => createToolset(tools, profile).dispatch(responseWith(target, [page(1)]), () => result);

  it("gives each choice that the API has, loads a named tool, and throws for the others", () => {
    const toolset = createToolset({ docs: tools }, profile, { search: { native: false } });
    for (const [at, choice] of ["auto", "required", "none", { server: "docs", name: "get_page" }].entries()) {
      if (lacks.choice || lacks[choice]) expect(() => toolset.choice(choice)).toThrow(thrown("invalid-option"));
      else expect(toolset.choice(choice)).toStrictEqual(CHOICES[target][at]);
    }
    expect(offered(toolset)).toEqual(["tool_search", ...(lacks.choice ? [] : [name])]);
  });

  it("loads what a search finds", async () => {
    const toolset = createToolset(tools, profile, { search: { native: false } });
    const search = { name: "tool_search", arguments: { query: "save_page", limit: 1 } };
    const { status, items } = await toolset.step(responseWith(target, [search]), () => expect.unreachable());
    expect([status, offered(toolset)]).toEqual(["continue", ["tool_search", "save_page"]]);
    expect(readItems(items).replies[0].text).toContain("save_page(page: integer)");
  });

  it.skipIf(target === "openai-responses" || target === "anthropic")("has no native search", () => {
    expect(() => createToolset(tools, profile, { search: { native: true } })).toThrow(thrown("invalid-option"));
  });

  it("marks an error, and sends an image or names it", async () => {
    const [{ text }] = readItems(await replyTo(failure)).replies;
    expect(text).toMatch(/(?=.*No such page)(?=.*(?:error"|Error: ))/);
    const shown = withBase64(await replyTo({ content: [image] }));
    expect([shown.includes(PNG), shown.includes("left out")]).toEqual([!lacks.images, Boolean(lacks.images)]);
  });
});

describe("choice", () => {
  it.each([
    ["unknown-tool", { name: "get_pages" }, {}],
    ["unknown-tool", { name: "get_page" }, { allow: ["save_page"] }],
    ["invalid-option", "any", {}],
    ["invalid-option", null, {}],
    ["invalid-option", { type: "tool", name: "get_page" }, {}],
    ["invalid-option", { name: "get_page" }, { search: { native: true } }],
    ["invalid-option", { name: "tool_search" }, { search: { native: true } }],
  ])("throws %s for %j with %j", (code, choice, options) => {
    expect(() => createToolset(tools, openaiResponses(), options).choice(choice)).toThrow(thrown(code));
  });

  it("takes a pinned tool and Anthropic's search tool under native search", () => {
    const toolset = createToolset(tools, anthropic(), { search: { native: true, pinned: ["get_page"] } });
    const names = ["get_page", "tool_search"];
    expect(names.map((name) => toolset.choice({ name }).name)).toEqual(names);
  });

  it("throws where the tool cannot be loaded", () => {
    const many = Array.from({ length: 128 }, (_, at) => ({ name: `t${at}`, inputSchema: { type: "object" } }));
    const toolset = createToolset(many, openaiChat(), { search: { pinned: many.slice(1).map(({ name }) => name) } });
    expect(() => toolset.choice({ name: "t0" })).toThrow(thrown("too-many-tools"));
  });
});

describe("bedrockConverse follows the model", () => {
  const resultsOn = async (options, ...results) => {
    const response = responseWith(
      "bedrock-converse",
      results.map((_, at) => page(at)),
    );
    const [{ content }] = await createToolset(tools, bedrockConverse(options)).dispatch(
      response,
      (call) => results[call.arguments.page],
    );
    return content.map(({ toolResult }) => toolResult);
  };

  it.each([
    [{ model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0" }, ["image", "document"], "error"],
    [
      { model: "arn:aws:bedrock:us-east-1:1:application-inference-profile/x", family: "claude" },
      ["image", "document"],
      "error",
    ],
    [{ model: "us.amazon.nova-pro-v1:0" }, ["image"], "error"],
    [{ model: "us.meta.llama4-scout-17b-instruct-v1:0" }, ["image", "document"], undefined],
    [{ model: "meta.llama3-1-70b-instruct-v1:0" }, [], undefined],
    [{ model: "mistral.mistral-large-2407-v1:0" }, ["document"], undefined],
    [{ model: "writer.palmyra-x5-v1:0" }, [], undefined],
  ])("in results: %j", async (options, kinds, status) => {
    const [shown, failed] = await resultsOn(options, { content: [image, pdf] }, { ...failure, content: [image] });
    expect(shown.content.flatMap(Object.keys).filter((kind) => kind !== "text")).toEqual(kinds);
    expect([shown.status, failed.status, failed.content]).toEqual([
      undefined,
      status,
      [{ text: expect.stringMatching(/^Error: /) }],
    ]);
  });

  it("gives each document a name of its own", async () => {
    const results = await resultsOn({ family: "claude" }, { content: [pdf, pdf] }, { content: [pdf] });
    const names = results.flatMap(({ content }) => content.flatMap(({ document }) => document?.name ?? []));
    expect([...new Set(names)].join()).toMatch(/^(?:[a-z0-9]+ [a-z0-9]+(?:,|$)){3}$/);
  });

  it.each([
    ["anthropic.claude-sonnet-4-5-20250929-v1:0", true, []],
    ["us.anthropic.claude-opus-4-7", undefined, ["not-strict"]],
    ["us.anthropic.claude-sonnet-5", true, []],
    ["us.amazon.nova-pro-v1:0", undefined, ["not-strict"]],
    ["writer.palmyra-x5-v1:0", undefined, ["not-strict", "model-unknown"]],
  ])("in strict: %s", (model, strict, codes) => {
    const toolset = createToolset(tools.slice(0, 1), bedrockConverse({ model, strict: true }));
    expect([toolset.tools[0].toolSpec.strict, toolset.notes.map(({ code }) => code)]).toEqual([strict, codes]);
  });

  it("keeps Nova's root to three keywords", () => {
    const extra = { title: "GetPage", description: "Pages count from 1.", additionalProperties: false, "x-tier": 1 };
    const tool = { name: "get_page", inputSchema: { ...tools[0].inputSchema, ...extra } };
    expect(createToolset([tool], bedrockConverse({ family: "nova" })).tools[0].toolSpec).toEqual({
      name: "get_page",
      description: "Pages count from 1.\n(x-tier: 1; additionalProperties: false)",
      inputSchema: { json: tools[0].inputSchema },
    });
  });
});

it("ollamaChat sends images to a model that can see", async () => {
  const toolset = createToolset(tools, ollamaChat({ images: true }));
  expect(await toolset.dispatch(responseWith("ollama-chat", [page(1)]), () => ({ content: [image] }))).toStrictEqual([
    {
      role: "tool",
      tool_name: "get_page",
      tool_call_id: "call_0",
      content: "[image (image/png) attached]",
      images: [PNG],
    },
  ]);
});
