// The shortest request that each API judges tools in. Paths follow the base URL that the API's own SDK takes.

import { familyOf } from "../../providers/families.js";
import type { JsonObject } from "../../src/base/json.js";
import type { ProviderName } from "../command/providers.js";

/** How to reach one API over HTTP. */
export interface HttpApi {
  /** The vendor's own server, and the variable that its key is usually in. */
  live?: { baseUrl: string; keyVariable: string };
  path(model: string): string;
  /** Where the key goes, if not in `Authorization`. */
  keyHeader?: string;
  headers?: Record<string, string>;
  /** `message` is the user's, in the API's own form. */
  body(model: string, message: unknown, tools: unknown[]): JsonObject;
}

/** The answer is not read, so this only keeps the cost down. */
const TOKENS = 64;

const OPENAI = { baseUrl: "https://api.openai.com/v1", keyVariable: "OPENAI_API_KEY" };
const GEMINI = { baseUrl: "https://generativelanguage.googleapis.com", keyVariable: "GEMINI_API_KEY" };

/** Those that are missing speak WebSocket. */
export const HTTP_APIS: Partial<Record<ProviderName, HttpApi>> = {
  "openai-responses": {
    live: OPENAI,
    path: () => "responses",
    body: (model, message, tools) => ({ model, input: [message], tools, max_output_tokens: TOKENS, store: false }),
  },
  "openai-chat": {
    live: OPENAI,
    path: () => "chat/completions",
    body(model, message, tools) {
      // GPT's reasoning models refuse the old name, and many other servers know no other.
      const limit = familyOf(model) === "gpt" ? "max_completion_tokens" : "max_tokens";
      return { model, messages: [message], tools, [limit]: TOKENS };
    },
  },
  anthropic: {
    live: { baseUrl: "https://api.anthropic.com", keyVariable: "ANTHROPIC_API_KEY" },
    path: () => "v1/messages",
    keyHeader: "x-api-key",
    headers: { "anthropic-version": "2023-06-01" },
    body: (model, message, tools) => ({ model, messages: [message], tools, max_tokens: TOKENS }),
  },
  gemini: {
    live: GEMINI,
    path: (model) => `v1beta/models/${encodeURIComponent(model.replace(/^models\//, ""))}:generateContent`,
    keyHeader: "x-goog-api-key",
    body: (_model, message, tools) => ({ contents: [message], tools, generationConfig: { maxOutputTokens: TOKENS } }),
  },
  "gemini-interactions": {
    live: GEMINI,
    path: () => "v1beta/interactions",
    keyHeader: "x-goog-api-key",
    body: (model, message, tools) => ({
      model,
      input: [message],
      tools,
      generation_config: { max_output_tokens: TOKENS },
      store: false,
    }),
  },
  // Its address names a region, so it has no one server. It takes a Bedrock API key.
  "bedrock-converse": {
    path: (model) => `model/${encodeURIComponent(model)}/converse`,
    body: (_model, message, tools) => ({
      messages: [message],
      toolConfig: { tools },
      inferenceConfig: { maxTokens: TOKENS },
    }),
  },
  "ollama-chat": {
    path: () => "api/chat",
    body: (model, message, tools) => ({
      model,
      messages: [message],
      tools,
      stream: false,
      options: { num_predict: TOKENS },
    }),
  },
};
