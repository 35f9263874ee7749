// Streams that real providers sent, each judged by what a separate reader found in it and by the request that followed.
import { isDeepStrictEqual } from "node:util";
import { createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { PROFILES, play, stepOn } from "../streams/support.js";
import { hasData, readLines } from "../support/shared-data.js";

const FILES = {
  responses: "openai-responses",
  chat: "openai-chat",
  anthropic: "anthropic",
  gemini: "gemini",
  interactions: "gemini-interactions",
  converse: "bedrock-converse",
  ollama: "ollama-chat",
};

/** The tools take anything and mend nothing, so that a call runs as it was written. */
function toolsetOf({ api, expect: { calls } }) {
  const names = new Set(calls.map(({ name }) => name));
  const tools = [...names].map((name) => ({ name, inputSchema: { type: "object" } }));
  const overrides = Object.fromEntries([...names].map((name) => [name, { repair: false }]));
  return createToolset(tools, PROFILES[FILES[api]](), { overrides });
}

/** Every string, number and boolean in a value. */
function leavesOf(value, key = "") {
  if (typeof value !== "object") return value === "" || value === undefined ? [] : [{ key, value }];
  return Object.entries(value ?? {}).flatMap(([at, part]) => leavesOf(part, Array.isArray(value) ? key : at));
}

/** What the next request had from this stream, and the turn lacks. The rest is the client's own. */
function lostFrom(items, { sentBack, chunks }) {
  const streamed = leavesOf(chunks).map(({ value }) => value);
  const isStreamed = (value) => {
    let rest = value;
    for (const piece of streamed)
      if (typeof piece === "string" && rest.startsWith(piece)) rest = rest.slice(piece.length);
    return rest === "" || streamed.includes(value);
  };
  const kept = leavesOf(items).map(({ value }) => value);
  const keptText = kept.join("");
  // Arguments are judged as calls, and `tools` are the client's answer to a search.
  const turn = [sentBack ?? []].flat().map(({ tools: _, ...item }) => item);
  return leavesOf(turn).filter(
    ({ key, value }) =>
      key !== "arguments" && typeof value === "string" && isStreamed(value) && !keptText.includes(value),
  );
}

/** Where the client sent back what was no part of the model's turn. */
const NOT_THE_TURN = {
  "rig-5d3f8e-1": "a text of its own, for a turn that was cut off while it reasoned",
  "rig-5304e3-1": "the same",
  "rig-aeefd5-1": "the same",
  "pydantic-c6bef8-0": "a call made from the error that ended the stream",
  "pydantic-c182a9-3": "a tool's result made from groundingMetadata, which the response keeps",
};

async function faultsOf(line) {
  const { calls, finished, stop } = line.expect;
  const { ran, status, items, events, response } = await play(toolsetOf(line), line.chunks);
  const own = calls.filter(({ name, namespace = name }) => namespace === name);
  // Of a response that met a limit, the calls before the last are sound.
  const isCut = /length|max_/i.test(stop ?? "");
  const runnable = (finished ? own : isCut ? own.slice(0, -1) : [])
    .filter((call) => typeof call.arguments !== "string")
    .map(({ name, arguments: args }) => ({
      name,
      arguments: args ?? {},
    }));
  const shown = events
    .filter(({ done, name }) => done && name)
    .map(({ name, arguments: args }) => ({ name, arguments: args }));
  const isOpen =
    /"type":"(?:tool_search_call|shell_call|apply_patch_call|custom_tool_call|local_shell_call|computer_call|mcp_approval_request|program_output)"/.test(
      JSON.stringify(response.output ?? []),
    );
  const statuses = !finished
    ? [
        /refusal|guardrail|filter|safety/i.test(stop ?? "") ? "blocked" : "cut-off",
        ...(calls.length > 0 ? ["continue"] : []),
      ]
    : calls.length > 0 || stop === "pause_turn"
      ? ["continue"]
      : ["done", ...(isOpen ? ["continue"] : [])];
  const lost = NOT_THE_TURN[line.id] ? [] : lostFrom(items, line);
  return [
    !isDeepStrictEqual(ran, runnable) && `ran ${JSON.stringify(ran)}`,
    finished && !isDeepStrictEqual(shown, runnable) && `showed ${JSON.stringify(shown)}`,
    !statuses.includes(status) && `status ${status}`,
    lost.length > 0 && `lost ${[...new Set(lost.map(({ key }) => key))]}`,
  ].filter(Boolean);
}

describe.skipIf(!hasData)("recorded streams", () => {
  const streamsIn = (file) => readLines("traffic", `${file}.jsonl`).filter(({ chunks }) => chunks);

  it.each(Object.keys(FILES))("on %s give the right calls and status, and lose nothing", async (file) => {
    const faults = [];
    for (const line of streamsIn(file))
      for (const fault of await faultsOf(line).catch((error) => [error.message]))
        faults.push(`${line.id} (${line.vendor}): ${fault}`);
    expect(streamsIn(file).length).toBeGreaterThan(0);
    expect(faults).toEqual([]);
  });

  it.each(Object.keys(FILES))("on %s run no call when they are cut before their end", async (file) => {
    const END =
      /"(?:response\.(?:completed|incomplete)|message_stop|messageStop|interaction\.completed)"|"(?:finish_reason|finishReason)":"|"done":true|"choices":\[\].*"usage":\{/;
    let cuts = 0;
    for (const line of streamsIn(file).filter(({ expect: { calls, finished } }) => finished && calls.length > 0)) {
      const toolset = toolsetOf(line);
      const end = line.chunks.findIndex((event) => END.test(JSON.stringify(event)));
      for (let length = Math.max(0, end - 20); length <= end; length++, cuts++) {
        const { ran } = await stepOn(toolset, await toolset.stream(line.chunks.slice(0, length)).response());
        expect(ran, `${line.id}, after ${length} events`).toEqual([]);
      }
    }
    expect(cuts).toBeGreaterThan(0);
  });

  it("that were reported as faults run the calls that were meant", async () => {
    for (const { id, api, tools, chunks, expect: expected } of readLines("..", "faults", "streams.jsonl")) {
      const profile = PROFILES[api.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)]();
      const { ran } = await play(createToolset(tools, profile), chunks);
      expect(ran, id).toEqual(expected.calls ?? []);
    }
  });
});
