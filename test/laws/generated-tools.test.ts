import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { arbitraryTool } from "../support/arbitraries.js";
import { LAWS, lawsFor } from "../support/laws.js";
import { everyProfile } from "../support/profiles.js";
import { createRandom } from "../support/random.js";

const TOOLS = 40;
const VALUES_PER_TOOL = 5;

/** The same tools meet every law, and a failure shrinks as usual. */
const prepared = new Map();
const lawsOn = (tool, entry) => {
  const key = JSON.stringify([entry.label, tool]);
  if (!prepared.has(key)) prepared.set(key, lawsFor(tool, entry));
  return prepared.get(key);
};

describe.each(everyProfile)("the laws on $label, over generated tools", (entry) => {
  // Profiles that share a dialect still get tools of their own from their API's seed.
  const seed = entry.target.length;

  it.each(LAWS)("%s", (law) => {
    let judged = 0;
    const holds = fc.property(arbitraryTool, fc.nat(), (tool, valueSeed) => {
      const laws = lawsOn(tool, entry);
      // A generated schema may be impossible, or refer to itself and nothing else.
      fc.pre(!laws.toolset.notes.some(({ message }) => /admits no object|references loop/.test(message)));
      const random = createRandom(valueSeed);
      const rounds = law === "accepted" || law === "pure" ? 1 : VALUES_PER_TOOL;
      for (let round = 0; round < rounds; round++) judged += laws[law](random);
    });
    fc.assert(holds, { seed, numRuns: TOOLS });
    expect(judged).toBeGreaterThanOrEqual(TOOLS / 2);
  });
});
