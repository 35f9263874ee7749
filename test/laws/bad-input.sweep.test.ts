import { createToolset } from "toolwire";
import { expect, it } from "vitest";
import { badCalls, badTools, healthyTool } from "../support/bad-input.js";
import { lawsFor } from "../support/laws.js";
import { definitionsIn, eightProfiles } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { violations } from "../support/rules/index.js";
import { share, sharePairs } from "../support/sweep.js";
import { integer, text, toolOf } from "../support/tools.js";

function onProfiles(inputs) {
  const costly = inputs.filter(({ isCostly }) => isCostly);
  const cheap = inputs.filter(({ isCostly }) => !isCostly);
  return [...sharePairs(cheap, eightProfiles), ...sharePairs(costly, eightProfiles, 0)];
}

it.each(onProfiles(badTools))(
  "$0.label costs no other tool on $1.label",
  ({ make, note, isSent }, { profile, target }) => {
    const toolset = createToolset([make(), healthyTool], profile);
    expect(definitionsIn(toolset.tools)).toHaveLength(isSent ? 2 : 1);
    expect(violations(target, toolset.tools)).toEqual([]);
    if (note) expect(toolset.notes.map(({ code }) => code)).toContain(note);
    expect(toolset.decode({ name: "get_weather", arguments: '{"city":"Oslo"}' }).arguments).toEqual({ city: "Oslo" });
  },
);

it.each(onProfiles(badCalls))("$0.label is answered on $1.label", ({ tool, make, code }, { profile }) => {
  const call = createToolset([tool], profile).decode({ name: tool.name, arguments: make() });
  expect(call.error?.code).toBe(code);
  expect(call.error?.message.length ?? 0).toBeLessThan(2_000);
});

it.each(share(eightProfiles, 1))("5 MB of text is delivered whole on $label", ({ profile }) => {
  const value = "word ".repeat(1e6);
  const call = createToolset([toolOf("write", { value: text })], profile).decode({
    name: "update_thing",
    arguments: JSON.stringify({ value }),
  });
  expect(call.arguments.value === value).toBe(true);
});

it.each(share(eightProfiles, 2))("a wide object keeps the laws on $label", async (entry) => {
  const laws = lawsFor(
    toolOf("create", Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`p${at}`, integer]))),
    entry,
  );
  expect(await laws.expressible(createRandom(1))).toBe(1);
  expect(laws.toolset.decode({ name: "create_thing", arguments: { p149: "many" } }).error.issues[0].path).toBe("/p149");
});
