import { expect, it } from "vitest";
import { toolKind } from "../../src/policy/kind.js";

const names = (list: string) => list.trim().split(/\s+/);

it.each(
  names(`list_issues get_workflow_run list_commits jira_get_issue getIssue API-get-user github.search.code repos/list
  list_issues_by_close_date get_update_status search_by_publish_date get_commit
  web_search pods_list list_merge_requests get_users_and_groups search_and_get get_status_update listHTTPRoutes`),
)("%s is a read", (name) => {
  expect(toolKind(name, undefined)).toBe("read");
});

it.each(
  names(
    "create_pull_request add_comment jira_create_issue createIssue create_or_get_label create_release create_status_update",
  ),
)("%s is a create", (name) => {
  expect(toolKind(name, { readOnlyHint: false })).toBe("create");
});

it.each(
  names(`search_replace get_or_create_issue find_and_delete stop_search create_or_update_file save_issue update_list
  mark_as_read purge_search_index todo_list_items_update fetch_and_process find_and_frobnicate add_remove_labels
  view_patch list_item_patch saved_search_patch dashboard_view_change alter_view frobnicate_view adjust_count
  transition_list_item list_add_item create_and_run_job frobnicate run_query query_execute get_set commit_list 获取`),
)("%s is a write", (name) => {
  expect(toolKind(name, undefined)).toBe("write");
});

it.each([
  ["list_issues", { destructiveHint: false }, "read"],
  ["get_issue", { openWorldHint: true }, "read"],
  ["get_issue", { readOnlyHint: null }, "read"],
  ["get_issue", { destructiveHint: true }, "write"],
  ["get_issue", { readOnlyHint: false }, "write"],
  ["frobnicate", { readOnlyHint: true }, "read"],
  ["list_push_rules", { readOnlyHint: true }, "read"],
  ["validate_patch", { readOnlyHint: true }, "read"],
  ["build_status", { readOnlyHint: true }, "read"],
  ["get_invite", { readOnlyHint: true }, "read"],
  ["describe_grant", { readOnlyHint: true }, "read"],
  ["label_values", { readOnlyHint: true }, "read"],
  ["query_execute", { readOnlyHint: true }, "read"],
  ["find_replace", { readOnlyHint: true }, "write"],
  ["search_replace", { readOnlyHint: true }, "write"],
  ["run_query", { readOnlyHint: true }, "read"],
  ["commit_list", { readOnlyHint: true }, "read"],
  ["pull_request_read", { readOnlyHint: true }, "read"],
  ["update_issue", { readOnlyHint: true }, "write"],
  ["merge_branch", { readOnlyHint: true }, "write"],
  ["get_or_create_issue", { readOnlyHint: true }, "write"],
  ["create_issue", { readOnlyHint: true }, "create"],
])("%s with %o is a %s", (name, hints, kind) => {
  expect(toolKind(name, hints)).toBe(kind);
});
