import { toStrictJsonSchema } from "openai/lib/transform";
import { createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { eightProfiles, profileNamed } from "../support/profiles.js";
import { readSuite, runSuite } from "../support/schema-suite.js";
import { hasData } from "../support/shared-data.js";

const suite = hasData ? readSuite() : undefined;

describe.skipIf(!hasData)("the official JSON Schema tests, as tools", () => {
  it("leave out only what needs identifiers or the network, and what Ajv gets wrong", () => {
    expect([suite.groups.length, suite.outOfScope, suite.ajvIsWrong]).toEqual([527, 52, 12]);
  });

  it.each(eightProfiles)("are accepted, sound and expressible on $label", (entry) => {
    const { rejected, dispatchedInvalid, lost, valid } = runSuite(suite.groups, entry);
    expect({ rejected, dispatchedInvalid }).toEqual({ rejected: [], dispatchedInvalid: [] });
    expect(1 - lost.length / valid).toBeGreaterThanOrEqual(entry.closed ? 0.97 : 0.99);
    // Law 3's exceptions all need declared properties. 2^53 is refused, since 2^53 + 1 parses to it too.
    const isException = ({ schema }) => entry.closed && JSON.stringify(schema).includes('"properties"');
    expect(lost.filter((loss) => !isException(loss)).map(({ data }) => data)).toEqual(Array(4).fill(2 ** 53));
  });

  it("are strict on OpenAI, in schemas that its SDK takes unchanged", () => {
    for (const { tool } of suite.groups) {
      const [{ parameters, strict }] = createToolset([tool], profileNamed("openaiResponses strict").profile).tools;
      expect([strict, toStrictJsonSchema(parameters)]).toEqual([true, parameters]);
    }
  });
});
