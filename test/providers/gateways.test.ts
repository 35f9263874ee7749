import { createToolset } from "toolwire";
import { openaiChat, openaiResponses } from "toolwire/providers";
import { expect, it } from "vitest";
import { adapt, text, toolOf } from "../support/tools.js";

const tool = toolOf("read", { "a-b": text });

/** Each family leaves its own mark on this tool. */
function familyOf(profile) {
  const { schema, codes } = adapt(tool, profile);
  if (codes.includes("model-unknown")) return "unknown";
  return schema.properties.a_b ? "gemini" : schema.properties["a-b"].type === "string" ? "claude" : "gpt";
}

it.each([
  [
    "gpt",
    [
      undefined,
      "gpt-5",
      "openai/gpt-4o-mini",
      "copilot/gpt-4.1",
      "azure/o3",
      "openai/o4-mini",
      "chatgpt-4o-latest",
      "openai.gpt-oss-120b-1:0",
      "codex-mini-latest",
    ],
  ],
  [
    "claude",
    [
      "anthropic/claude-sonnet-4.5",
      "copilot/claude-3.7-sonnet",
      "us.anthropic.claude-opus-4-1-20250805-v1:0",
      "vertex_ai/claude-sonnet-4@20250514",
      "openai/Claude_Haiku",
    ],
  ],
  [
    "gemini",
    [
      "google/gemini-2.5-pro",
      "vertex_ai/gemini-3-flash",
      "projects/p/locations/l/publishers/google/models/gemini-2.5-flash",
    ],
  ],
  ["unknown", ["", "prod-eu-1", "openrouter/auto", "google/gemma-3-27b", "openai/llama-3", "claude-or-gemini"]],
])("recognises %s", (family, models) => {
  for (const model of models)
    expect([model, familyOf(openaiChat({ model })), familyOf(openaiResponses({ model }))]).toEqual([
      model,
      family,
      family,
    ]);
});

it("lets family beat model, and refuses one that does not exist", () => {
  expect(familyOf(openaiChat({ model: "gpt-5", family: "claude" }))).toBe("claude");
  expect(() => openaiChat({ family: "llama" })).toThrow(/family must be/);
});

it("keeps strict for GPT, and says so elsewhere", () => {
  const { definition, schema, codes } = adapt(tool, openaiResponses({ family: "claude", strict: true }));
  expect([definition.strict, schema.properties["a-b"], codes]).toEqual([false, text, ["not-strict"]]);
});

it("notes an unknown model once for a toolset", () => {
  const { notes } = createToolset([toolOf("read", {}), toolOf("write", {})], openaiChat({ model: "prod-eu-1" }));
  expect(notes).toEqual([{ tool: "*", code: "model-unknown", message: expect.stringContaining('"prod-eu-1"') }]);
});
