import { createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { definitionsIn, everyProfile, fieldsOf } from "../support/profiles.js";
import { violations, wireSchemaOf } from "../support/rules/index.js";
import { hasData, readLines } from "../support/shared-data.js";

const cases = hasData ? readLines("cases.jsonl") : [];
const ofKind = (kind) => cases.filter((found) => found.kind === kind).map((found) => [found.id, found]);

/** With carriers these calls are spelled differently: a clearing null has its marker, and an untyped value is JSON text. */
const SAID_BY_CARRIER = ["null-clears-field-on-write", "untyped-parameter-stringified"];

// Each case names the providers that it was reported on. All must hold on every profile.
describe.skipIf(!hasData).each(everyProfile)(
  "cases from bug reports, on $label",
  ({ profile, target, family, closed }) => {
    it("has all 36", () => expect(cases).toHaveLength(36));

    it.each(ofKind("outbound"))("%s", (_id, { tools, intents }) => {
      const toolset = createToolset(tools, profile);
      expect(violations(target, toolset.tools, family)).toEqual([]);
      for (const intent of intents) {
        const wire = toolset.encode({ name: intent.tool, arguments: intent.arguments });
        const definition = definitionsIn(toolset.tools).find((found) => fieldsOf(found).name === wire.name);
        expect(validatorFor(wireSchemaOf(definition))(wire.arguments)).toBe(true);
        const call = toolset.decode(wire);
        expect([call.name, call.arguments]).toEqual([intent.tool, intent.arguments]);
      }
    });

    it.each(ofKind("inbound"))("%s", (id, { tools, call, expect: expected }) => {
      const toolset = createToolset(tools, profile);
      const sent = { name: call.tool, arguments: call.arguments };
      const decoded = toolset.decode(closed && SAID_BY_CARRIER.includes(id) ? toolset.encode(sent) : sent);
      if (expected.error) expect(decoded.error.message).toContain(expected.error);
      else expect([decoded.ok, decoded.arguments]).toEqual([true, expected.arguments]);
    });
  },
);
