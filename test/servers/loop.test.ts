// Whole loops, in which the server is sent back whatever its model wrote.
import { createToolset } from "toolwire";
import { anthropic, ollamaChat, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { ask, QUESTION, servers } from "./support/clients.js";
import { TRACKER } from "./support/tracker.js";

const PROFILES = {
  chat: (host) => openaiChat({ host }),
  responses: (host) => openaiResponses({ host }),
  // It takes no host, so the keyword that would cost llama.cpp its grammar is named.
  messages: () => anthropic({ unsupported: ["pattern"] }),
  ollama: () => ollamaChat(),
};

/** Runs a turn for each of `turns`, whatever the status. A request that the server refuses throws. */
async function converse(host, api, turns) {
  const toolset = createToolset(TRACKER, PROFILES[api](host));
  const [history, ran, outcomes] = [[QUESTION], [], []];
  const execute = (call) => {
    ran.push(call);
    return { content: [{ type: "text", text: "Done." }] };
  };
  for (const turn of turns) {
    const step = await toolset.step(await ask[api](servers[host], toolset.tools, history, turn), execute);
    history.push(...step.items, ...(step.status === "continue" ? [] : [QUESTION]));
    outcomes.push(...step.outcomes.map(({ call }) => (call.ok ? "ran" : call.error.code)));
  }
  await ask[api](servers[host], toolset.tools, history, { tokens: 1 });

  for (const { name, arguments: args } of ran) {
    const isValid = await validatorFor(TRACKER.find((tool) => tool.name === name).inputSchema);
    expect(isValid(args), JSON.stringify(args)).toBe(true);
  }
  return { ran, outcomes };
}

describe.skipIf(!servers)("a loop with step", () => {
  it.each(["chat", "responses", "messages"])(
    "survives a random model on llama.cpp's %s API, and runs no invalid call",
    async (api) => {
      // Cut off in the opening tag, in the name, at several places in the arguments, and not at all.
      const turns = [1, 12, 40, 45, 50, 55, 60, 65, ...Array(12).fill(250)].map((tokens, seed) => ({ tokens, seed }));
      const { outcomes } = await converse("llama.cpp", api, turns);
      // Its Responses API calls every response complete, so only the broken JSON tells of the cut.
      const cutOff = api === "responses" ? "invalid-json" : "incomplete";
      expect(outcomes).toEqual(expect.arrayContaining(["ran", "invalid-arguments", cutOff]));
    },
  );

  // Not its Messages API, which answers an empty turn with `content: null`: that is no message to toolwire.
  it.each(["ollama", "chat", "responses"])(
    "survives a random model on Ollama's %s API, and runs no invalid call",
    async (api) => {
      const { ran, outcomes } = await converse(
        "ollama",
        api,
        Array.from({ length: 40 }, (_, seed) => ({ seed })),
      );
      expect(outcomes).toEqual(expect.arrayContaining(["ran", "invalid-arguments"]));
      const good = [{ team: "T01", limit: 10 }, { team: "T02" }, { team: "T04" }];
      for (const call of ran) expect(good).toContainEqual(call.arguments);
    },
  );

  it.each(["llama.cpp", "ollama"])(
    "is needed: %s refuses a history that holds a cut-off call as it came",
    async (host) => {
      const { tools } = createToolset(TRACKER, openaiChat({ host }));
      const call = { id: "a", type: "function", function: { name: "list_issues", arguments: '{"team":"T' } };
      const history = [
        QUESTION,
        { role: "assistant", content: "", tool_calls: [call] },
        { role: "tool", tool_call_id: "a", content: "Cut off." },
      ];
      await expect(ask.chat(servers[host], tools, history)).rejects.toThrow(/arguments/);
    },
  );
});
