// Calls with placeholders and slips in random places, on generated tools.
import fc from "fast-check";
import { normalizeArguments } from "toolwire";
import { expect, it } from "vitest";
import { arbitraryTool } from "../support/arbitraries.js";
import { clone, createRandom, isObject } from "../support/random.js";
import { sampleArguments } from "../support/sample.js";
import { bySuite } from "../support/sweep.js";

const PADDING = [null, "", 0, false, [], {}, "null", "None"];

/** Each gives the entries that stand in place of one. */
const SLIPS = [
  (key, _, padding) => [[key, padding]],
  (key, value) => [[key.toUpperCase(), value]],
  (key, value, padding) => [
    [key, padding],
    [key.toUpperCase(), value],
  ],
  (key, value, padding) => [
    [key, padding],
    ["alias", value],
  ],
  (key, value) => [[`${key}[0]`, value]],
  (key, value) => [
    [key, value],
    ["extra", value],
  ],
  (key, value) => [[key, JSON.stringify(value)]],
  (key, value) => [[key, { item: value }]],
];

function slip(value, random) {
  if (Array.isArray(value)) return value.map((element) => slip(element, random));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, child]) => {
    const entry = [key, slip(child, random)];
    return random.chance(0.2) ? random.pick(SLIPS)(...entry, clone(random.pick(PADDING))) : [entry];
  });
  return Object.fromEntries(entries);
}

it("are mended in one pass, and the shortcut for ordinary calls changes no outcome", () => {
  const counts = { mended: 0, untouched: 0 };
  for (const [index, tool] of fc
    .sample(arbitraryTool, { seed: 1, numRuns: bySuite({ quick: 15, slow: 200 }) })
    .entries()) {
    const random = createRandom(index + 1);
    for (let round = 0; round < 15; round++) {
      const slipped = slip(sampleArguments(tool.inputSchema, random).value, random);
      const sent = random.chance(0.1) ? { arguments: slipped } : slipped;
      const where = JSON.stringify([tool, sent]);
      const once = normalizeArguments(tool, sent);
      // A `check` makes every call take the long road.
      expect(once, where).toEqual(normalizeArguments(tool, sent, { check: () => [] }));
      if (!once.ok) continue;
      expect(normalizeArguments(tool, once.arguments), where).toEqual({ ...once, changes: [] });
      counts[once.changes.length > 0 ? "mended" : "untouched"]++;
    }
  }
  expect(Math.min(counts.mended, counts.untouched)).toBeGreaterThan(10);
});
