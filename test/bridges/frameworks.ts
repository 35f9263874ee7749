import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { ChatAnthropic } from "@langchain/anthropic";
import { BaseLanguageModel } from "@langchain/core/language_models/base";
import { ChatOpenAI } from "@langchain/openai";
import { Agent, OpenAIChatCompletionsModel, OpenAIResponsesModel, Runner, setTracingDisabled } from "@openai/agents";
import { generateText, isStepCount, streamText } from "ai";
import { createAgent } from "langchain";
import OpenAI from "openai";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { toLangChainTools } from "toolwire/langchain";
import { toOpenAIAgentsTools } from "toolwire/openai-agents";
import { onTestFinished, vi } from "vitest";
import { startStandIn } from "../../examples/support/stand-in.js";

const apiKey = "unused";
const prompt = "Go on.";

/** For each framework: its bridge, the APIs that it is tried on, and its own agent loop. */
export const FRAMEWORKS = {
  "the Agents SDK": {
    bridge: toOpenAIAgentsTools,
    apis: ["openaiResponses", "openaiChat"],
    /** `resume` makes the run's input from the agent. */
    async loop(tools, target, connection, { resume = () => prompt, streaming = false } = {}) {
      setTracingDisabled(true);
      const Model = target === "openai-chat" ? OpenAIChatCompletionsModel : OpenAIResponsesModel;
      const model = new Model(new OpenAI({ ...connection, apiKey, maxRetries: 0 }), "gpt-5");
      const agent = new Agent({ name: "Helper", model, tools });
      const result = await new Runner({ tracingDisabled: true }).run(agent, await resume(agent), { stream: streaming });
      await result.completed;
      return result;
    },
  },
  LangChain: {
    bridge: toLangChainTools,
    apis: ["openaiResponses", "openaiChat", "anthropic"],
    loop(tools, target, connection, { streaming, start = (agent, input) => agent.invoke(input) } = {}) {
      for (const vendor of ["LANGSMITH", "LANGCHAIN"]) {
        for (const name of ["TRACING", "TRACING_V2"]) vi.stubEnv(`${vendor}_${name}`, "false");
      }
      const useResponsesApi = target === "openai-responses";
      const common = { apiKey, maxRetries: 0, streaming };
      const model =
        target === "anthropic"
          ? new ChatAnthropic({
              ...common,
              model: "claude-sonnet-4-5",
              anthropicApiUrl: connection.baseURL,
              clientOptions: connection,
            })
          : new ChatOpenAI({ ...common, model: "gpt-4.1", useResponsesApi, configuration: connection });
      // To count a stream's tokens, it would download a vocabulary.
      const counter = vi.spyOn(BaseLanguageModel.prototype, "getNumTokens").mockResolvedValue(0);
      onTestFinished(() => counter.mockRestore());
      return start(createAgent({ model, tools }), { messages: [{ role: "user", content: prompt }] });
    },
  },
  "the AI SDK": {
    bridge: (toolset, execute, options) =>
      "refresh" in toolset ? toAiSdkTools(toolset, {}, execute) : toAiSdkTools(toolset, execute, {}, options),
    apis: ["openaiResponses", "openaiChat", "anthropic"],
    async loop(tools, target, connection, { streaming = false, ...options } = {}) {
      const model = aiSdkModel(target, connection);
      const request = { model, prompt, tools, providerOptions, stopWhen: isStepCount(10), maxRetries: 0, ...options };
      return streaming ? streamText({ ...request, onError() {} }).consumeStream() : generateText(request);
    },
  },
};

/** Otherwise the history holds references to stored items, and not the calls themselves. */
export const providerOptions = { openai: { store: false } };

export function aiSdkModel(target, connection) {
  if (target === "anthropic") return createAnthropic({ ...connection, apiKey })("claude-sonnet-4-5");
  return createOpenAI({ ...connection, apiKey })[target === "openai-chat" ? "chat" : "responses"]("gpt-5");
}

/** An edit that gives a response with calls another stop reason. */
export const endingWith = (reason) => (text) =>
  text
    .replace('"finish_reason":"tool_calls"', `"finish_reason":"${reason}"`)
    .replace('"stop_reason":"tool_use"', `"stop_reason":"${reason}"`)
    .replace(/^.*"function_call".*$/s, (whole) =>
      whole
        .replaceAll("response.completed", "response.incomplete")
        .replaceAll(
          '"status":"completed","error":null,"incomplete_details":null',
          `"status":"incomplete","error":null,"incomplete_details":{"reason":"${reason}"}`,
        ),
    );

/** One conversation of a framework with the stand-in. `edit` changes the text of each response on its way. */
export async function talk({ loop }, target, tools, turns, edit = (text) => text, options = {}) {
  const standIn = await startStandIn([...turns, { text: "Done." }]);
  const edited = async (url, init) => {
    const response = await fetch(url, init);
    return new Response(edit(await response.text()), response);
  };
  try {
    const result = await loop(tools, target, { baseURL: standIn.url, fetch: edited }, options);
    return { result, requests: standIn.requests };
  } finally {
    await standIn.close();
  }
}
