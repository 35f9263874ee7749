// What a tool does, as its name and its annotations tell.

import type { McpAnnotations } from "../base/mcp.js";

/** What a tool does to its server's data. It decides what a placeholder means. */
export type ToolKind = "read" | "create" | "write";

/** Steers placeholders only, and is no permission check. In doubt a tool is a write, where the least is dropped. */
export function toolKind(name: string, hints: McpAnnotations | undefined): ToolKind {
  const { verb, secondWrite } = verbsIn(name);
  if (secondWrite === "sure") return "write";
  if (hints?.readOnlyHint === true && (verb === "read" || verb === "unknown")) return "read";
  if (secondWrite === "maybe") return "write";
  const isUnmarked = typeof hints?.readOnlyHint !== "boolean" && hints?.destructiveHint !== true;
  if (verb === "read" && isUnmarked) return "read";
  return verb === "create" ? "create" : "write";
}

/**
 * - `write`: changes something.
 * - `noun`: a write as a verb, but as often the thing that is read (`list_commits`, `get_workflow_run`).
 * - `neutral`: the word does not tell, so the tool is a write unless it is marked read-only.
 */
type Role = "read" | "create" | "write" | "noun" | "neutral";

const WORDS: Record<Role, string> = {
  read: `browse count describe download explain fetch find get grep inspect list lookup ls peek preview query read
    retrieve search show view`,
  create: "add create insert",
  write: `abort accept acknowledge activate adjust alter amend append apply approve assign attach ban cancel clean
    cleanup clear close configure deactivate decline decrement delete demote destroy detach disable discard disconnect
    dismiss drop edit empty enable erase evict flush forget grant hide increment install invalidate invite kill mark
    migrate modify move mutate mute overwrite pause pop prepend promote prune publish purge push put reassign rebuild
    reindex reject remove rename reopen reorder replace reschedule reset resize restart restore resume revert revise
    revoke rewrite rm rotate save send set shuffle stop submit subscribe suspend swap terminate toggle transition trim
    truncate unarchive unassign unblock undo unfollow uninstall unlink unlock unpin unpublish unset unsubscribe update
    upload upsert wipe write`,
  noun: `archive block book build change charge checkout claim clone comment commit complete copy deploy duplicate
    flag follow fork import join label leave link lock merge patch pay pin post refund register release reply
    rollback scale schedule share star sync tag transfer trash trigger upgrade`,
  neutral: `analyze call cache check compare convert do exec execute export fill generate handle invoke launch make
    manage new open perform process refresh resolve run sort start store use validate verify`,
};

/** Verbs that are never a noun before the real verb, as `list` is in `todo_list_items_update`. */
const PLAIN_VERBS = /* @__PURE__ */ setOf("get create add");
/** Reads that are as often nouns: a saved search, a dashboard's view. */
const NOUN_READS = /* @__PURE__ */ setOf("list search query view count preview");
/** Reads of one thing, whose name may look like a verb: `get_invite`. */
const SINGLE_READS = /* @__PURE__ */ setOf("get describe download fetch retrieve show");
/** As a name's last word, these show that a noun before them is what is read: `build_status`. */
const REPORTS = /* @__PURE__ */ setOf(
  "status details info history log logs diff summary stats notes reader values names number",
);
const DELETIONS = /* @__PURE__ */ setOf(
  "clean cleanup clear del delete destroy discard drop erase evict flush forget prune purge remove rm trash truncate wipe",
);
const CONJUNCTIONS = /* @__PURE__ */ setOf("and or then");
/** What follows one of these names a filter, as in `list_issues_by_close_date`. */
const PREPOSITIONS = /* @__PURE__ */ setOf("by for from in of since with");
/** A product prefix such as `aws_s3` is short. After more unknown words, one of them is likely the verb. */
const MAX_PREFIX_WORDS = 3;

/** `sure` as in `get_or_create_issue` and `search_replace`, `maybe` as in `list_push_rules` and `fetch_and_process`. */
type SecondWrite = "sure" | "maybe" | "no";

/** What a tool's name says that it does. */
interface Verbs {
  /** What the name's verb does. `unknown` if there is none, or if it may be a word that is not listed here. */
  verb: "read" | "create" | "write" | "unknown";
  secondWrite: SecondWrite;
}

function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(" "));
}

let roles: Map<string, Role> | undefined;

function roleOf(word: string | undefined): Role | undefined {
  roles ??= new Map(
    Object.entries(WORDS).flatMap(([role, words]) => words.split(/\s+/).map((known) => [known, role as Role] as const)),
  );
  return word === undefined ? undefined : roles.get(word);
}

function wordsIn(name: string): string[] {
  return (name.match(/[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

/** Whether a name has a verb that deletes, in any place: `delete-many`, `find_and_remove`, `rows_purge`. */
export function namesDeletion(name: string): boolean {
  return wordsIn(name).some((word) => DELETIONS.has(word));
}

/** Splits a name on punctuation and camel case, and finds its verb behind any product prefix. */
function verbsIn(name: string): Verbs {
  const words = wordsIn(name);
  const at = words.findIndex(roleOf);
  const verb = verbAt(words, at);
  const phrase = at < 0 ? [] : words.slice(at);
  const filterAt = phrase.findIndex((word) => PREPOSITIONS.has(word));
  let secondWrite: SecondWrite = "no";
  for (let index = 1; index < phrase.length && secondWrite !== "sure"; index++) {
    const role = roleOf(phrase[index]);
    if (role === "read" || (role === "create" && verb === "create")) continue;
    const isJoined = CONJUNCTIONS.has(phrase[index - 1] as string);
    if (!isJoined && filterAt >= 0 && index > filterAt) continue;
    const found = isJoined ? writeAfterConjunction(role, index) : writeInObject(role, index, phrase);
    if (found !== "no") secondWrite = found;
  }
  return { verb, secondWrite };
}

/** `get_users_and_groups` joins two nouns, where `find_and_frobnicate` joins two verbs. */
function writeAfterConjunction(role: Role | undefined, index: number): SecondWrite {
  if (role === undefined) return index === 2 ? "maybe" : "no";
  return role === "neutral" ? "maybe" : "sure";
}

/** `phrase` is the name from its verb on, and `role` is that of its word at `index`. */
function writeInObject(role: Role | undefined, index: number, phrase: string[]): SecondWrite {
  const [lead = ""] = phrase;
  if (role === undefined) return "no";
  if (role === "noun") return index === phrase.length - 1 && NOUN_READS.has(lead) ? "maybe" : "no";
  if (role === "neutral") return phrase.length === 2 && NOUN_READS.has(lead) ? "maybe" : "no";
  if (phrase.length === 2) return SINGLE_READS.has(lead) ? "maybe" : "sure";
  return lead !== "get" && (index === 1 || !PLAIN_VERBS.has(lead)) ? "maybe" : "no";
}

function verbAt(words: string[], at: number): Verbs["verb"] {
  const [word = "", last = ""] = [words[at], words.at(-1)];
  const role = roleOf(word);
  if (role === "write") return "write";
  if (role === "noun") {
    const isSubject = at > 1 || REPORTS.has(last) || words.some((other) => roleOf(other) === "read");
    return isSubject ? "unknown" : "write";
  }
  const followsUnknownVerb =
    at > MAX_PREFIX_WORDS ||
    (at > 0 && words.slice(0, at).some((other) => CONJUNCTIONS.has(other))) ||
    (at > 0 && word === last && (word === "view" || word === "count"));
  return role === undefined || role === "neutral" || followsUnknownVerb ? "unknown" : role;
}
