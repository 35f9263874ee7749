import fc from "fast-check";
import { createToolset } from "toolwire";
import { expect, it } from "vitest";
import { arbitraryTool } from "../support/arbitraries.js";
import { awkwardTools } from "../support/awkward-tools.js";
import { sampleOrdinary } from "../support/ordinary.js";
import { everyProfile } from "../support/profiles.js";
import { createRandom, isObject } from "../support/random.js";
import { bySuite, share } from "../support/sweep.js";
import { APIS, every, play, spell, textOf, toolsetFor } from "./support.js";

const { seed, turns, tools } = bySuite({
  quick: { seed: 1, turns: 2, tools: 4 },
  slow: { seed: 2, turns: 25, tools: 30 },
});

/** Into pieces of one to six UTF-16 units. */
const atRandom = (random) => (whole) => {
  const pieces = [];
  for (let rest = whole; rest !== ""; rest = rest.slice(pieces.at(-1).length))
    pieces.push(rest.slice(0, 1 + random.below(6)));
  return pieces;
};

const words = fc
  .array(fc.constantFrom(...'a é 🐛 " \\ { } [ : , {"text":'.split(" "), "\n"), { minLength: 1 })
  .map((list) => `x${list.join("")}`);
const call = fc.oneof(
  fc.record({ name: fc.constant("wipe"), arguments: fc.record({ only: words }, { requiredKeys: [] }) }),
  fc.record({
    name: fc.constant("write"),
    arguments: fc.record({ text: words, lines: fc.array(fc.nat(), { minLength: 1 }) }),
  }),
);
const turn = fc.record({ thought: words, said: words, calls: fc.array(call, { minLength: 1, maxLength: 3 }) });

it.each(APIS)("on %s, any split gives the same response, and any cut runs nothing", async (api) => {
  const toolset = toolsetFor(api);
  const holds = async (meant, splitSeed) => {
    const source = spell(api, meant, atRandom(createRandom(splitSeed)));
    const { response, events, ran, status } = await play(toolset, source);
    expect({ ran, status }).toEqual({ ran: meant.calls, status: "continue" });
    expect([textOf(events, "reasoning"), textOf(events, "text")]).toEqual([meant.thought, meant.said]);
    expect(events.filter(({ done }) => done)).toMatchObject(meant.calls.map((one, index) => ({ ...one, index })));
    expect(response).toEqual(await toolset.stream(spell(api, meant, every(1e6))).response());
    for (let length = 0; length < source.length; length++) {
      const cut = await play(toolset, source.slice(0, length));
      expect(cut.ran).toEqual([]);
      expect(cut.status).not.toBe("done");
      for (const { done, index, arguments: args } of cut.events)
        if (done) expect(args).toEqual(meant.calls[index].arguments);
    }
  };
  await fc.assert(fc.asyncProperty(turn, fc.nat(), holds), { seed, numRuns: turns });
});

/** Whether `later` has all that `earlier` has, with its strings only longer. */
function growsInto(earlier, later) {
  if (typeof earlier === "string")
    return typeof later === "string" && later.startsWith(earlier) && earlier.isWellFormed();
  if (typeof earlier !== "object" || earlier === null) return earlier === later;
  const isAlike = Array.isArray(earlier) ? Array.isArray(later) : isObject(later);
  return (
    isAlike && Object.keys(earlier).every((key) => Object.hasOwn(later, key) && growsInto(earlier[key], later[key]))
  );
}

const streaming = everyProfile.filter(({ target }) => APIS.includes(target));

const profiles = bySuite({ quick: share(streaming, 6), slow: streaming });

it.each(profiles)("on $label, a preview grows into the decoded arguments", async ({ profile, target, label }) => {
  const random = createRandom(seed + label.length);
  const all = [...awkwardTools(), ...fc.sample(arbitraryTool, { seed: seed + label.length, numRuns: tools })];
  let [judged, partial] = [0, 0];
  for (const tool of all) {
    const sample = await sampleOrdinary(tool, random);
    const toolset = createToolset([tool], profile);
    if (!sample || toolset.list().length === 0) continue;
    const wire = toolset.encode({ name: tool.name, arguments: sample.value });
    const { events, ran } = await play(toolset, spell(target, { calls: [wire] }, atRandom(random)));
    const previews = events.filter(({ type }) => type === "call").map(({ arguments: args }) => args);
    const shown = JSON.stringify({ tool, wire, previews });
    expect(ran, shown).toEqual([{ name: tool.name, arguments: sample.value }]);
    expect(previews.at(-1), shown).toEqual(sample.value);
    expect(
      previews.findIndex((preview, at) => !growsInto(preview, previews[at + 1] ?? preview)),
      shown,
    ).toBe(-1);
    judged++;
    if (Object.keys(previews.at(-2)).length > 0) partial++;
  }
  expect(judged).toBeGreaterThan(all.length / 3);
  // Ollama's calls come whole.
  if (target !== "ollama-chat") expect(partial).toBeGreaterThan(0);
});
