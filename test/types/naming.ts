import type OpenAI from "openai";
import {
  createToolset,
  defineTool,
  type FindOptions,
  type LocalToolOptions,
  type McpTool,
  type Override,
  type PropertyOverride,
  type Toolset,
} from "toolwire";
import { type ConnectOptions, connectToolset } from "toolwire/mcp";
import { anthropic, geminiLive, type OpenAIChat, openaiChat, type ProfileOptions } from "toolwire/providers";

interface Servers {
  files: McpTool[];
}
declare const servers: Servers;

export const named: Toolset<OpenAIChat, "files", undefined> = createToolset(servers, openaiChat());
export const loosely: Toolset<OpenAIChat> = createToolset(servers, openaiChat());
export const tools: OpenAI.ChatCompletionTool[] = loosely.tools;
// @ts-expect-error: another API's toolset
export const wrong: Toolset<OpenAIChat> = createToolset(servers, anthropic());

// Options that a program builds in one place and passes in another.
export const find = (options: FindOptions) => loosely.find("tides", options);
export const define = (options: LocalToolOptions<object>) => defineTool(options);
export const connect = (options: ConnectOptions) => connectToolset({}, anthropic(), options);
export const live = (options: ProfileOptions) => geminiLive(options);
export const override = (rule: PropertyOverride): Override => ({ properties: { "/due": rule } });
