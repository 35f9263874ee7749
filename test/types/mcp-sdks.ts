import type * as V2 from "@modelcontextprotocol/client";
import type { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import type * as V1 from "@modelcontextprotocol/sdk/types.js";
import type OpenAI from "openai";
import { adaptTool, createToolset, type McpResult, type McpTool, normalizeArguments } from "toolwire";
import { openaiResponses } from "toolwire/providers";
import { model } from "./fixtures.js";

declare const openai: OpenAI;
declare const input: OpenAI.Responses.ResponseInput;
declare const v1: ClientV1;
declare const v2: V2.Client;
declare const tools: [V1.Tool, V2.Tool];
declare const results: [V1.CallToolResult, V1.CompatibilityCallToolResult, V2.CallToolResult];

tools satisfies McpTool[];
results satisfies McpResult[];
// A result's fields can be read without narrowing it first.
(results as McpResult[]).filter(({ isError, content }) => !isError && content?.length);
for (const tool of tools) {
  adaptTool(tool, openaiResponses());
  normalizeArguments(tool, {});
}

// The basic loop, with clients of v1, of v2, and one of each.
{
  const clients = { linear: v1, github: v1 };
  const [linearTools, githubTools] = [(await v1.listTools()).tools, (await v1.listTools()).tools];
  const toolset = createToolset({ linear: linearTools, github: githubTools }, openaiResponses());
  const response = await openai.responses.create({ model, input, tools: toolset.tools });
  const replies = await toolset.dispatch(response, (call) =>
    clients[call.server].callTool({ name: call.name, arguments: call.arguments }),
  );
  input.push(...replies);
  await toolset.dispatch(response, (call, context) => v1.callTool({ name: call.name }, undefined, context));
}
{
  const clients = { linear: v2, github: v2 };
  const [linearTools, githubTools] = [(await v2.listTools()).tools, (await v2.listTools()).tools];
  const toolset = createToolset({ linear: linearTools, github: githubTools }, openaiResponses());
  const response = await openai.responses.create({ model, input, tools: toolset.tools });
  const replies = await toolset.dispatch(response, (call) =>
    clients[call.server].callTool({ name: call.name, arguments: call.arguments }),
  );
  input.push(...replies);
  await toolset.dispatch(response, (call, context) => v2.callTool({ name: call.name }, context));
}
{
  const clients = { linear: v1, github: v2 };
  const [linearTools, githubTools] = [(await v1.listTools()).tools, (await v2.listTools()).tools];
  const toolset = createToolset({ linear: linearTools, github: githubTools }, openaiResponses());
  const response = await openai.responses.create({ model, input, tools: toolset.tools });
  const replies = await toolset.dispatch(response, (call) =>
    clients[call.server].callTool({ name: call.name, arguments: call.arguments }),
  );
  input.push(...replies);
}

// @ts-expect-error: the listing, not its tools.
createToolset({ linear: await v1.listTools() }, openaiResponses());
// @ts-expect-error: a tool has an input schema.
({ name: "list_issues" }) satisfies McpTool;
// @ts-expect-error: text is not a result.
"done" satisfies McpResult;
