import type OpenAI from "openai";
import { toResponseInputItems } from "openai/lib/responses/ResponseInputItems";
import { adaptTool, createToolset } from "toolwire";
import { openaiChat, openaiResponses } from "toolwire/providers";
import { execute, model, servers, tool } from "./fixtures.js";

declare const openai: OpenAI;
declare const input: OpenAI.Responses.ResponseInput;
declare const completion: OpenAI.ChatCompletion;
declare const event: OpenAI.Responses.ResponseCompletedEvent;
declare const native: boolean;

for (const profile of [openaiResponses(), openaiResponses({ strict: true })]) {
  adaptTool(tool, profile).definition satisfies OpenAI.Responses.FunctionTool | undefined;

  const toolset = createToolset(servers, profile);
  const request = { model, input, tools: toolset.tools };
  const response = await openai.responses.create(request);
  input.push(...toResponseInputItems(response.output), ...(await toolset.dispatch(response, execute)));
  input.push(...toolset.reply(toolset.calls(response).map((call) => ({ call }))));
  toolset.calls(await openai.responses.stream(request).finalResponse());
  toolset.calls(await openai.responses.parse(request));
  toolset.calls(event.response);
  input.push(...(await toolset.step(response, execute)).items);
  input.push(...(await toolset.step(await openai.responses.stream(request).finalResponse(), execute)).items);
  await openai.responses.create({ ...request, tool_choice: toolset.choice("required") });

  // Without native search, there is one kind of tool and one kind of reply.
  const searching = createToolset(servers, profile, { search: { pinned: ["linear/list_issues"], native: false } });
  searching.tools satisfies OpenAI.Responses.FunctionTool[];
  searching.reply([]) satisfies OpenAI.Responses.ResponseInputItem.FunctionCallOutput[];

  const deferring = createToolset(servers, profile, { search: { native: true } });
  const searched = await openai.responses.create({ model, input, tools: deferring.fork().tools });
  const replies = await deferring.dispatch(searched, execute);
  input.push(...replies, ...(await deferring.step(searched, execute)).items);
  for (const entry of deferring.tools) {
    if (entry.type === "tool_search") entry satisfies OpenAI.Responses.ToolSearchTool;
  }
  for (const item of replies) {
    if (item.type === "tool_search_output") item satisfies OpenAI.Responses.ResponseToolSearchOutputItemParam;
  }

  // @ts-expect-error: with native search, not every tool is a function.
  deferring.tools satisfies OpenAI.Responses.FunctionTool[];
  // @ts-expect-error: nor is it when native search may be on.
  createToolset(servers, profile, { search: { native } }).tools satisfies OpenAI.Responses.FunctionTool[];
  // @ts-expect-error: another API's response.
  toolset.calls(completion);
  // @ts-expect-error: a stream, not its final response.
  toolset.calls(await openai.responses.create({ ...request, stream: true }));
  // @ts-expect-error: a response that was not awaited.
  toolset.calls(openai.responses.create(request));
}

// @ts-expect-error: another API's tools.
createToolset(servers, openaiChat()).tools satisfies OpenAI.Responses.Tool[];
