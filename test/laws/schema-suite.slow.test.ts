import { toStrictJsonSchema } from "openai/lib/transform";
import { createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { eightProfiles, profileNamed } from "../support/profiles.js";
import { readSuite, runSuite } from "../support/schema-suite.js";
import { hasData } from "../support/shared-data.js";

const suite = hasData ? readSuite() : undefined;

/** A schema's own `$schema` is often wrong, so toolwire applies the keywords beside a reference in every draft. */
const REFUSED_ON_PURPOSE = "draft7/ref.json: ref overrides any sibling keywords: ref valid, maxItems ignored";

describe.skipIf(!hasData)("the official JSON Schema tests, as tools", () => {
  it("leave out only what needs identifiers or the network", () => {
    expect([suite.groups.length, suite.outOfScope]).toEqual([539, 52]);
  });

  it("all get the official verdict from the judge", async () => {
    for (const { label, tool, tests, draft } of suite.groups) {
      const fits = await validatorFor(tool.inputSchema, draft);
      expect(
        tests.filter(({ data, valid }) => fits({ value: data }) !== valid),
        label,
      ).toEqual([]);
    }
  });

  it.each(eightProfiles)("are accepted, sound and expressible on $label", async (entry) => {
    const { rejected, dispatchedInvalid, lost, valid } = await runSuite(suite.groups, entry);
    console.log(`${entry.label}: ${valid - lost.length} of ${valid} valid values survive`);
    expect({ rejected, dispatchedInvalid }).toEqual({ rejected: [], dispatchedInvalid: [] });
    expect(1 - lost.length / valid).toBeGreaterThanOrEqual(entry.closed ? 0.965 : 0.99);
    // Law 3's exceptions all need declared properties. 2^53 is refused, since 2^53 + 1 parses to it too.
    const isException = ({ schema }) => entry.closed && JSON.stringify(schema).includes('"properties"');
    const unexpected = lost.filter((loss) => !isException(loss) && loss.label !== REFUSED_ON_PURPOSE);
    expect(unexpected.map(({ data }) => data)).toEqual(Array(4).fill(2 ** 53));
  });

  it("are strict on OpenAI, in schemas that its SDK takes unchanged", () => {
    for (const { tool } of suite.groups) {
      const [{ parameters, strict }] = createToolset([tool], profileNamed("openaiResponses strict").profile).tools;
      expect([strict, toStrictJsonSchema(parameters)]).toEqual([true, parameters]);
    }
  });
});
