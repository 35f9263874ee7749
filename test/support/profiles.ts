import { anthropic, gemini, openaiChat, openaiResponses } from "toolwire/providers";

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

export const eightProfiles = own;
export const everyProfile = [...own, ...gateways, ...familiesAndHosts];
export const profileNamed = (label: string) => everyProfile.find((entry) => entry.label === label);

/** The tool definitions in a request's `tools`. */
export const definitionsIn = (tools) => tools.flatMap((tool) => tool.functionDeclarations ?? [tool]);
export const fieldsOf = (definition) => definition.function ?? definition;

/** A finished response in the target's shape, with these `{ name, arguments }` calls. */
export function responseWith(target: string, calls, ending?: string) {
  const text = (call) => (typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments));
  const each = (shape) => calls.map((call, index) => shape(call, `call_${index}`));
  if (target === "openai-responses") {
    const output = each((call, id) => ({ type: "function_call", call_id: id, name: call.name, arguments: text(call) }));
    return { status: ending ?? "completed", output };
  }
  if (target === "openai-chat") {
    const tool_calls = each((call, id) => ({
      id,
      type: "function",
      function: { name: call.name, arguments: text(call) },
    }));
    return { choices: [{ finish_reason: ending ?? "tool_calls", message: { role: "assistant", tool_calls } }] };
  }
  if (target === "anthropic") {
    const content = each((call, id) => ({ type: "tool_use", id, name: call.name, input: call.arguments }));
    return { stop_reason: ending ?? "tool_use", content };
  }
  const parts = each((call, id) => ({ functionCall: { id, name: call.name, args: call.arguments } }));
  return { candidates: [{ finishReason: ending ?? "STOP", content: { role: "model", parts } }] };
}
