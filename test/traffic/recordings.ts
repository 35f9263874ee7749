// Exchanges with real providers, and a toolset for each that a user of that vendor would have made.
import { createToolset } from "toolwire";
import {
  anthropic,
  bedrockConverse,
  gemini,
  geminiInteractions,
  ollamaChat,
  openaiChat,
  openaiResponses,
} from "toolwire/providers";
import { readLines } from "../support/shared-data.js";

const HOSTS = ["azure", "groq", "cerebras", "llama.cpp", "ollama"];
const PROFILES = {
  responses: (options) => openaiResponses(options),
  chat: (options) => openaiChat(options),
  anthropic: ({ model, strict }) => anthropic({ model, strict }),
  converse: ({ model, strict }) => bedrockConverse({ model, strict }),
  gemini: () => gemini(),
  interactions: () => geminiInteractions(),
  ollama: () => ollamaChat(),
};

export const recordings = () => Object.keys(PROFILES).flatMap((api) => readLines("traffic", `${api}.jsonl`));
export const keyOf = (request) => ["messages", "input", "contents"].find((key) => Array.isArray(request?.[key]));

export const profileOf = ({ api, vendor, model }, strict?) =>
  PROFILES[api]({ model: model ?? undefined, host: HOSTS.find((host) => host === vendor), strict });

/** The tools take anything and mend nothing, so that a call runs as it was written. */
export function toolsetOf({ api, vendor, model, expect }) {
  const names = [...new Set(expect?.calls.map(({ name }) => name))];
  const tools = names.map((name) => ({ name, inputSchema: { type: "object" } }));
  const overrides = Object.fromEntries(names.map((name) => [name, { repair: false }]));
  return createToolset(tools, profileOf({ api, vendor, model }), { overrides });
}
