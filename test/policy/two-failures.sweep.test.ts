import { createToolset, normalizeArguments } from "toolwire";
import { describe, expect, it } from "vitest";
import { everyProfile } from "../support/profiles.js";
import { hasData, realTool } from "../support/shared-data.js";
import { share } from "../support/sweep.js";
import { received } from "../support/tools.js";

const listIssues = () => realTool("linear", "list_issues");
const saveIssue = () => realTool("linear", "save_issue");
const pullRequest = () => realTool("gh-aw-safe-outputs", "create_pull_request");
const required = { title: "T", body: "B" };

const entryPoints = [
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

describe.skipIf(!hasData).each(share(entryPoints, 3))("Linear and gh-aw through $label", ({ send }) => {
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
