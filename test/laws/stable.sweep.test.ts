// Law 7, over a long conversation with searches, huge results, images, pauses and trimming.
import { createToolset } from "toolwire";
import { trimHistory } from "toolwire/history";
import * as providers from "toolwire/providers";
import { expect, it } from "vitest";
import { readRequest, SYSTEM, TARGETS } from "../conversation/model.js";
import { converse, FURTHER_SIDES, SIDES, WHOLE_RUN } from "../conversation/run.js";
import { historyIn } from "../history/judge/view.js";
import { changeBetween, refusals } from "../history/judge.js";
import { violations } from "../support/rules/index.js";
import { bySuite } from "../support/sweep.js";

// A small budget makes a short run trim, and often.
const SHORT_RUN = { seed: 10, turns: 16, maxTokens: 20_000 };
const RUNS = bySuite({
  quick: SIDES.map((side) => [side, SHORT_RUN]),
  slow: [
    ...SIDES.map((side) => [side, WHOLE_RUN]),
    ...FURTHER_SIDES.map((side, at) => [side, { seed: 2 + at, turns: 100, maxTokens: 30_000 }]),
  ],
}).map(([side, run]) => ({ ...side, run }));
const library = { createToolset, trimHistory, providers };
const familyOf = ({ api, model }) => (api === "ollama" ? undefined : /claude|nova|mistral|qwen/.exec(model)?.[0]);

it.each(RUNS)("$label accepts every request, and only a trim changes what was sent", async (side) => {
  const { api, vendor, appends, run } = side;
  let [before, number] = [undefined, 0];

  function onRequest(request, isTrimmed) {
    const where = `request ${++number}`;
    expect(refusals({ api, vendor }, request), where).toEqual([]);
    const change = before && changeBetween(api, before, request);
    expect([undefined, ...(appends ? ["longer tools"] : []), ...(isTrimmed ? ["history"] : [])], where).toContain(
      change,
    );
    if (isTrimmed) expect(change, where).toBe("history");

    const history = historyIn(api, request);
    const added = history.at(-1).type === "additional_tools" ? history.at(-1).tools : [];
    const fresh = !before || change === "longer tools" ? (request.toolConfig ?? request).tools : added;
    expect(violations(TARGETS[api], fresh, familyOf(side)), where).toEqual([]);
    if (isTrimmed) {
      const { known, calls } = readRequest(api, request);
      const used = calls.map(({ name, args }) => (name === "tool_call" ? args.name : name));
      expect(
        used.filter((name) => !known.has(name)),
        where,
      ).toEqual([]);
      const latest = JSON.stringify(historyIn(api, before))
        .match(/"Task \d+: [^.]+\."/g)
        .at(-1);
      for (const kept of [SYSTEM, "Task 1:"]) expect(JSON.stringify(request), where).toContain(kept);
      if (!JSON.stringify(history.at(-1)).includes('"Task ')) expect(JSON.stringify(history), where).toContain(latest);
    }
    before = request;
  }

  const counts = await converse(library, side, { ...run, onRequest });
  expect(Object.keys(counts).filter((kind) => counts[kind] === 0)).toEqual([]);
  expect(counts.trims).toBeLessThan(counts.requests / (run === WHOLE_RUN ? 15 : 2));
});

const [gpt, claude] = SIDES;
const [interactions, ollama] = SIDES.slice(-2);
const without = (isDropped) => (history) => ({ history: history.filter((entry) => !isDropped(entry)), notes: [] });
const dropsOldestTurn = (history) => ({ history: history.length > 5 ? history.toSpliced(1, 2) : history, notes: [] });

it.each(
  bySuite({
    quick: [["thinking bound to another prefix", { ...claude, search: { native: false } }, {}]],
    slow: [
      ["reasoning lost", { ...gpt, search: { native: false } }, {}],
      ["thinking bound to another prefix", claude, { trimHistory: dropsOldestTurn }],
      ["signature", interactions, { trimHistory: without(({ type }) => type === "thought") }],
      ["as many results as calls", ollama, { trimHistory: without(({ role }) => role === "tool") }],
    ],
  }),
)("the judge sees an agent that breaks the law: %s", async (fault, side, replaced) => {
  const onRequest = (request) => {
    for (const found of refusals({ api: side.api }, request)) throw new Error(found);
  };
  await expect(converse({ ...library, ...replaced }, side, { ...SHORT_RUN, onRequest })).rejects.toThrow(fault);
});
