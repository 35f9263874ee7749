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
import { definitionsIn, fieldsOf } from "../support/profiles.js";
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

/** For the judge of requests. */
export const targetOf = ({ api, vendor, model }) => ({ api, vendor, model, isRecording: true });

/** The request's function tools, as an MCP server would list them. Gemini's OpenAPI spelling is no JSON Schema. */
export function toolsOf({ api, request }) {
  return definitionsIn([request.tools ?? request.toolConfig?.tools ?? []].flat())
    .filter(({ type = "function" }) => type === "function" || (type === "custom" && api === "anthropic"))
    .map(fieldsOf)
    .map(({ name, strict, input_schema, inputSchema, parametersJsonSchema, parameters }) => ({
      name,
      strict,
      inputSchema:
        input_schema ?? inputSchema?.json ?? parametersJsonSchema ?? (api === "gemini" ? undefined : parameters),
    }))
    .filter(({ name, inputSchema }) => name && inputSchema !== undefined);
}

/** A toolset of the request's own tools. */
export function toolsetFor(line) {
  const tools = toolsOf(line);
  return createToolset(
    tools,
    profileOf(
      line,
      tools.some(({ strict }) => strict),
    ),
  );
}
