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

/** `closed`: the dialect forces objects closed and values typed. `offersNull`: optional properties gain null. */
const own = [
  { label: "openaiResponses", target: "openai-responses", profile: openaiResponses(), offersNull: true },
  { label: "openaiChat", target: "openai-chat", profile: openaiChat(), offersNull: true },
  { label: "anthropic", target: "anthropic", profile: anthropic() },
  { label: "gemini", target: "gemini", profile: gemini() },
  {
    label: "openaiResponses strict",
    target: "openai-responses",
    profile: openaiResponses({ strict: true }),
    closed: true,
    offersNull: true,
    forcesNull: true,
  },
  {
    label: "openaiChat strict",
    target: "openai-chat",
    profile: openaiChat({ strict: true }),
    closed: true,
    offersNull: true,
    forcesNull: true,
  },
  { label: "anthropic strict", target: "anthropic", profile: anthropic({ strict: true }), closed: true },
  { label: "gemini openapi", target: "gemini", profile: gemini({ dialect: "openapi" }), closed: true },
];

const gateways = [
  ["claude", "anthropic/claude-sonnet-4.5"],
  ["gemini", "google/gemini-2.5-pro"],
  ["all", "openrouter/auto"],
].flatMap(([family, model]) => [
  { label: `openaiResponses to ${family}`, target: "openai-responses", family, profile: openaiResponses({ model }) },
  { label: `openaiChat to ${family}`, target: "openai-chat", family, profile: openaiChat({ model }) },
]);

/** `typed`: the dialect forces values typed, and leaves objects open. */
export const familiesAndHosts = [
  ...["deepseek", "kimi", "grok", "mistral", "qwen", "minimax", "glm"].map((family) => ({ family })),
  ...["groq", "cerebras", "llama.cpp", "ollama", "vllm"].map((host) => ({ host })),
  ...["azure", "groq", "cerebras", "llama.cpp"].map((host) => ({ host, strict: true })),
  { family: "kimi", host: "groq" },
  { family: "qwen", host: "ollama" },
  { family: "mistral", host: "llama.cpp" },
].map((options) => {
  const { family, host, strict } = options;
  const names = [family, host].filter(Boolean);
  return {
    label: `openaiChat to ${names.join(" on ")}${strict ? " strict" : ""}`,
    target: "openai-chat",
    family: names,
    profile: openaiChat(options),
    typed: names.some((name) => ["kimi", "qwen", "vllm"].includes(name)),
    closed: strict,
    offersNull: !family || host === "groq",
    forcesNull: strict,
  };
});

const converse = [
  ["claude", "claude", { model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0" }],
  ["claude strict", "claude", { model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0", strict: true }],
  ["nova", "nova", { model: "us.amazon.nova-pro-v1:0" }],
  ["mistral", ["converse", "mistral"], { model: "mistral.mistral-large-2407-v1:0" }],
  ["any", "converse", { model: "writer.palmyra-x5-v1:0" }],
].map(([label, family, options]) => ({
  label: `bedrockConverse to ${label}`,
  target: "bedrock-converse",
  family,
  profile: bedrockConverse(options),
  closed: options.strict,
}));

export const furtherApis = [
  ...converse,
  { label: "geminiInteractions", target: "gemini-interactions", profile: geminiInteractions() },
  { label: "geminiLive", target: "gemini-live", profile: geminiLive(), closed: true },
  { label: "openaiRealtime", target: "openai-realtime", profile: openaiRealtime(), offersNull: true },
  { label: "ollamaChat", target: "ollama-chat", profile: ollamaChat() },
];

export const eightProfiles = own;
/** On the APIs for which the tests have an AI SDK provider. */
export const aiSdkProfiles = [...own, ...gateways, ...familiesAndHosts];
export const everyProfile = [...aiSdkProfiles, ...furtherApis];
export const profileNamed = (label: string) => everyProfile.find((entry) => entry.label === label);

/** The tool definitions in a request's `tools`. */
export const definitionsIn = (tools) => tools.flatMap((tool) => tool.functionDeclarations ?? [tool]);
export const fieldsOf = (definition) => definition.function ?? definition.toolSpec ?? definition;

export { responseWith } from "./responses.js";
