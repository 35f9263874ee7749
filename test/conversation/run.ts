// An agent as a user would write it, and the model's side of a long conversation with it.
import assert from "node:assert/strict";
import { sign } from "../history/judge.js";
import { openingOn, questionOn, readRequest, requestOn, respond } from "./model.js";
import { resultOf, SERVERS, tasksFrom } from "./world.js";

const CLAUDE = "claude-sonnet-5-6";

/** `appends`: a search makes `tools` longer there, which costs only the cache. */
export const SIDES = [
  { label: "GPT on Responses", api: "responses", factory: "openaiResponses", model: "gpt-6.2", thinks: "bound" },
  { label: "Claude on Anthropic", api: "anthropic", factory: "anthropic", model: CLAUDE, thinks: "bound" },
  {
    label: "Claude on Chat",
    api: "chat",
    factory: "openaiChat",
    model: "anthropic/claude-sonnet-5.6",
    vendor: "openrouter",
    thinks: "bound",
  },
  {
    label: "Claude on Converse",
    api: "converse",
    factory: "bedrockConverse",
    model: `us.anthropic.${CLAUDE}`,
    thinks: "bound",
  },
  { label: "GPT on Chat", api: "chat", factory: "openaiChat", model: "gpt-5", appends: true },
  { label: "Gemini", api: "gemini", factory: "gemini", model: "gemini-3-pro", thinks: "freely", appends: true },
  {
    label: "Nova on Converse",
    api: "converse",
    factory: "bedrockConverse",
    model: "us.amazon.nova-pro-v1:0",
    appends: true,
  },
  {
    label: "Gemini on Interactions",
    api: "interactions",
    factory: "geminiInteractions",
    model: "gemini-3-pro",
    thinks: "freely",
    appends: true,
  },
  { label: "Ollama", api: "ollama", factory: "ollamaChat", model: "qwen3-vl", thinks: "freely", appends: true },
];

const onChat = (label, model, vendor, more) => ({
  label,
  api: "chat",
  factory: "openaiChat",
  model,
  vendor,
  appends: true,
  ...more,
});

/** Other families, and the searches that are not the default. */
export const FURTHER_SIDES = [
  { ...SIDES[0], label: "GPT with a native search", search: { native: true } },
  { ...SIDES[0], label: "Claude on Responses", model: "anthropic/claude-sonnet-5.6", vendor: "openrouter" },
  { ...SIDES[1], label: "Claude with a native search", search: { native: true } },
  { ...SIDES[5], label: "Gemini with the pair", search: { pair: true }, appends: false },
  { ...SIDES[6], label: "Mistral on Converse", model: "mistral.mistral-large-2407-v1:0" },
  onChat("Mistral on vLLM", "mistral-small", "vllm"),
  onChat("Qwen", "qwen3-max", "alibaba", { thinks: "freely" }),
];

export const WHOLE_RUN = { seed: 1, turns: 300, maxTokens: 150_000 };

