import { createHash } from "node:crypto";
import { Agent } from "@mastra/core/agent";
import { createToolset } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { anthropic, openaiResponses } from "toolwire/providers";
import { expect, it, vi } from "vitest";
import { resultsIn } from "../support/ai-sdk.js";
import { PNG } from "../support/images.js";
import { aiSdkModel, endingWith, providerOptions, talk } from "./frameworks.js";
import { say, TOOLS, turn } from "./support.js";

const mastra = {
  async loop(tools, target, connection, { streaming, ...options }) {
    vi.stubEnv("MASTRA_TELEMETRY_DISABLED", "1");
    const model = aiSdkModel(target, connection);
    const agent = new Agent({ id: "helper", name: "Helper", instructions: "Help.", model, tools, ...options });
    if (!streaming) return agent.generate("Go on.", { providerOptions });
    return (await agent.stream("Go on.", { providerOptions })).consumeStream();
  },
};

it.each([false, true])("Mastra takes the AI SDK's tools, with strict: %s", async (strict) => {
  const toolset = createToolset(TOOLS, openaiResponses({ strict }));
  const image = { content: [{ type: "image", mimeType: "image/png", data: PNG }] };
  const execute = vi.fn(({ name }) => (name === "take_screenshot" ? image : say("Fine.")));
  const turns = [turn("list_issues", { assignee: null, limit: "4" }), turn("send_mail"), turn("take_screenshot")];
  const { requests } = await talk(mastra, "openai-responses", toAiSdkTools(toolset, execute), turns);
  expect(requests[0].tools).toEqual(toolset.tools);
  expect(execute.mock.calls.map(([call]) => call.arguments)).toEqual([{ limit: 4 }, {}]);
  expect(resultsIn(requests[3]).map(({ output }) => output)).toMatchObject([
    "Fine.",
    expect.stringContaining("The tool was not run"),
    [{ type: "input_image", image_url: `data:image/png;base64,${PNG}` }],
  ]);
});

it.each([
  [{ search: {} }, "pair: true"],
  [{ needsApproval: ["send_mail"] }, "needsApproval does not work through Mastra"],
])("Mastra throws for %j, with the remedy", async (options, words) => {
  const tools = toAiSdkTools(createToolset(TOOLS, openaiResponses(), options), say);
  await expect(talk(mastra, "openai-responses", tools, [])).rejects.toThrow(words);
});

it("Mastra searches through the pair, and reads a result that was cut", async () => {
  const options = { search: { pair: true }, readResult: true, limits: { resultCharacters: 400 } };
  const whole = `${"a\n".repeat(500)}needle\n${"z\n".repeat(500)}end`;
  const execute = vi.fn(() => say(whole));
  const tools = toAiSdkTools(createToolset(TOOLS, openaiResponses(), options), execute);
  const { requests } = await talk(mastra, "openai-responses", tools, [
    turn("tool_search", { query: "mail" }),
    turn("tool_call", { name: "send_mail", arguments: { to: "a" } }),
    turn("read_result", { id: createHash("sha256").update(whole).digest("hex").slice(0, 32), query: "needle" }),
  ]);
  const results = resultsIn(requests[3]);
  expect(execute.mock.calls.map(([call]) => call.arguments)).toEqual([{ to: "a" }]);
  expect(results.map(({ output }) => output.includes("needle"))).toEqual([false, false, true]);
  expect(results.slice(0, 2)).toEqual(resultsIn(requests[2]));
  expect(requests[3].tools).toEqual(requests[0].tools);
});

const twice = { calls: Array(2).fill({ name: "get_me", arguments: {} }) };

it.each([false, true])("Mastra keeps each turn within turnCharacters, streaming: %s", async (streaming) => {
  const toolset = createToolset(TOOLS, anthropic(), { limits: { turnCharacters: 3000 } });
  const tools = toAiSdkTools(toolset, () => say("x".repeat(9000)));
  const { requests } = await talk(mastra, "anthropic", tools, [twice, twice], undefined, { streaming });
  const lengths = resultsIn(requests[2]).map(({ content }) => content.length);
  expect(lengths).toEqual(Array(4).fill(expect.toSatisfy((length) => length > 1490 && length <= 1500)));
});

it.each([false, true])(
  "the manual's processor keeps Mastra from running unfinished calls, streaming: %s",
  async (streaming) => {
    const finishedOnly = {
      id: "finished-only",
      processOutputStep({ finishReason, messages }) {
        if (finishReason !== "stop" && finishReason !== "tool-calls") throw new Error(`Ended with ${finishReason}`);
        return messages;
      },
    };
    const counts = [];
    for (const reason of ["tool_use", "max_tokens", "refusal"]) {
      const execute = vi.fn(() => say("Fine."));
      const tools = toAiSdkTools(createToolset(TOOLS, anthropic()), execute);
      await talk(mastra, "anthropic", tools, [twice], endingWith(reason), {
        streaming,
        outputProcessors: [finishedOnly],
      }).catch(() => {});
      counts.push(execute.mock.calls.length);
    }
    expect(counts).toEqual([2, 0, 0]);
  },
);
