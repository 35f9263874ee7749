// How a stream is read, left and failed, whatever its API.
import { createToolset } from "toolwire";
import { geminiLive } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { APIS, chunk, eventsOf, play, spell, stepOn, TOOLS, textOf, toolsetFor } from "./support.js";

const calls = [{ name: "write", arguments: { path: "a.md", text: "Hello" } }];

/** Yields `events`, then does `last`, and says whether it was released. */
function watched(events, last = async () => {}) {
  const state = { isReleased: false, taken: 0 };
  async function* generate() {
    try {
      for (const event of events) {
        state.taken++;
        yield event;
      }
      await last();
    } finally {
      state.isReleased = true;
    }
  }
  return { source: generate(), state };
}

describe.each(APIS)("on %s", (api) => {
  const toolset = toolsetFor(api);
  const source = spell(api, { calls });

  it("gives the same response without a loop, during one, after one, and twice", async () => {
    const { response, events } = await play(toolset, source);
    const unread = toolset.stream(source);
    expect(await Promise.all([unread.response(), unread.response()])).toEqual([response, response]);
    expect(await eventsOf(unread)).toEqual(events);

    const stream = toolset.stream(watched(source).source);
    const seen = [];
    for await (const event of stream) {
      seen.push(structuredClone(event));
      expect(await stream.response()).toEqual(response);
    }
    expect(seen).toEqual(events);

    const beside = toolset.stream(watched(source).source);
    expect(await Promise.all([beside.response(), eventsOf(beside)])).toEqual([response, events]);
  });

  it("runs no call once the reader has left, at any event, and releases the source", async () => {
    const count = (await eventsOf(toolset.stream(source))).length;
    for (let read = 1; read <= count; read++) {
      const { source: generator, state } = watched(source);
      const stream = toolset.stream(generator);
      let left = read;
      for await (const _ of stream) if (--left === 0) break;
      const { taken } = state;
      expect(state.isReleased).toBe(true);
      expect((await stepOn(toolset, await stream.response())).ran).toEqual([]);
      expect(state.taken).toBe(taken);
    }
  });

  it("keeps what a broken stream said, and answers its call as incomplete", async () => {
    const { items, outcomes } = await play(toolset, source.slice(0, -1));
    expect(JSON.stringify(items)).toContain("On it 🐛.");
    expect(outcomes.map(({ call }) => call.error.code)).toEqual(["incomplete"]);
  });

  it("refuses another API's events, and bytes", async () => {
    const other = spell(api === "openai-chat" ? "anthropic" : "openai-chat", { calls });
    for (const events of [other, [new TextEncoder().encode("data: {}")], ["data: {}"]])
      await expect(toolset.stream(events).response()).rejects.toMatchObject({ code: "invalid-response" });
  });
});

const toolset = toolsetFor("openai-chat");

it("hands an error of the source to the loop and to response", async () => {
  const failure = new Error("socket hang up");
  const failing = () => toolset.stream(watched(spell("openai-chat", { calls }), () => Promise.reject(failure)).source);
  const stream = failing();
  await expect(eventsOf(stream)).rejects.toBe(failure);
  await expect(stream.response()).rejects.toBe(failure);
  await expect(failing().response()).rejects.toBe(failure);
});

it("does not wait for a stalled source once the reader has left", async () => {
  const stream = toolset.stream(watched(spell("openai-chat", { calls }), () => new Promise(() => {})).source);
  const response = stream.response();
  for await (const event of stream) if (event.done) break;
  expect((await stepOn(toolset, await response)).ran).toEqual([]);
});

it("takes no event before the reader asks for it, and skips a gateway's [DONE]", async () => {
  const { source, state } = watched([chunk({ content: "a" }), chunk({ content: "b" }, "stop"), "[DONE]"]);
  const stream = toolset.stream(source);
  await stream[Symbol.asyncIterator]().next();
  expect(state.taken).toBe(1);
  expect(textOf(await eventsOf(stream), "text")).toBe("b");
  expect((await stepOn(toolset, await stream.response())).status).toBe("done");
});

it("throws at once for what is no stream, and on an API that has none", () => {
  for (const given of [undefined, null, "text", { choices: [] }, Promise.resolve([])])
    expect(() => toolset.stream(given)).toThrow(/as an iterable/);
  expect(() => createToolset(TOOLS, geminiLive()).stream([])).toThrow(/no stream to join/);
});
