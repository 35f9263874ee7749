// Both servers speak three APIs, so a conversation can begin on any of them and go on in another.
import { moveHistory } from "toolwire/history";
import { describe, expect, it } from "vitest";
import { ask, servers } from "./support/clients.js";
import { converse, toolsetFor } from "./support/conversation.js";

const APIS = ["chat", "responses", "messages"];

/** Each API of llama.cpp, to each other API of both servers. */
const MOVES = APIS.flatMap((from) =>
  APIS.filter((to) => to !== from).flatMap((to) => ["llama.cpp", "ollama"].map((host) => [from, host, to])),
);

/** A tool that each server's model calls validly now and then. */
const RUNNABLE = { "llama.cpp": "label.issue", ollama: "list_issues" };

/** A token is a byte, so the prompt's length shows whether the results are in it. */
const RESULT = "x".repeat(40);

/** Anthropic's API counts cached tokens apart. */
const promptLength = ({ usage }) => usage.prompt_tokens ?? usage.input_tokens + (usage.cache_read_input_tokens ?? 0);

/** It has turns that were cut off, and goes on until the tool whose key is renamed has run. */
const begin = (api) => converse("llama.cpp", api, ["label.issue"], { result: RESULT, cuts: [55, 250] });

describe.skipIf(!servers)("a conversation", () => {
  it.each(MOVES)("that began on llama.cpp's %s API goes on in %s's %s API", async (from, host, api) => {
    const before = await begin(from);
    const to = toolsetFor(host, api);
    const { history } = moveHistory(before.history, { from: before.toolset, to });

    // Anthropic refuses a space in a key, so there the model knows this one by another name.
    const labelled = before.ran.filter(({ name }) => name === "label.issue");
    const key = api === "messages" ? /"issue_id":/g : /\\"issue id\\":/g;
    expect(JSON.stringify(history).match(key).length).toBeGreaterThanOrEqual(labelled.length);

    const lengthOf = async (entries) => promptLength(await ask[api](servers[host], to.tools, entries, { tokens: 1 }));
    const withoutResults = JSON.parse(JSON.stringify(history).replaceAll(RESULT, "x"));
    expect((await lengthOf(history)) - (await lengthOf(withoutResults))).toBe(before.ran.length * (RESULT.length - 1));

    await converse(host, api, [RUNNABLE[host]], { start: history });
  });

  it("is refused if it is not moved", async () => {
    const { history } = await begin("messages");
    await expect(ask.chat(servers["llama.cpp"], toolsetFor("llama.cpp", "chat").tools, history)).rejects.toThrow("400");
  });
});
