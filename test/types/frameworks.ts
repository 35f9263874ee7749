import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { Agent, type FunctionTool } from "@openai/agents";
import { createAgent } from "langchain";
import { createToolset, defineTool, type McpResult, type McpTool } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { toLangChainTools } from "toolwire/langchain";
import { connectToolset, type McpClient } from "toolwire/mcp";
import { toOpenAIAgentsTools } from "toolwire/openai-agents";
import { openaiResponses } from "toolwire/providers";

declare const model: BaseChatModel;
declare const linear: McpClient;
declare const list: McpTool[];
declare function send(server: "linear"): Promise<McpResult>;

const app = [defineTool({ name: "get_time", execute: () => "Noon" })];
const mixed = createToolset({ app, linear: list }, openaiResponses());
const local = createToolset({ app }, openaiResponses());
const connected = await connectToolset({ linear }, openaiResponses());

// `execute` hears only of the servers that have MCP tools.
new Agent({ name: "Helper", tools: toOpenAIAgentsTools(mixed, (call) => send(call.server)) });
new Agent<{ user: string }>({ name: "Helper", tools: toOpenAIAgentsTools(local) });
toOpenAIAgentsTools(connected, { around: (call, next) => (call.server === "linear" ? next() : undefined) });

createAgent({ model, tools: toLangChainTools(mixed, (call) => send(call.server), { around: (_, next) => next() }) });
model.bindTools?.(toLangChainTools(local));
toLangChainTools(connected, { onProgress: () => {} });

toAiSdkTools(mixed, (call) => send(call.server), {}, { around: (_, next) => next() });
toAiSdkTools(local);

// Only a search can add a tool that is no function.
const searched = await connectToolset({ linear }, openaiResponses(), { search: {}, readResult: true });
toOpenAIAgentsTools(connected) satisfies FunctionTool[];
new Agent({ name: "Helper", tools: toOpenAIAgentsTools(searched.fork({ needsApproval: ["*"] })) });
createAgent({ model, tools: toLangChainTools(searched, { onOutcome: ({ call }) => call.wireName }) });

// @ts-expect-error: the search may be a hosted tool.
toOpenAIAgentsTools(searched) satisfies FunctionTool[];
// @ts-expect-error: the tools of a server need `execute`.
toOpenAIAgentsTools(mixed);
// @ts-expect-error: the same.
toLangChainTools(mixed);
