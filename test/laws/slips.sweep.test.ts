import { createToolset, normalizeArguments } from "toolwire";
import { beforeAll, describe, expect, it } from "vitest";
import { sampleOrdinary } from "../support/ordinary.js";
import { everyProfile } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { hasData, readLines, realServers } from "../support/shared-data.js";
import { share, sharePairs } from "../support/sweep.js";

const slips = hasData ? readLines("slips.jsonl").filter(({ kind }) => kind === "inbound") : [];

describe.skipIf(!hasData)("slips from bug reports", () => {
  beforeAll(() => void expect(slips).toHaveLength(27));

  it.each(sharePairs(slips, everyProfile))("$0.id, on $1.label", ({ tools, call, expect: expected }, { profile }) => {
    const decoded = createToolset(tools, profile).decode({ name: call.tool, arguments: call.arguments });
    if (expected.error) expect(decoded.error.message).toContain(expected.error);
    else expect([decoded.ok, decoded.arguments]).toEqual([true, expected.arguments]);
  });
});

it.skipIf(!hasData)("no repair touches a valid call to a real tool", async () => {
  let tried = 0;
  for (const [index, tool] of share(Object.values(realServers()).flat(), 25).entries()) {
    const random = createRandom(index + 1);
    for (let round = 0; round < 6; round++) {
      const sample = await sampleOrdinary(tool, random);
      if (!sample) continue;
      const result = normalizeArguments(tool, JSON.stringify(sample.value));
      expect(result, tool.name).toEqual({ ok: true, arguments: sample.value, changes: [] });
      tried++;
    }
  }
  expect(tried).toBeGreaterThan(100);
});