function frozen(value) {
  if (typeof value !== "object" || value === null || Object.isFrozen(value) || ArrayBuffer.isView(value)) return value;
  Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/**
 * Runs tasks until `turns` requests are sent or `tasks` are done, and shows each request to `onRequest`, with whether
 * `trimHistory` said that it changed the history. `library` is the source or the build. With `isPlain` the agent sends
 * every tool and whole results, and with no `maxTokens` it never trims.
 */
export async function converse(library, side, settings) {
  const { seed, turns = Infinity, tasks = Infinity, maxTokens, isPlain, onRequest, signs = true } = settings;
  const { api, factory, model } = side;
  const options = { gemini: {}, interactions: {}, ollama: { images: true } }[api] ?? { model };
  const profile = library.providers[factory](options);
  const store = new Map();
  const open = (loaded) =>
    library.createToolset(SERVERS, profile, {
      needsApproval: ["delete_*"],
      ...(isPlain
        ? { limits: { turnCharacters: Infinity } }
        : { search: { ...side.search, loaded }, readResult: { store } }),
    });
  const counts = { tasks: 0, requests: 0, searches: 0, reads: 0, pauses: 0, trims: 0, calls: 0 };
  let [toolset, history] = [open(), openingOn(api)];

  /** What the model is sent next. */
  function send() {
    const trimmed = maxTokens ? library.trimHistory(history, toolset, { maxTokens }) : { history, notes: [] };
    history = frozen(trimmed.history);
    const request = requestOn(side, toolset.tools, history);
    // Advice, such as that the newest turn alone is over the budget, is no change.
    const isTrimmed = trimmed.notes.some(({ code }) => code !== "next-request");
    counts.requests++;
    counts.trims += isTrimmed;
    onRequest(request, isTrimmed);
    return { request, ...readRequest(api, request) };
  }

  /** Takes the model's answer, and sees that just the calls that are `meant` and approved reach their servers, once. */
  async function answer({ request }, said, meant = []) {
    const signature = (name) => (signs ? sign(api, request, name) : name);
    const { response, ids } = respond(side, counts.requests, said, signature);
    const ran = [];
    const execute = ({ server, name, arguments: args }) => {
      ran.push({ server, name, arguments: args });
      return resultOf(args);
    };
    let step = await toolset.step(response, execute);
    if (step.status === "waiting") {
      assert.deepEqual(step.items, []);
      const [pending, loaded] = JSON.parse(JSON.stringify([step.pending, toolset.loaded]));
      const decide = (call) =>
        meant.find((one) => one.arguments.id === call.arguments.id).isApproved || { reason: "Keep it." };
      toolset = open(isPlain ? undefined : loaded);
      step = await toolset.resume(pending, pending.calls.map(decide), execute);
      counts.pauses++;
    }
    const allowed = meant.filter(
      ({ name, slips, isApproved }) => !slips && (isApproved || !name.startsWith("delete_")),
    );
    assert.deepEqual(
      ran,
      allowed.map(({ server, name, arguments: args }) => ({ server, name, arguments: args })),
    );
    assert.equal(step.status, said.calls.length > 0 ? "continue" : "done");
    counts.calls += ran.length;
    history = [...history, ...step.items];
    return ids;
  }

  async function work({ question, rounds }) {
    history = [...history, questionOn(api, question)];
    let seen = send();
    for (const round of rounds) {
      const wireName = ({ server, name }) => `${server}__${name}`;
      const missing = () => round.filter((call) => !seen.known.has(wireName(call)));
      // By words first. If that misses, or a trim takes the tool away again, by its name.
      for (let tries = 0; missing().length > 0; tries++) {
        assert.ok(tries < 3, `${wireName(missing()[0])} cannot be found`);
        const query =
          tries === 0 ? missing()[0].name.replace("_", " a ") : [...new Set(missing().map(wireName))].join(" ");
        await answer(seen, { calls: [{ name: "tool_search", arguments: { query } }] });
        counts.searches++;
        seen = send();
      }
      const calls = round.map((call) => {
        const written = { name: wireName(call), arguments: call.slips ? { id: "the last one" } : call.arguments };
        return seen.hasPair ? { name: "tool_call", arguments: written } : written;
      });
      const ids = await answer(
        seen,
        { text: round.length > 1 ? "I will do these together." : undefined, calls },
        round,
      );
      seen = send();
      const [id] = round.flatMap(
        ({ readsOn }, at) => (readsOn && /\b[0-9a-f]{32}\b/.exec(seen.results.get(ids[at]))?.[0]) || [],
      );
      if (!id) continue;
      const [read] = await answer(seen, { calls: [{ name: "read_result", arguments: { id, offset: 60_000 } }] });
      counts.reads++;
      seen = send();
      assert.match(seen.results.get(read), /Row \d+, café/);
    }
    await answer(seen, { text: `${question} That is done, and the entries are in order now.`, calls: [] });
  }

  for (const task of tasksFrom(seed)) {
    if (counts.requests >= turns || counts.tasks >= tasks) break;
    await work(task);
    counts.tasks++;
  }
  return counts;
}
