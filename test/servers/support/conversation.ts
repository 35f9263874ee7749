import { createToolset } from "toolwire";
import { anthropic, ollamaChat, openaiChat, openaiResponses } from "toolwire/providers";
import { expect } from "vitest";
import { validatorFor } from "../../support/oracle.js";
import { ask, QUESTION, servers } from "./clients.js";
import { TRACKER } from "./tracker.js";

const PROFILES = {
  chat: (host) => openaiChat({ host }),
  responses: (host) => openaiResponses({ host }),
  // It takes no host, so the keyword that would cost llama.cpp its grammar is named.
  messages: () => anthropic({ unsupported: ["pattern"] }),
  ollama: () => ollamaChat(),
};

export const toolsetFor = (host, api) => createToolset(TRACKER, PROFILES[api](host));

/** Far more than chance ever needs. Not every API takes a seed, so a test cannot count on a fixed number. */
const MAX_TURNS = 100;

/**
 * Takes turns until each of `awaited` has been seen: a tool that ran, a step's status, or the code of a refusal or a
 * change. `cuts` are the turns' limits in tokens, round and round. It checks that only valid calls ran. A request that
 * the server refuses throws, and the last history is sent too.
 */
export async function converse(host, api, awaited, { cuts = [250], start = [QUESTION], result = "Done." } = {}) {
  const toolset = toolsetFor(host, api);
  const [history, ran, seen] = [[...start], [], new Set()];
  const execute = (call) => {
    ran.push(call);
    return { content: [{ type: "text", text: result }] };
  };
  for (let seed = 0; seed < cuts.length || !awaited.every((event) => seen.has(event)); seed++) {
    expect(seed, `turns, with only ${[...seen]} seen`).toBeLessThan(MAX_TURNS);
    const turn = { seed, tokens: cuts[seed % cuts.length] };
    const step = await toolset.step(await ask[api](servers[host], toolset.tools, history, turn), execute);
    history.push(...step.items, ...(step.status === "continue" ? [] : [QUESTION]));
    seen.add(step.status);
    for (const { call } of step.outcomes) seen.add(call.ok ? call.name : call.error.code);
    for (const { code } of ran.flatMap(({ changes }) => changes)) seen.add(code);
  }
  await ask[api](servers[host], toolset.tools, history, { tokens: 1 });

  for (const { name, arguments: args } of ran) {
    const isValid = await validatorFor(TRACKER.find((tool) => tool.name === name).inputSchema);
    expect(isValid(args), JSON.stringify(args)).toBe(true);
  }
  return { toolset, history, ran };
}
