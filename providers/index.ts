export { type AnthropicMessages, type AnthropicOptions, anthropic } from "./anthropic/messages.js";
export type { Family } from "./families.js";
export { type GeminiGenerateContent, type GeminiOptions, gemini } from "./google/generate-content.js";
export type { Host } from "./hosts.js";
export { type OpenAIChat, openaiChat } from "./openai/chat.js";
export type { OpenAIOptions } from "./openai/options.js";
export { type OpenAIResponses, openaiResponses } from "./openai/responses.js";
