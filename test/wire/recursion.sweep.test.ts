import { expect, it } from "vitest";
import { lawsFor } from "../support/laws.js";
import { eightProfiles } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { sharePairs } from "../support/sweep.js";
import { object, toolOf } from "../support/tools.js";

const names = [..."ABCDEFGH"];
const refs = () => names.map((name) => ({ $ref: `#/$defs/${name}` }));
const node = (name) =>
  object({ kind: { const: name }, children: { type: "array", items: { oneOf: refs() } } }, { required: ["kind"] });
const filter = () => object(Object.fromEntries(refs().map((ref, at) => [names[at], ref])));

const WAYS = [
  { how: "in unions", define: node },
  { how: "as properties", define: filter },
];

// The last profiles inline references, where growth is likeliest, so the quick suite gets those.
it.each(sharePairs(WAYS, eightProfiles.toReversed()))(
  "definitions that all use each other $0.how stay small on $1.label",
  async ({ define }, entry) => {
    const $defs = Object.fromEntries(names.map((name) => [name, define(name)]));
    const tool = toolOf("read", { root: { $ref: "#/$defs/A" } }, { $defs });
    const laws = lawsFor(tool, entry);
    await laws.accepted();
    for (let seed = 0; seed < 10; seed++) await laws.expressible(createRandom(seed));
    expect(JSON.stringify(laws.definition).length / JSON.stringify(tool).length).toBeLessThan(15);
  },
);
