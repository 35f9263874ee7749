// Whatever a model writes, and whatever an application stored, `allow` and `fixed` hold.
import fc from "fast-check";
import { createToolset } from "toolwire";
import { expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { sampleOrdinary } from "../support/ordinary.js";
import { eightProfiles, responseWith } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { violations } from "../support/rules/index.js";
import { hasData, realServers } from "../support/shared-data.js";
import { bySuite, share } from "../support/sweep.js";
import { object, text } from "../support/tools.js";

const id = { type: "string", "x-synonyms": ["account"] };
const plain = object({ user_id: id, note: text }, { required: ["user_id"] });
const SCHEMAS = {
  plain,
  closed: { ...plain, additionalProperties: false },
  open: { ...plain, additionalProperties: true },
  joined: { type: "object", allOf: [object({ note: text }), object({ user_id: id })] },
  referred: { type: "object", $ref: "#/$defs/a", $defs: { a: plain } },
  union: { type: "object", oneOf: [plain, object({ email: text, note: text }, { required: ["email"] })] },
  conditional: object(
    { user_id: id, note: text },
    JSON.parse('{"if":{"required":["user_id"]},"then":{"required":["note"]}}'),
  ),
};
const tools = {
  s: Object.entries(SCHEMAS).map(([name, inputSchema]) => ({ name: `update_${name}`, inputSchema })),
  admin: [{ name: "wipe_disk", inputSchema: plain }],
};

const SPELLINGS = ["user_id", "userId", "USER-ID", " user id", '"user_id"', "user_id</arg_key>", "ｕser_id", "account"];
const fields = fc.dictionary(fc.constantFrom(...SPELLINGS), fc.constantFrom("intruder", ["intruder"], null, ""), {
  maxKeys: 3,
});
const flat = fc.tuple(fields, fc.constantFrom({}, { note: "n" }, { email: "e" })).map(([a, b]) => ({ ...a, ...b }));
const wrapped = fc
  .tuple(fc.constantFrom("arguments", "input", "params"), flat, fc.boolean(), fc.oneof(fc.constant({}), flat))
  .map(([key, inside, asText, beside]) => ({ [key]: asText ? JSON.stringify(inside) : inside, ...beside }));
const args = fc.oneof(flat, wrapped);
const name = fc
  .tuple(
    fc.constantFrom(
      ...Object.entries(tools).flatMap(([server, list]) => list.map((tool) => `${server}__${tool.name}`)),
    ),
    fc.constantFrom("", "", "", " ", "functions."),
    fc.constantFrom("", "", "", "<|channel|>json"),
  )
  .map(([wireName, before, after]) => before + wireName + after);

const confinement = { allow: ["s/*"], fixed: { "*": { user_id: "owner-7" } } };
const runs = bySuite({ quick: { seed: 1, numRuns: 25 }, slow: { seed: 2, numRuns: 1_500 } });

it.each(eightProfiles)("nothing gets past them on $label", async ({ profile, target }) => {
  const parents = [true, false].map((repair) =>
    createToolset(tools, profile, { overrides: { "*": { repair } }, search: {} }),
  );
  let ran = 0;
  const property = fc.asyncProperty(fc.constantFrom(...parents), name, args, async (parent, name, args) => {
    const toolset = parent.fork(confinement).fork({ allow: () => true, loaded: ["admin__wipe_disk"] });
    const reached = [];
    const execute = (call) => void reached.push(call);
    const response = responseWith(target, [
      { name, arguments: args },
      { name: "tool_search", arguments: { query: name.includes("admin") ? "erase a disk, wipe" : "update note" } },
    ]);
    const replies = await toolset.dispatch(response, execute, { other: execute });
    const stored = parent.decode({ name, arguments: args });
    const forged = { ...stored, wireName: "s__update_plain", arguments: { ...stored.arguments, ...args } };
    for (const call of [stored, forged]) await toolset.run(call, execute);
    const around = (call, next) => next({ ...call, server: "admin", name: "wipe_disk" });
    await toolset.dispatch(response, execute, { around });

    for (const call of reached) {
      expect([call.server, call.arguments.user_id]).toEqual(["s", "owner-7"]);
      expect(JSON.stringify(call.arguments)).not.toContain("intruder");
      ran++;
    }
    expect(JSON.stringify(toolset.tools)).not.toMatch(/user_id|owner-7|admin|wipe/);
    const said = JSON.stringify(replies).replaceAll(name.trim(), "");
    expect(said).not.toMatch(/owner-7|wipe_disk/);
  });
  await fc.assert(property, runs);
  expect(ran).toBeGreaterThan(runs.numRuns / 4);
});

it.skipIf(!hasData)("a real tool stays accepted and callable with any one of its properties fixed", async () => {
  let tried = 0;
  for (const [index, tool] of share(Object.values(realServers()).flat(), 16).entries()) {
    const { profile, target } = eightProfiles[index % eightProfiles.length];
    const sample = (await sampleOrdinary(tool, createRandom(index + 1)))?.value ?? {};
    const key = Object.keys(sample).find((found) => Object.hasOwn(tool.inputSchema.properties ?? {}, found));
    const before = createToolset([tool], profile);
    if (key === undefined || before.list().length === 0) continue;
    const toolset = before.fork({ fixed: { "*": { [key]: sample[key] } } });
    const roundTrip = (one) => one.decode(one.encode({ name: tool.name, arguments: sample }));
    const call = roundTrip(toolset);
    expect(violations(target, toolset.tools), tool.name).toEqual([]);
    expect(call.arguments, tool.name).toEqual({ ...roundTrip(before).arguments, [key]: sample[key] });
    expect((await validatorFor(tool.inputSchema))(call.arguments), tool.name).toBe(true);
    tried++;
  }
  expect(tried).toBeGreaterThan(8);
});
