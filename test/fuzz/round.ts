import assert from "node:assert/strict";
import { createToolset, normalizeArguments, ToolwireError } from "toolwire";
import { healthyTool } from "../support/bad-input.js";
import { PNG } from "../support/images.js";
import { lawsFor } from "../support/laws.js";
import { everyProfile, responseWith } from "../support/profiles.js";
import { clone, createRandom } from "../support/random.js";
import { violations } from "../support/rules/index.js";
import { sampleArguments } from "../support/sample.js";
import { damage, reshape } from "./mutate.js";

const RESULT = {
  content: [
    { type: "text", text: "Done." },
    { type: "image", mimeType: "image/png", data: PNG },
    { type: "resource", resource: { uri: "file:///a", text: "Body" } },
  ],
  structuredContent: { done: true },
};

/**
 * One seed's worth of fuzzing, on one profile: a reshaped tool against the laws, then damaged tools, arguments,
 * responses and results. It throws on a finding, and otherwise adds the inputs that it tried to `counts`.
 */
export async function fuzzRound(seed: number, tools, counts) {
  const random = createRandom(seed);
  const entry = random.pick(everyProfile);
  const original = random.pick(tools);
  const tool = reshape(original, random.pick(tools), random);
  try {
    await checkLaws(tool, entry, random, counts);
    checkDamagedTools(original, entry, random, counts);
    await checkDamagedCalls(tool, entry, random, counts);
  } catch (cause) {
    throw new Error(`Seed ${seed}, on ${entry.label}: ${JSON.stringify(tool)}`, { cause });
  }
}

async function checkLaws(tool, entry, random, counts) {
  const laws = lawsFor(tool, entry);
  counts.tools++;
  if (laws.toolset.notes.some(({ code }) => code === "tool-unreadable" || code === "keyword-ignored")) return;
  await laws.accepted();
  await laws.pure();
  for (let round = 0; round < 10; round++) {
    for (const law of ["paired", "expressible", "sound", "idempotent"]) await laws[law](random);
    counts.arguments += 4;
  }
}

function checkDamagedTools(original, { profile, target, family }, random, counts) {
  const damaged = Array.from({ length: 10 }, (_, index) => damage({ ...original, name: `update_${index}` }, random));
  const toolset = createToolset([healthyTool, ...damaged], profile);
  assert.deepEqual(violations(target, toolset.tools, family), [], JSON.stringify(damaged));
  assert.ok(toolset.decode({ name: healthyTool.name, arguments: { city: "Oslo" } }).ok);
  toolset.decode({ name: "update_0", arguments: sampleArguments(original.inputSchema, random).value });
  toolset.search("update");
  assert.ok(toolset.notes.every(({ message }) => message));
  counts.tools += damaged.length;
}

async function checkDamagedCalls(tool, { profile, target }, random, counts) {
  const toolset = createToolset([tool], profile);
  if (toolset.notes.some(({ code }) => code === "tool-unreadable")) return;
  const sent = () => toolset.encode({ name: tool.name, arguments: sampleArguments(tool.inputSchema, random).value });
  for (let round = 0; round < 25; round++) {
    const { name, arguments: args } = sent();
    const text = JSON.stringify(damage(args, random));
    const call = toolset.decode({
      name,
      arguments: random.chance(0.1) ? text.slice(0, random.below(text.length)) : text,
    });
    if (call.ok) assert.deepEqual(normalizeArguments(tool, call.arguments).changes, [], text);
    else assert.ok(call.error.message.length < 2_000);
    counts.arguments++;

    const response = damage(responseWith(target, [sent(), sent()]), random);
    try {
      const replies = await toolset.dispatch(response, () => damage(RESULT, random));
      // Bedrock takes media as bytes. All else must survive being stored as JSON.
      if (target !== "bedrock-converse") assert.deepEqual(replies, clone(replies));
    } catch (error) {
      if (!(error instanceof ToolwireError && error.code === "invalid-response")) throw error;
    }
    counts.responses++;
  }
  assert.deepEqual(Object.keys(Object.prototype), []);
}
