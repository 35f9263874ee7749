// What providers refuse, written apart from the converter so that the two cannot share a mistake.
import { anthropicRules, anthropicSchemaRules } from "./anthropic.js";
import {
  anyConverseModelRules,
  converseRules,
  interactionsRules,
  liveRules,
  novaRules,
  ollamaChatRules,
  realtimeRules,
} from "./envelopes.js";
import {
  deepseekRules,
  glmRules,
  grokRules,
  kimiRules,
  minimaxRules,
  mistralRules,
  qwenRules,
  sonnet56Rules,
  untypedValues,
} from "./families.js";
import { geminiGatewayRules, geminiRules } from "./gemini.js";
import { azureRules, cerebrasRules, groqRules, llamaCppRules, ollamaRules } from "./hosts.js";
import { openaiChatRules, openaiResponsesRules, type SchemaRules } from "./openai.js";
import { asSent, isObject } from "./walk.js";

export { wireSchemaOf } from "./wire-schema.js";

export type Target = keyof typeof TARGET_RULES;
/** A family of models, or a host. */
export type Family = keyof typeof FAMILY_RULES;

const TARGET_RULES = {
  "openai-responses": openaiResponsesRules,
  "openai-chat": openaiChatRules,
  anthropic: anthropicRules,
  gemini: geminiRules,
  "bedrock-converse": converseRules,
  "gemini-interactions": interactionsRules,
  "gemini-live": liveRules,
  "openai-realtime": realtimeRules,
  "ollama-chat": ollamaChatRules,
};

const FAMILY_RULES = {
  // An OpenAI envelope is held to GPT's rules already.
  gpt: [],
  claude: [anthropicSchemaRules],
  "sonnet-5.6": [anthropicSchemaRules, sonnet56Rules],
  gemini: [geminiGatewayRules],
  all: [anthropicSchemaRules, geminiGatewayRules],
  nova: [novaRules],
  converse: anyConverseModelRules,
  deepseek: [deepseekRules],
  kimi: [kimiRules],
  grok: [grokRules],
  mistral: [mistralRules],
  qwen: [qwenRules],
  minimax: [minimaxRules],
  glm: [glmRules],
  azure: [azureRules],
  groq: [groqRules],
  cerebras: [cerebrasRules],
  "llama.cpp": [llamaCppRules],
  ollama: [ollamaRules],
  vllm: [untypedValues],
} satisfies Record<string, SchemaRules[]>;

/**
 * Every reason why `target` would refuse a request with this `tools` field.
 * `family` names the models and the host behind an OpenAI envelope.
 */
export function violations(target: Target, tools: unknown, family: Family | Family[] = "gpt"): string[] {
  const entries: unknown = Array.isArray(tools) ? asSent(tools) : tools;
  if (!Array.isArray(entries) || !entries.every(isObject)) return ["tools must be a list of objects"];
  const upstream: SchemaRules = (schema, isStrict) =>
    [family]
      .flat()
      .flatMap((name): SchemaRules[] => FAMILY_RULES[name])
      .flatMap((rules) => [...rules(schema, isStrict)]);
  // `JSON.stringify` escapes only the halves that stand alone.
  const hasHalfPair = /\\ud[89a-f]/.test(JSON.stringify(entries).replaceAll("\\\\", ""));
  return [...new Set(TARGET_RULES[target](entries, upstream)), ...(hasHalfPair ? ["half a surrogate pair"] : [])];
}
