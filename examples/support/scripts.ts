// What the stand-in says in each example. It makes the mistakes that models make, and corrects itself when refused.
import type { Turn } from "./stand-in.js";

const call = (name: string, args: Record<string, unknown>): Turn => ({ calls: [{ name, arguments: args }] });

export const FIND_LATEST_RELEASE: Turn[] = [
  call("files__list_directory_with_sizes", { path: ".", sortBy: "newest" }),
  call("files__list_directory_with_sizes", { path: ".", sortBy: null }),
  call("files__read_text_file", { path: "changelog.md", head: "", tail: "2" }),
  { text: "The latest release is 2.0, which added offline sync." },
];

const tick = { oldText: "[ ] Announce 2.0", newText: "[x] Announce 2.0" };

export const TICK_OFF_TODO: Turn[] = [
  call("files__read_text_file", { path: "todo.md", head: null, tail: null }),
  call("files__edit_file", { path: "todo.md", edits: [{ oldText: tick.oldText }], dryRun: null }),
  call("files__edit_file", { path: "todo.md", edits: [tick], dryRun: null }),
  { text: "That was the only edit I had to propose." },
];

export const SEARCH_THREE_SERVERS: Turn[] = [
  call("tool_search", { query: "read a text file", limit: 2 }),
  call("files__read_text_file", { path: "changelog.md", head: null, tail: 2 }),
  call("tool_search", { query: "issues in a release", limit: 1 }),
  call("tracker__list_issues", { release: "2.0", assignee: null, priority: null }),
  call("tool_search", { query: "add two numbers", limit: 1 }),
  call("everything__get-sum", { a: 3, b: "four" }),
  call("everything__get-sum", { a: 3, b: 4 }),
  { text: "Release 2.0 has 3 issues. With 4 more it would have 7." },
];

export const HANDLE_A_RETURN: Turn[] = [
  call("shop__list_orders", { Customer: "c-2", days: null }),
  call("files__write_file", { path: "returns.md", content: "Returns are free for ever." }),
  call("read_policy", { path: "todo.md" }),
  call("memory__create_entities", { entities: [{ name: "kettle", entityType: "return", observations: [] }] }),
  { text: '{"reply":"Yes, the kettle can go back for free.","needsPerson":null}' },
];

export const FILE_AN_ISSUE: Turn[] = [
  call("create_issue", {
    title: "Sync loses edits that were made offline",
    assignee: null,
    steps: ["Open a note, and switch the network off.", "Edit the note.", "Switch it on again: the edit is gone."],
    fields: JSON.stringify({ release: "2.0", log: "\u001b[31mconflict\u001b[0m on note 7" }),
  }),
  { text: "I filed it as ENG-42, with the log's line \u001b[31mconflict\u001b[0m." },
];
