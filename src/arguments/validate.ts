import type { Change, Problem } from "../base/diagnostics.js";
import type { JsonObject } from "../base/json.js";
import { type Issue, issuesFrom } from "../policy/issues.js";
import type { Override } from "../policy/overrides.js";
import { rootKeysOf } from "../schema/properties.js";
import { type CallContext, mendsSlips, type Report } from "./context.js";
import { explain } from "./explain.js";
import { describeErasures, isPaddedWrite, refusePadding } from "./padding.js";
import { type CallError, refuse, withoutConsequences } from "./refusal.js";
import { findMarkup } from "./repairs/markup.js";

/** The arguments that the server gets, or why it gets none. */
export type ArgumentsResult = { ok: true; arguments: JsonObject; changes: Change[] } | { ok: false; error: CallError };

/** Finds what is wrong with arguments that the schema accepts. */
export type LastCheck = (args: JsonObject) => Problem[];

/** The last step of decoding: validates normalized arguments, and then asks the user's `check`. */
export function validate(
  args: JsonObject,
  report: Report,
  context: CallContext,
  check: LastCheck | undefined,
): ArgumentsResult {
  const { policy, validator, locate } = context;
  const { root } = policy.document;
  const markup = mendsSlips(policy) && !context.isPast ? findMarkup(args, rootKeysOf(root), context) : [];
  let problems = withoutConsequences([...report.problems, ...markup], explain(root, args, validator, report.changes));
  if (problems.length === 0 && !context.isPast && isPaddedWrite(report))
    return { ok: false, error: refusePadding(report, locate) };
  if (problems.length === 0) problems = check?.(args) ?? runCheck(policy.override.check, args);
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
