import { createToolset, normalizeArguments } from "toolwire";
import { describe, expect, it } from "vitest";
import { validatorFor } from "../support/oracle.js";
import { everyProfile } from "../support/profiles.js";
import { wireSchemaOf } from "../support/rules/index.js";
import { hasData, readJson, realTool } from "../support/shared-data.js";
import { received } from "../support/tools.js";

const listIssues = () => realTool("linear", "list_issues");
const saveIssue = () => realTool("linear", "save_issue");
const pullRequest = () => realTool("gh-aw-safe-outputs", "create_pull_request");
const required = { title: "T", body: "B" };

const doors = [
  { label: "normalizeArguments", send: (tool, args, override?) => normalizeArguments(tool, args, override) },
  ...everyProfile.map(({ label, profile, forcesNull }) => ({
    label,
    send(tool, args, override = {}) {
      const toolset = createToolset([tool], profile, { overrides: { "*": override } });
      const call = { name: tool.name, arguments: args };
      // Under strict, a null that is meant has its own spelling.
      return toolset.decode(forcesNull ? toolset.encode(call) : call);
    },
  })),
];

describe.skipIf(!hasData).each(doors)("Linear and gh-aw through $label", ({ send }) => {
  const gets = (tool, args) => received(send(tool, args));

  it("a padded null does not become a filter", () => {
    expect(gets(listIssues(), { release: "v1", assignee: null, priority: null })).toEqual({ release: "v1" });
    expect(gets(listIssues(), { assignee: "null", priority: 0 })).toEqual({ assignee: "null", priority: 0 });
    expect(gets({ ...listIssues(), annotations: { destructiveHint: false } }, { assignee: null })).toEqual({});
    expect(gets({ ...listIssues(), name: "get", annotations: { openWorldHint: true } }, { assignee: null })).toEqual(
      {},
    );
  });

  it("a null that clears arrives", () => {
    expect(gets(saveIssue(), { assignee: null, priority: null })).toEqual({ assignee: null });
    expect(gets(saveIssue(), { description: "", labels: [] })).toEqual({ description: "", labels: [] });
    for (const [name, annotations] of [
      ["search_replace"],
      ["get_or_create_issue"],
      ["update_issue", { readOnlyHint: true }],
    ]) {
      expect(gets({ ...saveIssue(), name, annotations }, { assignee: null })).toEqual({ assignee: null });
    }
  });

  it("a padded blank is dropped, and a wrong value is refused while the model can retry", () => {
    expect(gets(pullRequest(), { ...required, stack_position: "", stack_root: "", labels: [] })).toEqual({
      ...required,
      labels: [],
    });
    const check = ({ stack_position = 1 }) =>
      stack_position >= 1 ? [] : [{ path: "/stack_position", message: "must be a positive integer" }];
    expect(send(pullRequest(), { ...required, stack_position: "top" }, { check }).error.message).toContain(
      "/stack_position: must be a positive integer",
    );
  });
});

describe.skipIf(!hasData)("on real schemas", () => {
  it.each(everyProfile.filter(({ forcesNull }) => forcesNull))(
    "save_issue can set, clear and leave alone on $label",
    ({ profile }) => {
      const toolset = createToolset([saveIssue()], profile);
      const schema = wireSchemaOf(toolset.tools[0]);
      const padding = Object.fromEntries(Object.keys(schema.properties).map((key) => [key, null]));
      const arrives = (assignee) => {
        const args = { ...padding, id: "ENG-1", assignee };
        expect(validatorFor(schema)(args)).toBe(true);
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
