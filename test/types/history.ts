import type Anthropic from "@anthropic-ai/sdk";
import type { ConverseCommandInput, Message } from "@aws-sdk/client-bedrock-runtime";
import type { Content, GoogleGenAI } from "@google/genai";
import type { Message as OllamaMessage } from "ollama";
import type OpenAI from "openai";
import { createToolset } from "toolwire";
import { type HistoryEntry, moveHistory, repairHistory, trimHistory } from "toolwire/history";
import { connectToolset } from "toolwire/mcp";
import {
  anthropic,
  bedrockConverse,
  gemini,
  geminiInteractions,
  geminiLive,
  ollamaChat,
  openaiChat,
  openaiRealtime,
  openaiResponses,
} from "toolwire/providers";
import { fakeResponse } from "toolwire/testing";
import { model, servers } from "./fixtures.js";

declare const sdk: { openai: OpenAI; claude: Anthropic; google: GoogleGenAI };
declare const input: OpenAI.Responses.ResponseInputItem[];
declare const chatMessages: OpenAI.ChatCompletionMessageParam[];
declare const messages: Anthropic.MessageParam[];
declare const contents: Content[];
declare const bedrockMessages: Message[];

const responses = createToolset(servers, openaiResponses(), { search: { native: true } });
const chat = createToolset(servers, openaiChat());
const claude = await connectToolset({}, anthropic());
const google = createToolset(servers, gemini());
const bedrock = createToolset(servers, bedrockConverse({ model }));

await sdk.openai.responses.create({ model, input: moveHistory(messages, { from: claude, to: responses }).history });
await sdk.openai.chat.completions.create({
  model,
  messages: moveHistory(contents, { from: google, to: chat }).history,
});

const forClaude = moveHistory(input, { from: responses, to: claude });
await sdk.claude.messages.create({ model, max_tokens: 1, messages: forClaude.history, system: forClaude.system ?? "" });
await sdk.claude.beta.messages.create({ model, max_tokens: 1, messages: forClaude.history });
await sdk.google.models.generateContent({
  model,
  contents: moveHistory(bedrockMessages, { from: bedrock, to: google }).history,
});
({
  modelId: model,
  messages: moveHistory(chatMessages, { from: chat, to: bedrock }).history,
}) satisfies ConverseCommandInput;

// A repair gives back the caller's own entries too.
moveHistory(input, { from: responses, to: responses }).history satisfies typeof input;
moveHistory(chatMessages, { from: chat, to: chat }).history satisfies typeof chatMessages;
moveHistory(messages, { from: claude, to: claude }).history satisfies typeof messages;
moveHistory(contents, { from: google, to: google }).history satisfies typeof contents;
moveHistory(bedrockMessages, { from: bedrock, to: bedrock }).history satisfies typeof bedrockMessages;
// @ts-expect-error: they may hold what a move never writes, such as thinking.
moveHistory(messages, { from: claude, to: claude }).history satisfies HistoryEntry<typeof claude>[];

// @ts-expect-error: another API's history.
moveHistory(messages, { from: claude, to: responses }).history satisfies typeof messages;
// @ts-expect-error: a profile is no toolset.
moveHistory(messages, { from: anthropic(), to: chat });

const maxTokens = 1000;
repairHistory(messages, claude, { toolsChanged: true }).history satisfies typeof messages;
trimHistory(input, responses, { maxTokens }).history satisfies typeof input;
trimHistory(chatMessages, chat, { maxTokens, countTokens: (text) => text.length })
  .history satisfies typeof chatMessages;
trimHistory(contents, google, { maxTokens }).history satisfies typeof contents;
trimHistory(bedrockMessages, bedrock, { maxTokens }).history satisfies typeof bedrockMessages;
const ollama = createToolset(servers, ollamaChat());
trimHistory([] as OllamaMessage[], ollama, { maxTokens }).history satisfies OllamaMessage[];

// Each toolset takes its own fake response.
const execute = () => ({ content: [] });
const turn = { text: "On it.", calls: [{ server: "tracker", name: "get_issue", arguments: { id: 7 } }] };
const interactions = createToolset(servers, geminiInteractions());
const live = createToolset(servers, geminiLive());
const realtime = createToolset(servers, openaiRealtime());
await claude.step(fakeResponse(claude, turn));
await responses.step(fakeResponse(responses, turn), execute);
await chat.step(fakeResponse(chat, turn), execute);
await google.step(fakeResponse(google, turn), execute);
await bedrock.step(fakeResponse(bedrock, turn), execute);
await ollama.step(fakeResponse(ollama, turn), execute);
await interactions.step(fakeResponse(interactions, turn), execute);
await live.step(fakeResponse(live, turn), execute);
await realtime.step(fakeResponse(realtime, turn), execute);
// @ts-expect-error: another API's response.
await chat.step(fakeResponse(claude, turn), execute);
