import { toStrictJsonSchema } from "openai/lib/transform";
import { createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { lawsFor } from "../support/laws.js";
import { definitionsIn, everyProfile, fieldsOf, profileNamed } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { violations } from "../support/rules/index.js";
import { hasData, realServers } from "../support/shared-data.js";

const servers = hasData ? realServers() : {};
const tools = Object.values(servers).flat();

describe.skipIf(!hasData)("1,515 real tools", () => {
  it.each(everyProfile)("are all sent, in requests that $label accepts", ({ profile, target, family }) => {
    let sent = 0;
    for (const [server, list] of Object.entries(servers)) {
      const { tools: request } = createToolset({ [server]: list }, profile);
      expect(violations(target, request, family)).toEqual([]);
      sent += definitionsIn(request).length;
    }
    expect(sent).toBe(1_515);
  });

  // Tool by tool, so that profiles which agree on a schema share the oracle's work.
  it.each([0, 1, 2, 3])("keep the laws on every profile, part %i of 4", (part) => {
    const unsampled = new Set();
    for (const [index, tool] of tools.entries()) {
      if (index % 4 !== part) continue;
      for (const entry of everyProfile) {
        const laws = lawsFor(tool, entry);
        const random = createRandom(index);
        try {
          let judged = 0;
          for (let round = 0; round < 60 && judged < 2; round++) judged += laws.expressible(random);
          if (judged === 0) unsampled.add(tool.name);
          for (const law of ["paired", "sound", "idempotent", "pure"]) laws[law](random);
        } catch (cause) {
          throw new Error(`${tool.name} on ${entry.label}`, { cause });
        }
      }
    }
    expect([...unsampled]).toEqual([]);
  });

  it("are all strict on OpenAI, in schemas that its SDK takes unchanged", () => {
    const definitions = createToolset(servers, profileNamed("openaiResponses strict").profile).tools.map(fieldsOf);
    expect(definitions.filter(({ strict }) => strict)).toHaveLength(1_515);
    for (const { parameters } of definitions) expect(toStrictJsonSchema(parameters)).toEqual(parameters);
  });

  it.each(everyProfile)("keep every description on $label", ({ profile }) => {
    for (const tool of tools) {
      const sent = JSON.stringify(createToolset([tool], profile).tools).replace(/\\+/g, "");
      JSON.stringify({ description: tool.description, schema: tool.inputSchema }, (key, value) => {
        const isLost =
          key === "description" &&
          typeof value === "string" &&
          !sent.includes(JSON.stringify(value).slice(1, -1).replace(/\\+/g, ""));
        if (isLost) expect.fail(`${tool.name} lost "${value}"`);
        return key === "$defs" ? undefined : value;
      });
    }
  });
});
