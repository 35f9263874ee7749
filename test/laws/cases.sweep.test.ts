import { createToolset } from "toolwire";
import { beforeAll, describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { definitionsIn, everyProfile, fieldsOf } from "../support/profiles.js";
import { violations, wireSchemaOf } from "../support/rules/index.js";
import { hasData, readLines } from "../support/shared-data.js";
import { sharePairs } from "../support/sweep.js";

const cases = hasData ? readLines("cases.jsonl") : [];
const schemaSlips = hasData ? readLines("slips.jsonl").filter(({ kind }) => kind === "outbound") : [];
const ofKind = (kind) => sharePairs([...cases, ...schemaSlips], everyProfile).filter(([found]) => found.kind === kind);

/** With carriers these calls are spelled differently: a clearing null has its marker, and an untyped value is JSON text. */
const SAID_BY_CARRIER = ["null-clears-field-on-write", "untyped-parameter-stringified"];

// Each case names the providers that it was reported on. All must hold on every profile.
describe.skipIf(!hasData)("cases from bug reports", () => {
  beforeAll(() => void expect(cases).toHaveLength(36));

  it.each(ofKind("outbound"))("$0.id, on $1.label", async ({ tools, intents }, { profile, target, family }) => {
    const toolset = createToolset(tools, profile);
    expect(violations(target, toolset.tools, family)).toEqual([]);
    for (const intent of intents) {
      const wire = toolset.encode({ name: intent.tool, arguments: intent.arguments });
      const definition = definitionsIn(toolset.tools).find((found) => fieldsOf(found).name === wire.name);
      expect((await validatorFor(wireSchemaOf(definition)))(wire.arguments)).toBe(true);
      const call = toolset.decode(wire);
      expect([call.name, call.arguments]).toEqual([intent.tool, intent.arguments]);
    }
  });

  it.each(ofKind("inbound"))(
    "$0.id, on $1.label",
    ({ id, tools, call, expect: expected }, { profile, closed, typed }) => {
      const toolset = createToolset(tools, profile);
      const sent = { name: call.tool, arguments: call.arguments };
      const decoded = toolset.decode((closed || typed) && SAID_BY_CARRIER.includes(id) ? toolset.encode(sent) : sent);
      if (expected.error) expect(decoded.error.message).toContain(expected.error);
      else expect([decoded.ok, decoded.arguments]).toEqual([true, expected.arguments]);
    },
  );
});
