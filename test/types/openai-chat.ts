import type OpenAI from "openai";
import { adaptTool, createToolset } from "toolwire";
import { openaiChat, openaiResponses } from "toolwire/providers";
import { execute, model, servers, tool } from "./fixtures.js";

declare const openai: OpenAI;
declare const messages: OpenAI.ChatCompletionMessageParam[];
declare const response: OpenAI.Responses.Response;
declare const completionOrFailure: OpenAI.ChatCompletion | InstanceType<typeof OpenAI.APIError>;
declare const chunk: OpenAI.ChatCompletionChunk;

for (const profile of [openaiChat(), openaiChat({ strict: true })]) {
  adaptTool(tool, profile).definition satisfies OpenAI.ChatCompletionFunctionTool | undefined;

  const toolset = createToolset(servers, profile);
  const request = { model, messages, tools: toolset.tools };
  const completion = await openai.chat.completions.create(request);
  messages.push(...completion.choices.map(({ message }) => message), ...(await toolset.dispatch(completion, execute)));
  messages.push(...toolset.reply(toolset.calls(completion).map((call) => ({ call }))));
  toolset.calls(await openai.chat.completions.stream(request).finalChatCompletion());
  toolset.calls(await openai.chat.completions.parse(request));
  messages.push(...(await toolset.step(completion, execute)).items);
  messages.push(...(await toolset.step(await openai.chat.completions.parse(request), execute)).items);
  messages.push(...(await toolset.step(completionOrFailure, execute)).items);
  await openai.chat.completions.create({ ...request, tool_choice: toolset.choice("required") });

  const searching = createToolset(servers, profile, { search: {} });
  const searched = await openai.chat.completions.create({ model, messages, tools: searching.tools });
  messages.push(...(await searching.dispatch(searched, execute)));

  // @ts-expect-error: another API's response.
  toolset.calls(response);
  // @ts-expect-error: one chunk, not the whole completion.
  toolset.calls(chunk);
  // @ts-expect-error: images follow in a user message, so not every reply is a tool message.
  toolset.reply([]) satisfies OpenAI.ChatCompletionToolMessageParam[];
}

// @ts-expect-error: another API's tools.
createToolset(servers, openaiResponses()).tools satisfies OpenAI.ChatCompletionTool[];
