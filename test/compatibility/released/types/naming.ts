import type OpenAI from "openai";
import { createToolset, type McpTool, type Toolset } from "toolwire";
import { anthropic, type OpenAIChat, openaiChat } from "toolwire/providers";

interface Servers {
  files: McpTool[];
}
declare const servers: Servers;

export const named: Toolset<OpenAIChat, "files", undefined> = createToolset(servers, openaiChat());
export const loosely: Toolset<OpenAIChat> = createToolset(servers, openaiChat());
export const tools: OpenAI.ChatCompletionTool[] = loosely.tools;
// @ts-expect-error: another API's toolset
export const wrong: Toolset<OpenAIChat> = createToolset(servers, anthropic());
