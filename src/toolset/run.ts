import { requireOption, requireType } from "../base/errors.js";
import { asString, isObject } from "../base/json.js";
import type { McpResult, RunContext } from "../base/mcp.js";
import { textResult } from "../results/content.js";
import { implementationOf } from "../tool/local.js";
import { findFaultInEdited, type Grant, refuseIssues, withFixedValues } from "../tool/recheck.js";
import { attempt, notStarted } from "./attempt.js";
import type { Call, Execute, Outcome, RunOptions, SearchCall, ToolCall } from "./call.js";
import { noSuchTool } from "./decode.js";
import { runSearch } from "./search.js";
import type { Session } from "./session.js";

/** All that running a call needs. `session` is asked each time, since the tools may change while a call waits. */
export interface Runner {
  session(): Session;
  execute: Execute<string | undefined> | undefined;
  /** Nobody has had the calls in hand since they were decoded, so they need no second check. */
  isAsDecoded?: boolean;
}

/** Sends a good call to its tool, and answers a search itself. */
export async function runCall(runner: Runner, call: Call, options: RunOptions): Promise<Outcome> {
  const { around, ...context } = options as RunOptions & RunContext;
  const session = runner.session();
  requireOption(
    typeof runner.execute === "function" || (runner.execute === undefined && isAllLocal(session)),
    "execute must be a function that sends a call to its server.",
  );
  requireType(around, "function", "around");
  requireOption(typeof call?.ok === "boolean", "run takes a call from calls or decode.");
  if (!call.ok) return { call };
  if (context.signal?.aborted) return { call, result: notStarted() };
  if (call.search) return { call, result: await search(runner, call, context) };

  const grant = grantFor(session, call);
  if (grant) session.load(grant.shown);
  else if (isWithheld(session, call)) return { call, result: notAllowed(session, call) };
  if (!around) return { call, result: await attempt(() => send(runner, call, context), context) };

  let last: Promise<McpResult> | undefined;
  const next = (edited: ToolCall = call): Promise<McpResult> => {
    last = send({ ...runner, isAsDecoded: false }, edited, context);
    return last;
  };
  // A call that has run must not be answered as declined, even if `around` forgets to return its result.
  const result = await attempt(async () => (await around(call, next)) ?? last, context);
  return result ? { call, result } : { call };
}

/** Whether no tool that is allowed needs an `execute`. */
export function isAllLocal({ access }: Session): boolean {
  return [...access.allowed].every(({ source }) => implementationOf(source));
}

/** By the server and the name, since those are what `execute` goes by. */
function grantFor(session: Session, call: ToolCall): Grant | undefined {
  // A database may give back null for a server that was left out.
  const [server, name] = [asString(call.server), String(call.name)];
  const grant = session.grant(session.shared.catalog.wireNameOf(server, name));
  const isSame = grant && grant.original.server === (call.server ?? undefined) && grant.original.name === call.name;
  return isSame && !isAppOnly(session, call) ? grant : undefined;
}

/** Asked of a tool with no grant. With no `allow` or `fixed` to keep, that is mostly the application's affair. */
function isWithheld(session: Session, call: ToolCall): boolean {
  return session.access.isRestricted || isAppOnly(session, call);
}

/** Its server would run it, and under native search its earlier definition is still there. */
function isAppOnly({ shared }: Session, { server, name }: ToolCall): boolean {
  return shared.catalog.leftOut.some(
    (note) => note.code === "tool-app-only" && note.server === asString(server) && note.tool === name,
  );
}

async function search({ session, isAsDecoded }: Runner, call: SearchCall, context: RunContext): Promise<McpResult> {
  const tool = isAsDecoded ? undefined : session().searchTool;
  const fault = tool && findFaultInEdited({ original: tool, shown: tool, fixed: {} }, { ...call.arguments });
  return fault ? textResult(fault.message, true) : runSearch(session, call, context);
}

function notAllowed(session: Session, { wireName }: ToolCall): McpResult {
  return textResult(noSuchTool(session, String(wireName)).message, true);
}

/** The last gate before a tool. It rejects if the tool throws. */
async function send(
  { session, execute, isAsDecoded }: Runner,
  given: ToolCall,
  context: RunContext,
): Promise<McpResult> {
  requireOption(isObject(given?.arguments), "The call's arguments must be an object.");
  if (context.signal?.aborted) return notStarted();
  const grant = grantFor(session(), given);
  if (!grant && isWithheld(session(), given)) return notAllowed(session(), given);
  const call = grant?.shown.hiddenSpellings ? { ...given, arguments: withFixedValues(grant, given.arguments) } : given;
  const fault = grant && !isAsDecoded ? findFaultInEdited(grant, call.arguments) : undefined;
  if (fault) return textResult(fault.message, true);

  const local = implementationOf(grant?.original.source);
  if (!grant || !local)
    return execute ? ((await execute(call, context)) ?? { content: [] }) : notAllowed(session(), call);
  const validated = await local.validate(call.arguments);
  if (validated.ok) return local.execute(validated.value, context);
  return textResult(refuseIssues(grant, validated.issues).message, true);
}
