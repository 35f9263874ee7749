import { toStrictJsonSchema } from "openai/lib/transform";
import { createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { lawsFor } from "../support/laws.js";
import { definitionsIn, everyProfile, fieldsOf, profileNamed } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { violations } from "../support/rules/index.js";
import { hasData, realServers } from "../support/shared-data.js";
import { share, sharePairs } from "../support/sweep.js";

const servers = hasData ? Object.entries(realServers()) : [];
const tools = servers.flatMap(([, list]) => list);

describe.skipIf(!hasData)("real tools", () => {
  it("are all sent, in requests that each profile accepts", () => {
    expect(tools).toHaveLength(1_515);
    for (const [[server, list], { label, profile, target, family }] of sharePairs(servers, everyProfile, 14)) {
      const { tools: request } = createToolset({ [server]: list }, profile);
      expect(violations(target, request, family), `${server} on ${label}`).toEqual([]);
      expect(definitionsIn(request), `${server} on ${label}`).toHaveLength(list.length);
    }
  });

  // Tool by tool, so that profiles which agree on a schema share the judge's work.
  it("keep the laws on each profile", { timeout: 1_200_000 }, async () => {
    const unsampled = new Set();
    for (const [[index, tool], entry] of sharePairs([...tools.entries()], everyProfile, 42)) {
      const laws = lawsFor(tool, entry);
      const random = createRandom(index);
      try {
        let judged = 0;
        for (let round = 0; round < 60 && judged < 2; round++) judged += await laws.expressible(random);
        if (judged === 0) unsampled.add(tool.name);
        for (const law of ["paired", "sound", "idempotent", "pure"]) await laws[law](random);
      } catch (cause) {
        throw new Error(`${tool.name} on ${entry.label}`, { cause });
      }
    }
    expect([...unsampled]).toEqual([]);
  });

  it("are all strict on OpenAI, in schemas that its SDK takes unchanged", () => {
    const taken = Object.fromEntries(share(servers, 5));
    const definitions = createToolset(taken, profileNamed("openaiResponses strict").profile).tools.map(fieldsOf);
    expect(definitions.filter(({ strict }) => strict)).toHaveLength(Object.values(taken).flat().length);
    for (const { parameters } of definitions) expect(toStrictJsonSchema(parameters)).toEqual(parameters);
  });

  it("keep every description on each profile", () => {
    for (const [tool, { label, profile }] of sharePairs(tools, everyProfile, 100)) {
      const sent = JSON.stringify(createToolset([tool], profile).tools).replace(/\\+/g, "");
      JSON.stringify({ description: tool.description, schema: tool.inputSchema }, (key, value) => {
        const isLost =
          key === "description" &&
          typeof value === "string" &&
          !sent.includes(JSON.stringify(value).slice(1, -1).replace(/\\+/g, ""));
        if (isLost) expect.fail(`${tool.name} lost "${value}" on ${label}`);
        return key === "$defs" ? undefined : value;
      });
    }
  });
});
