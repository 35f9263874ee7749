import { createHash } from "node:crypto";
import { createOpenAI } from "@ai-sdk/openai";
import { Agent } from "@mastra/core/agent";
import { createToolset } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { expect, it, vi } from "vitest";
import { startStandIn } from "../../examples/support/stand-in.js";
import { resultsIn } from "../support/ai-sdk.js";
import { PNG } from "../support/images.js";
import { profileNamed } from "../support/profiles.js";
import { say, TOOLS, turn } from "./support.js";

function agentWith(tools, { url: baseURL }) {
  vi.stubEnv("MASTRA_TELEMETRY_DISABLED", "1");
  const model = createOpenAI({ baseURL, apiKey: "unused" })("gpt-5");
  return new Agent({ id: "helper", name: "Helper", instructions: "Help.", model, tools });
}

it.each(["openaiResponses", "openaiResponses strict"])("Mastra takes the AI SDK's tools on %s", async (label) => {
  const toolset = createToolset(TOOLS, profileNamed(label).profile);
  const image = { content: [{ type: "image", mimeType: "image/png", data: PNG }] };
  const execute = vi.fn(({ name }) => (name === "take_screenshot" ? image : say("Fine.")));
  const turns = [turn("list_issues", { assignee: null, limit: "4" }), turn("send_mail"), turn("take_screenshot")];
  const standIn = await startStandIn([...turns, { text: "Done." }]);
  try {
    const agent = agentWith(toAiSdkTools(toolset, execute), standIn);
    await agent.generate("Go on.", { providerOptions: { openai: { store: false } } });
  } finally {
    await standIn.close();
  }
  expect(standIn.requests[0].tools).toEqual(toolset.tools);
  expect(execute.mock.calls.map(([call]) => call.arguments)).toEqual([{ limit: 4 }, {}]);
  expect(resultsIn(standIn.requests[3]).map(({ output }) => output)).toMatchObject([
    "Fine.",
    expect.stringContaining("The tool was not run"),
    [{ type: "input_image", image_url: `data:image/png;base64,${PNG}` }],
  ]);
});

it.each([
  [{ search: {} }, "pair: true"],
  [{ needsApproval: ["send_mail"] }, "needsApproval does not work through Mastra"],
])("Mastra throws for %j, with the remedy", async (options, words) => {
  const tools = toAiSdkTools(createToolset(TOOLS, profileNamed("openaiResponses").profile, options), say);
  const standIn = await startStandIn([{ text: "Done." }]);
  try {
    await expect(agentWith(tools, standIn).generate("Go on.")).rejects.toThrow(words);
  } finally {
    await standIn.close();
  }
});

it("Mastra searches through the pair, and reads a result that was cut", async () => {
  const options = { search: { pair: true }, readResult: true, limits: { resultCharacters: 400 } };
  const whole = `${"a\n".repeat(500)}needle\n${"z\n".repeat(500)}end`;
  const execute = vi.fn(() => say(whole));
  const tools = toAiSdkTools(createToolset(TOOLS, profileNamed("openaiResponses").profile, options), execute);
  const standIn = await startStandIn([
    turn("tool_search", { query: "mail" }),
    turn("tool_call", { name: "send_mail", arguments: { to: "a" } }),
    turn("read_result", { id: createHash("sha256").update(whole).digest("hex").slice(0, 32), query: "needle" }),
    { text: "Done." },
  ]);
  try {
    await agentWith(tools, standIn).generate("Go on.", { providerOptions: { openai: { store: false } } });
  } finally {
    await standIn.close();
  }
  const results = resultsIn(standIn.requests[3]);
  expect(execute.mock.calls.map(([call]) => call.arguments)).toEqual([{ to: "a" }]);
  expect(results.map(({ output }) => output.includes("needle"))).toEqual([false, false, true]);
  expect(results.slice(0, 2)).toEqual(resultsIn(standIn.requests[2]));
  expect(standIn.requests[3].tools).toEqual(standIn.requests[0].tools);
});
