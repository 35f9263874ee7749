import type { Change, Problem } from "../base/diagnostics.js";
import type { JsonObject } from "../base/json.js";
import { type Issue, issuesFrom } from "../policy/issues.js";
import type { Override } from "../policy/overrides.js";
import { type CallContext, mendsSlips, type Report } from "./context.js";
import { explain } from "./explain.js";
import { describeErasures, isPaddedWrite, refusePadding } from "./padding.js";
import { type CallError, refuse, withoutConsequences } from "./refusal.js";
import { findMarkup } from "./repairs/markup.js";

/** The arguments that the server gets, or why it gets none. */
export type ArgumentsResult = { ok: true; arguments: JsonObject; changes: Change[] } | { ok: false; error: CallError };

/** The last step of decoding: validates normalized arguments, and then asks the user's `check`. */
export function validate(args: JsonObject, report: Report, context: CallContext): ArgumentsResult {
  const { policy, validator, locate, isPast, check } = context;
  const markup = mendsSlips(policy) && !isPast ? findMarkup(args, context) : [];
  const invalid = explain(policy.document.root, args, validator, report.changes);
  let problems = withoutConsequences([...report.problems, ...markup], invalid);
  if (problems.length === 0 && !isPast) {
    if (isPaddedWrite(report)) return { ok: false, error: refusePadding(report, locate) };
    problems = check?.(args) ?? runCheck(policy.override.check, args);
  }
  if (problems.length === 0) return { ok: true, arguments: args, changes: report.changes };
  const warning = report.erasures.length > 0 ? describeErasures(report.erasures, locate) : undefined;
  return { ok: false, error: refuse(problems, locate, warning) };
}

/** What an override's `check` finds wrong. It sees a copy. */
export function runCheck(check: Override["check"], args: JsonObject): Problem[] {
  return check ? issuesFrom(() => check(structuredClone(args)), "An override's check").map(toProblem) : [];
}

/** An issue from a user's validator, whose words stay as they are. */
export function toProblem({ path, message }: Issue): Problem {
  return { path, describe: () => message };
}
