// What follows from a model's id, its family and its host.
import { adaptOutput, createToolset } from "toolwire";
import * as providers from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { providerOf } from "../../src/profile/profile.js";
import { PNG } from "../support/images.js";
import { violations } from "../support/rules/index.js";
import { adapt, object, text, toolOf } from "../support/tools.js";

const profiles = { ...providers };
const { anthropic, bedrockConverse, openaiChat, openaiResponses } = profiles;
const tools = [toolOf("read", { id: text })];
const codesOf = (profile) => createToolset(tools, profile).notes.map(({ code }) => code);

it.each([
  ["anthropic", {}, "deferred", true, true],
  ["anthropic", { model: "claude-sonnet-4-20250514" }, "append", false, false],
  ["anthropic", { model: "claude-3-5-haiku-latest" }, "append", false, false],
  ["anthropic", { model: "claude-haiku-4-5-20251001" }, "deferred", false, false],
  ["anthropic", { model: "claude-fable-5" }, "deferred", false, true],
  ["anthropic", { model: "claude-fable-5-1" }, "deferred", true, true],
  ["anthropic", { model: "claude-opus-5-20260724" }, "deferred", false, true],
  ["anthropic", { model: "claude-sonnet-5-6" }, "deferred", true, true],
  ["anthropic", { model: "us.anthropic.claude-opus-4-6-v1" }, "deferred", false, false],
  ["anthropic", { model: "kimi-k3" }, "append", false, false],
  ["anthropic", { model: "our-deployment" }, "pair", true, false],
  ["anthropic", { model: "our-deployment", family: "claude" }, "deferred", true, true],
  ["openaiResponses", {}, "additional", true, true],
  ["openaiResponses", { model: "gpt-4o-mini" }, "additional", false, false],
  ["openaiResponses", { model: "o4-mini" }, "additional", false, false],
  ["openaiResponses", { model: "gpt-5.6-sol", host: "azure" }, "additional", false, true],
  ["openaiResponses", { model: "gpt-6.2" }, "additional", true, true],
  ["openaiResponses", { model: "openai/gpt-6.2" }, "append", true, false],
  ["openaiResponses", { model: "gpt-oss-120b", host: "groq" }, "append", false, false],
  ["openaiResponses", { model: "grok-4.3" }, "append", false, false],
  ["openaiChat", {}, "append", false, false],
  ["openaiChat", { model: "anthropic/claude-sonnet-4.5" }, "pair", false, false],
  ["openaiChat", { model: "anthropic/claude-haiku-5.5" }, "pair", true, false],
  ["bedrockConverse", { model: "us.anthropic.claude-opus-5-6" }, "pair", true, false],
  ["bedrockConverse", { model: "arn:aws:bedrock:us-east-1:1:application-inference-profile/x" }, "pair", true, false],
  ["bedrockConverse", { model: "writer.palmyra-x5-v1:0" }, "append", false, false],
  ["gemini", {}, "append", false, false],
])("%s(%j) searches by %s, binds reasoning: %s, has programs: %s", (name, options, ...expected) => {
  const {
    searchMode = "append",
    bindsReasoning = false,
    hasProgrammaticCalls = false,
  } = providerOf(profiles[name](options));
  expect([searchMode, bindsReasoning, hasProgrammaticCalls]).toEqual(expected);
});

describe("a choice that the named model refuses throws, with the remedy", () => {
  const refusedBy = (profile) =>
    ["auto", "required", { name: "list_things" }].flatMap((choice) => {
      try {
        createToolset(tools, profile).choice(choice);
        return [];
      } catch (error) {
        expect([error.code, error.message]).toEqual(["invalid-option", expect.stringContaining("Choose ")]);
        return choice.name ? "named" : choice;
      }
    });

  it.each(["opus-5-5", "opus-5.6", "sonnet-5-5", "sonnet-5-6", "fable-5-1", "mythos-5-2"])("on Claude %s", (id) => {
    for (const profile of [anthropic, openaiChat, openaiResponses, bedrockConverse])
      expect(refusedBy(profile({ model: `claude-${id}` }))).toEqual(["required", "named"]);
  });

  it.each([undefined, "claude-fable-5", "claude-haiku-5-5", "claude-opus-5", "claude-sonnet-4-5"])(
    "not on %s",
    (model) => expect(refusedBy(anthropic({ model }))).toEqual([]),
  );

  it.each([
    [bedrockConverse, "us.meta.llama4-maverick-17b-instruct-v1:0", ["required", "named"]],
    [bedrockConverse, "mistral.mistral-large-2407-v1:0", ["named"]],
    [bedrockConverse, "amazon.nova-lite-v1:0", []],
    [openaiChat, "deepseek-reasoner", ["required", "named"]],
    [openaiChat, "deepseek-v4-pro", []],
  ])("%#: on other families", (profile, model, expected) => expect(refusedBy(profile({ model }))).toEqual(expected));
});

it.each([
  ...["sonnet-4-5-20250929-v1:0", "opus-4-6-v1", "opus-5", "sonnet-5-5", "haiku-5-5"].map((id) => [id, true]),
  ...["3-7-sonnet-20250219-v1:0", "opus-4-7", "opus-4-8", "fable-5", "sonnet-5-6"].map((id) => [id, false]),
])("on Bedrock, Claude %s takes strict and textFormat: %s", (id, takes) => {
  const options = { model: `us.anthropic.claude-${id}`, strict: true };
  expect(createToolset(tools, bedrockConverse(options)).tools[0].toolSpec.strict === true).toBe(takes);
  expect(createToolset(tools, anthropic(options)).tools[0].strict === true).toBe(takes);
  const format = () => adaptOutput(object({ id: text }), bedrockConverse(options));
  if (takes) expect(format().format.type).toBe("json_schema");
  else expect(format).toThrow(expect.objectContaining({ code: "invalid-option" }));
});

