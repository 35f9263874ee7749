// On every profile, a call with slips in it gives the server what was meant, or is refused.
import fc from "fast-check";
import { adaptTool } from "toolwire";
import { expect, it } from "vitest";
import { arbitraryTool } from "../support/arbitraries.js";
import { everyProfile } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { hasData, realServers } from "../support/shared-data.js";
import { rewrittenTools, slippedCalls } from "../support/slips.js";
import { bySuite, share, sharePairs } from "../support/sweep.js";
import { unionTool } from "../support/union-tools.js";

/** Also fails unless most calls are mended, since refusing them all would keep the law too. */
function expectMeantOrRefused(pairs, rounds) {
  const counts = { meant: 0, refused: 0, "as written": 0 };
  for (const [index, [tool, { label, profile }]] of pairs.entries()) {
    const random = createRandom(index + bySuite({ quick: 1, slow: 100_000 }));
    for (const call of slippedCalls(tool, adaptTool(tool, profile), random, rounds)) {
      if (call.outcome === "wrong") expect.fail(`${tool.name} on ${label}: ${JSON.stringify(call)}`);
      counts[call.outcome]++;
    }
  }
  expect(counts.meant).toBeGreaterThan(counts.refused + counts["as written"]);
}

it.each(everyProfile)("over carriers, respelled members and renamed keys, on $label", (entry) => {
  const tools = bySuite({ quick: rewrittenTools.slice(0, 1), slow: rewrittenTools });
  expectMeantOrRefused(
    tools.map((tool) => [tool, entry]),
    bySuite({ quick: 20, slow: 60 }),
  );
});

it("in unions, maps and recursions", () => {
  const typed = everyProfile.filter(({ label }) => /to qwen$|^geminiLive|^openaiChat strict/.test(label));
  const pairs = rewrittenTools.flatMap((tool) => typed.map((entry) => [tool, entry]));
  expectMeantOrRefused(pairs, bySuite({ quick: 15, slow: 200 }));
});

it("on generated tools", () => {
  const tools = fc.sample(arbitraryTool, { seed: 1, numRuns: 100 });
  const pairs = tools.flatMap((tool, at) =>
    everyProfile.filter((_, turn) => (at + turn) % 10 === 0).map((entry) => [tool, entry]),
  );
  expectMeantOrRefused(share(pairs, 8), 20);
});

it("on generated unions", () => {
  const labels = /to qwen$|^geminiLive|^openaiChat strict|^anthropic/;
  const profiles = everyProfile.filter(({ label }) => labels.test(label));
  const random = createRandom(bySuite({ quick: 1, slow: 2 }));
  const length = bySuite({ quick: 5, slow: 600 });
  expectMeantOrRefused(
    Array.from({ length }, () => [unionTool(random), random.pick(profiles)]),
    40,
  );
});

it.skipIf(!hasData)("on real tools", () => {
  const tools = Object.values(realServers()).flat();
  const isRewritten = ([tool, { profile }]) =>
    adaptTool(tool, profile).notes.some(({ code }) => ["json-text", "enum-respelled", "key-renamed"].includes(code));
  expectMeantOrRefused(sharePairs(tools, everyProfile, 300).filter(isRewritten), 6);
});
