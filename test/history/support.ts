import { createToolset } from "toolwire";
import { moveHistory } from "toolwire/history";
import { anthropic, bedrockConverse, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { integer, object, text } from "../support/tools.js";

/** Between them they need every kind of rewrite: offered nulls, a clearing null, a renamed key, respelled members, JSON text. */
export const TOOLS = [
  {
    name: "list_issues",
    description: "Lists issues.",
    inputSchema: object({ release: text, assignee: text, "filter[state]": text, level: { enum: [1, 2] } }),
  },
  {
    name: "save_issue",
    description: "Saves an issue.",
    inputSchema: object(
      { id: integer, assignee: { type: ["string", "null"] }, fields: { type: "object", additionalProperties: true } },
      { required: ["id"] },
    ),
  },
  { name: "get_weather", description: "The weather in a city.", inputSchema: object({ city: text }) },
];

const MISTRAL = { ids: /^[a-zA-Z0-9]{9}$/, noUserAfterResult: true, noSystemAfterModel: true };

/** Each with the rules that the judge is to apply. The first of each API is its plain profile. */
export const SIDES = [
  { label: "Responses", api: "responses", profile: openaiResponses() },
  { label: "Chat", api: "chat", profile: openaiChat() },
  { label: "Anthropic", api: "anthropic", profile: anthropic() },
  { label: "Gemini", api: "gemini", profile: gemini() },
  { label: "Converse", api: "converse", profile: bedrockConverse({ family: "claude" }) },
  { label: "Responses strict", api: "responses", profile: openaiResponses({ strict: true }) },
  { label: "Chat strict", api: "chat", profile: openaiChat({ strict: true }) },
  { label: "Anthropic strict", api: "anthropic", profile: anthropic({ strict: true }) },
  { label: "Gemini OpenAPI", api: "gemini", profile: gemini({ dialect: "openapi" }) },
  { label: "Responses native", api: "responses", profile: openaiResponses(), search: { native: true } },
  { label: "Anthropic native", api: "anthropic", profile: anthropic(), search: { native: true } },
  { label: "Gemini with search", api: "gemini", profile: gemini(), search: {} },
  { label: "Mistral", api: "chat", profile: openaiChat({ family: "mistral" }), ...MISTRAL },
  {
    label: "Kimi",
    api: "chat",
    profile: openaiChat({ family: "kimi" }),
    ids: /^functions\.[\w-]+:\d+$/,
    takesAnyId: true,
    reasoningContent: true,
  },
  {
    label: "DeepSeek on Groq",
    api: "chat",
    profile: openaiChat({ family: "deepseek", host: "groq", images: true }),
    takesAnyId: true,
    refusesExtras: true,
  },
  { label: "Gemini on Chat", api: "chat", profile: openaiChat({ family: "gemini" }), takesAnyId: true, signed: true },
  { label: "Converse Mistral", api: "converse", profile: bedrockConverse({ family: "mistral" }), ...MISTRAL },
].map((side) => {
  const create = () => createToolset(TOOLS, side.profile, { search: side.search });
  // The `twin` is equal, but no fork.
  return { ...side, toolset: create(), twin: create() };
});

export const PLAIN = SIDES.slice(0, 5);
export const sideNamed = (label) => SIDES.find((side) => side.label === label);
/** A toolset of its own, as each conversation has. */
export const toolsetOf = (label) => sideNamed(label).toolset.fork();
export const codesOf = (notes) => notes.map(({ index, code }) => `${index} ${code}`);
export const move = (history, from, to) => moveHistory(history, { from: sideNamed(from).twin, to: toolsetOf(to) });
export function repair(history, label) {
  const toolset = toolsetOf(label);
  return moveHistory(history, { from: toolset, to: toolset });
}
