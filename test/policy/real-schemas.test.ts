import { createToolset, normalizeArguments } from "toolwire";
import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { everyProfile } from "../support/profiles.js";
import { wireSchemaOf } from "../support/rules/index.js";
import { hasData, readJson, realTool } from "../support/shared-data.js";

describe.skipIf(!hasData)("on real schemas", () => {
  it.each(everyProfile.filter(({ forcesNull }) => forcesNull))(
    "save_issue can set, clear and leave alone on $label",
    async ({ profile }) => {
      const toolset = createToolset([realTool("linear", "save_issue")], profile);
      const schema = wireSchemaOf(toolset.tools[0]);
      const fits = await validatorFor(schema);
      const padding = Object.fromEntries(Object.keys(schema.properties).map((key) => [key, null]));
      const arrives = (assignee) => {
        const args = { ...padding, id: "ENG-1", assignee };
        expect(fits(args)).toBe(true);
        return toolset.decode({ name: "save_issue", arguments: JSON.stringify(args) }).arguments;
      };
      expect(["me", { set_null: true }, null].map(arrives)).toEqual([
        { id: "ENG-1", assignee: "me" },
        { id: "ENG-1", assignee: null },
        { id: "ENG-1" },
      ]);
    },
  );

  it("a blank on any optional field of gh-aw is absent, free text or refused, and stays so", () => {
    const counts = { absent: 0, kept: 0, refused: 0 };
    for (const tool of readJson("servers", "gh-aw-safe-outputs-2026-05.json").tools) {
      const { properties = {}, required: names = [] } = tool.inputSchema;
      // Without its siblings, the field alone decides.
      const lone = { ...tool, inputSchema: { ...tool.inputSchema, required: [] } };
      for (const key of Object.keys(properties).filter((name) => !names.includes(name))) {
        const result = normalizeArguments(lone, { [key]: "" });
        const fate = !result.ok ? "refused" : key in result.arguments ? "kept" : "absent";
        counts[fate]++;
        if (fate === "kept")
          expect(properties[key], key).toSatisfy(
            ({ type, pattern, enum: members }) => type === "string" && !pattern && !members,
          );
        if (result.ok) expect(normalizeArguments(lone, result.arguments)).toEqual({ ...result, changes: [] });
        else expect(result.error.issues[0].path).toBe(`/${key}`);
      }
    }
    expect(counts).toEqual({ absent: 86, kept: 83, refused: 9 });
  });
});
