export { type AnthropicMessages, type AnthropicOptions, anthropic } from "./anthropic/messages.js";
export type { Family, OpenAIOptions } from "./families.js";
export { type GeminiGenerateContent, type GeminiOptions, gemini } from "./google/generate-content.js";
export { type OpenAIChat, openaiChat } from "./openai/chat.js";
export { type OpenAIResponses, openaiResponses } from "./openai/responses.js";
