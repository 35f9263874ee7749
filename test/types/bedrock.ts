import {
  type BedrockRuntimeClient,
  ConverseCommand,
  type ConverseCommandOutput,
  type Message,
  type ModelErrorException,
  type Tool,
} from "@aws-sdk/client-bedrock-runtime";
import type OpenAI from "openai";
import { adaptTool, createToolset } from "toolwire";
import { anthropic, bedrockConverse } from "toolwire/providers";
import { execute, model, servers, tool } from "./fixtures.js";

declare const bedrock: BedrockRuntimeClient;
declare const messages: Message[];
declare const outputOrFailure: ConverseCommandOutput | ModelErrorException;
declare const response: OpenAI.Responses.Response;

const profile = bedrockConverse({ model, strict: true });
adaptTool(tool, profile).definition satisfies Tool | undefined;

const toolset = createToolset(servers, profile, { search: {} });
const toolConfig = { toolChoice: toolset.choice("required"), tools: toolset.tools };
const output = await bedrock.send(new ConverseCommand({ modelId: model, messages, toolConfig }));
messages.push(...(await toolset.step(output, execute)).items, ...(await toolset.dispatch(output, execute)));
messages.push(...(await toolset.step(outputOrFailure, execute)).items);

// @ts-expect-error: another API's response.
toolset.calls(response);
// @ts-expect-error: another API's tools.
createToolset(servers, anthropic()).tools satisfies Tool[];
