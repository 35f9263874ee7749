// What the servers really stream, on each of their APIs.
import { describe, expect, it } from "vitest";
import { eventsOf, stepOn } from "../streams/support.js";
import { validatorFor } from "../support/oracle.js";
import { ask, QUESTION, servers } from "./support/clients.js";
import { toolsetFor } from "./support/conversation.js";
import { TRACKER } from "./support/tracker.js";

const MAX_TURNS = 100;

describe
  .skipIf(!servers)
  .each([
    ...["chat", "responses", "messages"].map((api) => ["llama.cpp", api]),
    ...["ollama", "chat", "responses", "messages"].map((api) => ["ollama", api]),
  ])("a stream from %s's %s API", (host, api) => {
  const toolset = toolsetFor(host, api);
  const request = (history, options) => ask[api](servers[host], toolset.tools, history, { stream: true, ...options });

  it("previews each call that runs, runs only valid ones, and gives a turn that the server takes back", async () => {
    const history = [QUESTION];
    // In the name, at several places in the arguments, and not at all.
    const cuts = [12, 45, 55, 65, 250, 250];
    let calls = 0;
    for (let seed = 0; seed < cuts.length || calls < 3; seed++) {
      expect(seed).toBeLessThan(MAX_TURNS);
      const stream = toolset.stream(await request(history, { seed, tokens: cuts[seed % cuts.length] }));
      const events = await eventsOf(stream);
      const { ran, items, status } = await stepOn(toolset, await stream.response());
      history.push(...items, ...(status === "continue" ? [] : [QUESTION]));
      for (const call of ran) {
        expect(events).toContainEqual(expect.objectContaining({ ...call, done: true }));
        const isValid = await validatorFor(TRACKER.find(({ name }) => name === call.name).inputSchema);
        expect(isValid(call.arguments), JSON.stringify(call)).toBe(true);
      }
      calls += ran.length;
    }
    await toolset.stream(await request(history, { tokens: 1 })).response();
  });

  it("runs nothing once the reader has left", async () => {
    for (let seed = 0, hasLeft = false; !hasLeft; seed++) {
      expect(seed).toBeLessThan(MAX_TURNS);
      const stream = toolset.stream(await request([QUESTION], { seed }));
      for await (const { done } of stream) {
        hasLeft = done;
        if (hasLeft) break;
      }
      expect((await stepOn(toolset, await stream.response())).ran).toEqual([]);
    }
  });
});
