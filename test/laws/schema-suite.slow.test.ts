import { toStrictJsonSchema } from "openai/lib/transform";
import { createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { eightProfiles, profileNamed } from "../support/profiles.js";
import { readSuite, runSuite } from "../support/schema-suite.js";
import { hasData } from "../support/shared-data.js";

const suite = hasData ? readSuite() : undefined;

/** Where toolwire's verdict is not the official one. */
const DIFFERENT = [
  // On purpose: a schema's own draft is often wrong, so the keywords beside a reference always count.
  "draft7/ref.json: ref overrides any sibling keywords",
  // Ajv gets these wrong.
  "draft2020-12/unevaluatedItems.json: unevaluatedItems with nested items",
  "draft2020-12/unevaluatedItems.json: unevaluatedItems depends on adjacent contains",
  "draft2020-12/unevaluatedItems.json: unevaluatedItems depends on multiple nested contains",
  "draft2020-12/unevaluatedItems.json: unevaluatedItems and contains interact to control item dependency relationship",
  "draft2020-12/unevaluatedItems.json: unevaluatedItems with minContains = 0",
  "draft2020-12/unevaluatedItems.json: unevaluatedItems can see annotations from if without then and else",
  "draft2020-12/unevaluatedProperties.json: unevaluatedProperties with if/then/else, then not defined",
  "draft2020-12/unevaluatedProperties.json: unevaluatedProperties can see annotations from if without then and else",
];
const agreed = suite?.groups.filter(({ label }) => !DIFFERENT.includes(label));

describe.skipIf(!hasData)("the official JSON Schema tests, as tools", () => {
  it("leave out only what needs identifiers or the network, and what is known to differ", () => {
    expect([agreed.length, suite.outOfScope, DIFFERENT.length]).toEqual([530, 52, 9]);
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

  it("do differ where that is said", async () => {
    for (const group of suite.groups.filter((group) => !agreed.includes(group))) {
      const { dispatchedInvalid, lost } = await runSuite([group], profileNamed("anthropic"));
      expect([...dispatchedInvalid, ...lost], group.label).not.toEqual([]);
    }
  });

  it.each(eightProfiles)("are accepted, sound and expressible on $label", async (entry) => {
    const { rejected, dispatchedInvalid, lost, valid } = await runSuite(agreed, entry);
    console.log(`${entry.label}: ${valid - lost.length} of ${valid} valid values survive`);
    expect({ rejected, dispatchedInvalid }).toEqual({ rejected: [], dispatchedInvalid: [] });
    expect(1 - lost.length / valid).toBeGreaterThanOrEqual(entry.closed ? 0.965 : 0.99);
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
