import type { Change, Diagnostics, Locate, Problem } from "../base/diagnostics.js";
import { type JsonObject, pointerKeys } from "../base/json.js";
import { issuesFrom } from "../policy/issues.js";
import type { Override } from "../policy/overrides.js";
import type { Policy } from "../policy/policy.js";
import { explain } from "./explain.js";
import { Normalizer } from "./normalizer.js";
import { type CallError, refuse, withoutConsequences } from "./refusal.js";

/** The arguments that the server gets, or why it gets none. */
export type ArgumentsResult = { ok: true; arguments: JsonObject; changes: Change[] } | { ok: false; error: CallError };

/** Where no provider stands in between, the wire's names are the server's. */
export const AS_WRITTEN: Locate = (path) => ({ keys: pointerKeys(path), spell: (value) => value });

/** The last steps of every call's road: placeholders, repairs, validation and `check`. */
export function normalize(
  policy: Policy,
  given: { value: JsonObject; isPlain: boolean },
  diagnostics: Diagnostics,
  locate: Locate,
  check: Override["check"],
): ArgumentsResult {
  const { document } = policy;
  const validator = policy.createValidator();
  let args = given.value;
  let problems = diagnostics.problems;
  const isFinal =
    given.isPlain && !document.hasSynonyms && problems.length === 0 && validator.accepts(document.root, args);
  if (!isFinal) {
    args = new Normalizer(policy, validator).value(
      document.root,
      args,
      { path: "", peers: [] },
      diagnostics,
    ) as JsonObject;
    problems = withoutConsequences(diagnostics.problems, explain(document.root, args, validator));
  }
  if (problems.length === 0 && check) problems = runCheck(check, args);
  return problems.length === 0
    ? { ok: true, arguments: args, changes: diagnostics.changes }
    : { ok: false, error: refuse(problems, locate) };
}

function runCheck(check: NonNullable<Override["check"]>, args: JsonObject): Problem[] {
  const issues = issuesFrom(() => check(structuredClone(args)), "An override's check");
  return issues.map(({ path, message }) => ({ path, describe: () => message }));
}
