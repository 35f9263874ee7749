import { generateText, isStepCount, type LanguageModel, type ModelMessage, streamText, ToolLoopAgent, tool } from "ai";
import { createToolset, type McpResult, type McpTool } from "toolwire";
import { moveMessages, toAiSdkTools } from "toolwire/ai-sdk";
import { connectToolset, type McpClient } from "toolwire/mcp";
import { anthropic, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { z } from "zod";

declare const model: LanguageModel;
declare const linear: McpClient;
declare const list: McpTool[];
declare function send(server: "linear" | "github", name: string, signal?: AbortSignal): Promise<McpResult>;

const servers = { linear: list, github: list };
const prompt = "";
const weather = tool({ inputSchema: z.object({ city: z.string() }), execute: ({ city }) => city.length });

const tools = toAiSdkTools(createToolset(servers, openaiResponses({ strict: true })), (call, { signal }) =>
  send(call.server, call.name, signal),
);
await generateText({ model, prompt, tools, stopWhen: isStepCount(5) });
await generateText({ model, prompt, tools: { ...tools, weather } });
streamText({ model, prompt, tools, activeTools: ["linear__list_issues"] });
new ToolLoopAgent({ model, tools });

const searched = createToolset(servers, anthropic(), { search: {} });
const withOwn = toAiSdkTools(searched.fork(), (call) => send(call.server, call.name), { weather });
await generateText({ model, prompt, tools: withOwn, toolChoice: { type: "tool", toolName: "weather" } });
withOwn.weather satisfies typeof weather;

toAiSdkTools(createToolset(list, gemini()), (call) => {
  call.server satisfies undefined;
  return { content: [] };
});

const connected = await connectToolset({ linear }, anthropic(), { search: {} });
await generateText({ model, prompt, tools: toAiSdkTools(connected) });
toAiSdkTools(connected.fork(), { weather }).weather satisfies typeof weather;

declare const messages: ModelMessage[];
const { history } = moveMessages(messages, { from: searched, to: connected.fork({ profile: openaiResponses() }) });
await generateText({ model, messages: history, tools });

const waiting = createToolset(servers, anthropic(), { needsApproval: ["github/*"], readResult: true });
toAiSdkTools(waiting, (call) => send(call.server, call.name), {}, { onOutcome: ({ call }) => call.wireName });

// @ts-expect-error: UI messages are converted first.
moveMessages([{ id: "1", role: "user", parts: [] }], { from: searched, to: searched });
// @ts-expect-error: only a connected toolset routes its own calls.
toAiSdkTools(searched);
// @ts-expect-error: a plain list has no server names.
toAiSdkTools(createToolset(list, openaiChat()), (call) => send(call.server, call.name));
// @ts-expect-error: the third argument holds AI SDK tools.
toAiSdkTools(searched, () => ({ content: [] }), { weather: list });
