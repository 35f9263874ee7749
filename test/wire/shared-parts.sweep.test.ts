import fc from "fast-check";
import { normalizeArguments } from "toolwire";
import { expect, it } from "vitest";
import { arbitraryTool } from "../support/arbitraries.js";
import { LAWS, lawsFor } from "../support/laws.js";
import { everyProfile } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { sampleArguments, spoil } from "../support/sample.js";
import { bySuite, share, sharePairs } from "../support/sweep.js";
import { adapt, object, text, toolOf } from "../support/tools.js";

/** Definitions that each refer to the next two. Inlined, they grow as the Fibonacci numbers do. */
function ladder(count, wrap = (reference) => reference, rest = {}) {
  const step = (at) => (at < count ? wrap({ $ref: `#/$defs/Step${at}` }) : text);
  const steps = Array.from({ length: count }, (_, at) => [
    `Step${at}`,
    object({ a: step(at + 1), b: step(at + 2) }, rest),
  ]);
  return toolOf("create", { ladder: step(0) }, { $defs: Object.fromEntries(steps) });
}

const LADDERS = [
  { how: "optional", tool: ladder(18) },
  { how: "required", tool: ladder(8, undefined, { required: ["a", "b"], description: "One step. ".repeat(9) }) },
  {
    how: "nullable",
    tool: ladder(18, (reference) => ({ anyOf: [reference, { type: "null" }], description: "Next." })),
  },
];
const withReferences = everyProfile.filter(
  ({ label }) => !/openapi|Live|qwen|ollama|vllm|Converse to (?!claude)/.test(label),
);

it.each(sharePairs(LADDERS, withReferences))("$0.how shared parts stay small on $1.label", async ({ tool }, entry) => {
  const laws = lawsFor(tool, entry);
  await laws.accepted();
  expect(JSON.stringify(laws.definition).length / JSON.stringify(tool).length).toBeLessThan(4);
  for (const law of LAWS) await laws[law](createRandom(1));
});

it.each(share(everyProfile, 2))("a part that is used a few times is still inlined on $label", ({ profile }) => {
  expect(JSON.stringify(adapt(ladder(3), profile).schema)).not.toContain("$ref");
});

/** The tool with a ladder beside its own arguments. A long one makes all its definitions shared. */
function beside(tool, count) {
  const { properties, $defs } = ladder(count).inputSchema;
  const own = tool.inputSchema;
  const inputSchema = { ...own, properties: { ...own.properties, ...properties }, $defs: { ...own.$defs, ...$defs } };
  return { ...tool, inputSchema };
}

it("sharing changes nothing that a server gets", () => {
  const outcome = ({ ok, arguments: args, changes }) => ({ ok, args, changes });
  const holds = fc.property(arbitraryTool, fc.nat(), (tool, seed) => {
    const random = createRandom(seed);
    const args = spoil(sampleArguments(tool.inputSchema, random), random);
    expect(outcome(normalizeArguments(beside(tool, 14), args))).toEqual(
      outcome(normalizeArguments(beside(tool, 1), args)),
    );
  });
  fc.assert(holds, bySuite({ quick: { seed: 0, numRuns: 4 }, slow: { seed: 1, numRuns: 400 } }));
});

it.each(share(everyProfile, 1))("generated tools with shared parts are accepted on $label", async (entry) => {
  const holds = fc.asyncProperty(
    arbitraryTool,
    async (tool) => void (await lawsFor(beside(tool, 9), entry).accepted()),
  );
  await fc.assert(holds, { seed: everyProfile.indexOf(entry), numRuns: bySuite({ quick: 3, slow: 20 }) });
});
