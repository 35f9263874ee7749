// Prints what a release gives its users to store, one record a line. Run it once for each release, in that release's
// own checkout, so that "toolwire" is that release:
//
//   cp -r test/compatibility test/support ../release/test/ && cd ../release && npx tsx test/compatibility/write.ts
import { createToolset } from "toolwire";
import * as exported from "toolwire/providers";
import { responseWith } from "../support/responses.js";
import overrides from "./released/stored/overrides.json" with { type: "json" };
import library from "./released/stored/tools.json" with { type: "json" };
import wire from "./released/stored/wire.json" with { type: "json" };

const providers = { ...exported };
/** The first release had no `step`, four APIs and three families. */
const isFirst = !("bedrockConverse" in providers);

const setCell = {
  name: "set_cell",
  description: "Sets a cell.",
  inputSchema: {
    type: "object",
    properties: { cell: { type: "string" }, value: { description: "Any value." } },
    required: ["cell", "value"],
  },
};
const servers = { ...library, sheets: [setCell] };
const cells = ["5", 5, "two words", "true", { a: "1" }].map((value) => ({
  server: "sheets",
  name: "set_cell",
  arguments: { cell: "A1", value },
}));
const meant = [...wire.meant, ...cells];
const laterOverrides = {
  "library/update_loan": { wireName: "renew", description: "Renews a loan.", keywords: ["extend"], repair: false },
  "sheets/*": { rejectUnknownKeys: true },
};
const options = { overrides: isFirst ? overrides : { ...overrides, ...laterOverrides } };

const MODELS = [
  "anthropic/claude-sonnet-4.5",
  "google/gemini-2.5-pro",
  "openrouter/auto",
  "gpt-5",
  "qwen3-max",
  "kimi-k2",
  "deepseek-chat",
  "grok-4",
  "mistral-large-latest",
  "MiniMax-M2.5",
  "GLM-5.2",
];
const CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";
const each = (factory, ...list) => list.map((settings) => [factory, settings]);
const PROFILES = [
  ...["openaiResponses", "openaiChat", "anthropic"].flatMap((factory) => each(factory, {}, { strict: true })),
  ...each("gemini", {}, { dialect: "openapi" }),
  ["openaiResponses", { model: MODELS[0] }],
  ...MODELS.map((model) => ["openaiChat", { model }]),
  ...(isFirst
    ? []
    : [
        ...["groq", "cerebras", "llama.cpp", "ollama", "vllm"].map((host) => ["openaiChat", { host }]),
        ...each("openaiChat", { host: "azure", strict: true }),
        ...each("bedrockConverse", { model: CLAUDE }, { model: CLAUDE, strict: true }, { family: "nova" }),
        ...["geminiInteractions", "geminiLive", "openaiRealtime", "ollamaChat"].map((factory) => [factory, {}]),
      ]),
];

const CONVERSATIONS = [
  ["openai-responses", ["openaiResponses", { strict: true }], {}],
  ["openai-responses", ["openaiResponses", {}], { native: true }],
  ["anthropic", ["anthropic", {}], {}],
  ["anthropic", ["anthropic", {}], { native: true }],
  ["gemini", ["gemini", { dialect: "openapi" }], {}],
  ["openai-chat", ["openaiChat", {}], {}],
  ["openai-chat", ["openaiChat", { model: "qwen3-max" }], {}],
  ["openai-chat", ["openaiChat", { model: "kimi-k2" }], {}],
  ...(isFirst ? [] : [["bedrock-converse", ["bedrockConverse", { model: CLAUDE }], {}]]),
];

const open = ([factory, settings], more = {}) =>
  createToolset(servers, providers[factory](settings), { ...options, ...more });

/** Profiles that wrote the same bytes share a record. */
function wireRecords() {
  const profilesOf = new Map();
  for (const profile of PROFILES) {
    const toolset = open(profile);
    const written = JSON.stringify({ tools: toolset.tools, calls: meant.map((call) => toolset.encode(call)) });
    profilesOf.set(written, [...(profilesOf.get(written) ?? []), profile]);
  }
  return [...profilesOf].map(([written, profiles]) => ({ kind: "wire", profiles, ...JSON.parse(written) }));
}

const TURNS = {
  "openai-responses": ({ output }) => output,
  "openai-chat": ({ choices }) => [choices[0].message],
  anthropic: ({ content }) => [{ role: "assistant", content }],
  gemini: ({ candidates }) => [candidates[0].content],
  "bedrock-converse": ({ output }) => [output.message],
};
const asked = (target, text) =>
  target === "gemini"
    ? { role: "user", parts: [{ text }] }
    : { role: "user", content: target === "bedrock-converse" ? [{ text }] : text };

/** Two searches, a turn of calls to what they found, and a call that is refused. */
async function conversationRecord([target, profile, settings]) {
  const search = { pinned: ["list_books"], ...settings };
  const toolset = open(profile, { search });
  const [history, calls] = [[asked(target, "Plan the study.")], []];
  const query = (words) => [{ name: "tool_search", arguments: { query: words, limit: 1 } }];
  const made = [meant[0], meant[5], ...cells.slice(0, 3)];
  const refused = { name: toolset.encode(cells[0]).name, arguments: { value: "no cell" } };
  for (const turn of [query("create_room"), query("set_cell"), made.map((call) => toolset.encode(call)), [refused]]) {
    const numbered = turn.map((call, at) => ({ ...call, id: `call_${calls.length + at}` }));
    const response = responseWith(target, numbered);
    if (settings.native && response.output?.[0].name === "tool_search") {
      const [{ id, arguments: args }] = numbered;
      response.output = [{ type: "tool_search_call", execution: "client", call_id: id, arguments: args }];
    }
    for (const item of settings.native ? (response.output ?? []) : []) {
      if (toolset.loaded.includes(item.name)) item.namespace = item.name;
    }
    if (profile[1].model?.startsWith("kimi")) response.choices[0].message.reasoning_content = "Next step.";
    calls.push(...toolset.calls(response));
    const execute = ({ name }) => ({ content: [{ type: "text", text: `${name} is done.` }] });
    history.push(...TURNS[target](response), ...(await toolset.dispatch(response, execute)));
  }
  const { loaded, tools } = toolset;
  return { kind: "conversation", target, profile, search, history, meant: made, calls, loaded, tools };
}

const records = [{ kind: "setup", servers, ...options, meant }, ...wireRecords()];
for (const conversation of CONVERSATIONS) records.push(await conversationRecord(conversation));
for (const record of records) console.log(JSON.stringify(record));