it.each(["gpt-daybreak-blue-latest", "gpt-rosalind-research", "gpt-audio-mini", "computer-use-preview"])(
  "%s is a GPT model",
  (model) => {
    expect(codesOf(openaiChat({ model }))).toEqual([]);
    expect(createToolset(tools, openaiChat({ model })).tools).toEqual(createToolset(tools, openaiChat()).tools);
  },
);

it.each([
  ["gpt-5.6-terra", /reasoning_effort: "none"/],
  ["gpt-6-luna", /reasoning_effort: "none"/],
  ["gpt-6-astra", /Use the Responses API/],
  ["gpt-6.1-sol", /Use the Responses API/],
  ["gpt-6.2", /Use the Responses API/],
])("a note says what tools need on Chat with %s", (model, remedy) => {
  expect(createToolset(tools, openaiChat({ model })).notes).toEqual([
    { tool: "*", code: "model-limit", message: expect.stringMatching(remedy) },
  ]);
  expect([codesOf(openaiResponses({ model })), codesOf(openaiChat({ model: `openai/${model}` }))]).toEqual([[], []]);
});

it("Sonnet 5.6 gets no keyword that JSON Schema lacks, in any place", () => {
  const unit = { ...text, "x-unit": "metres" };
  const tool = toolOf("write", { a: unit, b: { allOf: [unit, { minLength: 1 }] }, c: { not: unit } }, { order: 1 });
  const sent = (model) => createToolset([tool], anthropic({ model })).tools;
  const refusals = (model) =>
    sent(model).flatMap(({ name, input_schema: parameters }) =>
      violations("openai-responses", [{ type: "function", name, parameters, strict: false }], "sonnet-5.6"),
    );
  expect(refusals("claude-sonnet-5-6")).toEqual([]);
  expect(sent("claude-sonnet-5-6")[0].input_schema.properties.a.description).toContain("metres");
  expect(refusals("claude-sonnet-5-5")).toHaveLength(4);
});

it("on Grok a slash in an enum is respelled, and never as another member", () => {
  const members = ["text/csv", "text|csv", 'a "b"/c'];
  const tool = toolOf("write", { format: { enum: members }, kind: { const: "a/b" } }, { required: ["format"] });
  const { definition, encode, decode } = adapt(tool, openaiChat({ model: "grok-4" }));
  expect(violations("openai-chat", [definition], "grok")).toEqual([]);
  for (const format of members)
    expect(decode(encode({ format, kind: "a/b" })).arguments).toEqual({ format, kind: "a/b" });
  // As earlier versions stored it.
  expect(decode({ format: "text/csv" }).arguments).toEqual({ format: "text/csv" });
});

it("another family behind Anthropic's format gets the rules of both, and no strict", () => {
  const tool = toolOf("write", { "a b": text, any: {} });
  const { schema, codes } = adapt(tool, anthropic({ model: "kimi-k3", strict: true }));
  expect([Object.keys(schema.properties), schema.properties.any.type]).toEqual([
    ["a_b", "any"],
    ["string", "null"],
  ]);
  expect(codes).toContain("not-strict");
  expect(() => anthropic({ family: "llama" })).toThrow(/family must be/);
});

describe("images", () => {
  const isSent = (profile) => {
    const toolset = createToolset(tools, profile);
    const call = toolset.decode({ id: "call_a", name: "list_things", arguments: {} });
    const result = { content: [{ type: "image", mimeType: "image/png", data: PNG }] };
    return /iVBOR|"bytes"/.test(JSON.stringify(toolset.reply([{ call, result }])));
  };

  it.each(["deepseek-chat", "glm-4.7", "MiniMax-M2.5", "qwen3-coder", "kimi-k2-0905", "gpt-oss-20b", "o3-mini"])(
    "do not go to %s, unless it is said to see",
    (model) => {
      for (const profile of [openaiChat, openaiResponses, anthropic])
        expect([isSent(profile({ model })), isSent(profile({ model, images: true }))]).toEqual([false, true]);
    },
  );

  it.each(["glm-4.6v", "qwen3-vl-flash", "qwen3.5-plus", "kimi-k2.5", "gpt-4o", "gpt-4.1", "grok-4"])(
    "go to %s, unless it is said not to see",
    (model) =>
      expect([isSent(openaiChat({ model })), isSent(openaiChat({ model, images: false }))]).toEqual([true, false]),
  );

  it("go to any model on Bedrock that is said to see", () => {
    const model = "qwen.qwen3-vl-235b-a22b";
    expect([isSent(bedrockConverse({ model })), isSent(bedrockConverse({ model, images: true }))]).toEqual([
      false,
      true,
    ]);
  });

  it.each(Object.keys(profiles))("are an option of %s", (name) => {
    expect(createToolset(tools, profiles[name]({ images: true })).tools).toHaveLength(1);
    expect(() => profiles[name]({ images: "yes" })).toThrow("images must be true or false.");
  });
});
