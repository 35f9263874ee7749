import type Anthropic from "@anthropic-ai/sdk";
import { type BedrockRuntimeClient, ConverseStreamCommand, type Message } from "@aws-sdk/client-bedrock-runtime";
import type { Content, GenerateContentResponse, GoogleGenAI, Interactions } from "@google/genai";
import type { Client } from "@modelcontextprotocol/client";
import type { ChatResponse, Ollama, Message as OllamaMessage } from "ollama";
import type OpenAI from "openai";
import { createToolset, type ResponseStream, type StreamEvent } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import * as providers from "toolwire/providers";
import { execute, model, type Same, servers } from "./fixtures.js";

declare const openai: OpenAI;
declare const anthropic: Anthropic;
declare const google: GoogleGenAI;
declare const bedrock: BedrockRuntimeClient;
declare const ollama: Ollama;
declare const github: Client;

{
  const input: OpenAI.Responses.ResponseInput = [];
  const toolset = createToolset(servers, providers.openaiResponses());
  const stream = toolset.stream(await openai.responses.create({ model, input, tools: toolset.tools, stream: true }));
  true satisfies Same<typeof stream, ResponseStream<OpenAI.Responses.Response, "linear" | "github">>;
  for await (const event of stream) true satisfies Same<typeof event, StreamEvent<"linear" | "github">>;
  input.push(...(await toolset.step(await stream.response(), execute)).items);
  // @ts-expect-error: a whole response.
  toolset.stream(await openai.responses.create({ model, input }));
  // @ts-expect-error: a request that was not awaited.
  toolset.stream(openai.responses.create({ model, input, stream: true }));
}
{
  const messages: OpenAI.ChatCompletionMessageParam[] = [];
  const toolset = createToolset(servers, providers.openaiChat());
  const stream = toolset.stream(await openai.chat.completions.create({ model, messages, stream: true }));
  const completion: OpenAI.ChatCompletion = await stream.response();
  messages.push(...(await toolset.step(completion, execute)).items);
  messages.push(...(await toolset.step(await stream.response(), execute)).items);
}
{
  const messages: Anthropic.MessageParam[] = [];
  const toolset = await connectToolset({ github }, providers.anthropic());
  const request = { model, max_tokens: 1, messages };
  const stream = toolset.stream(await anthropic.messages.create({ ...request, stream: true }));
  true satisfies Same<Awaited<ReturnType<typeof stream.response>>, Anthropic.Message>;
  messages.push(...(await toolset.step(await stream.response())).items);
  messages.push(...(await toolset.step(await toolset.stream(anthropic.messages.stream(request)).response())).items);

  const beta: Anthropic.Beta.BetaMessageParam[] = [];
  const events = await anthropic.beta.messages.create({ ...request, messages: beta, stream: true });
  beta.push(...(await toolset.step(await toolset.stream(events).response())).items);
}
{
  const contents: Content[] = [];
  const toolset = createToolset(servers, providers.gemini());
  const stream = toolset.stream(await google.models.generateContentStream({ model, contents }));
  true satisfies Same<Awaited<ReturnType<typeof stream.response>>, GenerateContentResponse>;
  contents.push(...(await toolset.step(await stream.response(), execute)).items);
}
{
  const input: Interactions.Step[] = [];
  const toolset = createToolset(servers, providers.geminiInteractions());
  const stream = toolset.stream(await google.interactions.create({ model, input, stream: true }));
  (await stream.response()).usage?.total_tokens satisfies number | undefined;
  input.push(...(await toolset.step(await stream.response(), execute)).items);
}
{
  const messages: Message[] = [];
  const toolset = createToolset(servers, providers.bedrockConverse({ model }));
  const stream = toolset.stream((await bedrock.send(new ConverseStreamCommand({ modelId: model, messages }))).stream);
  (await stream.response()).usage?.totalTokens satisfies number | undefined;
  messages.push(...(await toolset.step(await stream.response(), execute)).items);
}
{
  const messages: OllamaMessage[] = [];
  const toolset = createToolset(servers, providers.ollamaChat());
  const stream = toolset.stream(await ollama.chat({ model, messages, stream: true }));
  true satisfies Same<Awaited<ReturnType<typeof stream.response>>, ChatResponse>;
  messages.push(...(await toolset.step(await stream.response(), execute)).items);
  // Events that a program parsed itself.
  await toolset.step(await toolset.stream([JSON.parse("{}")]).response(), execute);
  await toolset.step(await toolset.stream([] as object[]).response(), execute);
}
