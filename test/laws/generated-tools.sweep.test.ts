import fc from "fast-check";
import { expect, it } from "vitest";
import { arbitraryTool } from "../support/arbitraries.js";
import { LAWS, lawsFor } from "../support/laws.js";
import { everyProfile } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { bySuite } from "../support/sweep.js";

const VALUES_PER_TOOL = 5;

/** In a run, the profiles take turns. */
const RUNS = bySuite({
  quick: [{ label: "each profile in turn", entries: everyProfile, seed: 0, tools: 14 }],
  slow: everyProfile.map((entry, at) => ({ label: entry.label, entries: [entry], seed: 1 + at, tools: 150 })),
});

it.each(RUNS)("the laws hold over generated tools, on $label", async ({ entries, seed, tools }) => {
  const judged = Object.fromEntries(LAWS.map((law) => [law, 0]));
  const holdsOn = (entry) =>
    fc.asyncProperty(arbitraryTool, fc.nat(), async (tool, valueSeed) => {
      const laws = lawsFor(tool, entry);
      for (const law of LAWS) {
        const random = createRandom(valueSeed);
        const rounds = law === "accepted" || law === "pure" ? 1 : VALUES_PER_TOOL;
        for (let round = 0; round < rounds; round++) {
          judged[law] += await laws[law](random).catch((cause) => {
            throw new Error(`Not ${law}, on ${entry.label}`, { cause });
          });
        }
      }
    });
  for (const [at, entry] of entries.entries()) {
    await fc.assert(holdsOn(entry), { seed: 1_000 * seed + at, numRuns: Math.ceil(tools / entries.length) });
  }
  expect(LAWS.filter((law) => judged[law] < tools / 2)).toEqual([]);
});
