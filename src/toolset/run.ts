// The one road from a decoded call to its outcome.

import { onAbort } from "../base/abort.js";
import { requireOption } from "../base/errors.js";
import { isObject } from "../base/json.js";
import type { McpResult, RunContext } from "../base/mcp.js";
import { joinText, messageOf } from "../base/text.js";
import { fingerprintOf } from "../catalog/tool-info.js";
import { textResult } from "../results/content.js";
import { implementationOf } from "../tool/local.js";
import { type AllowedTool, findFaultInEdited, refuseIssues, withFixedValues } from "../tool/recheck.js";
import { trimName } from "../tool/wrong-names.js";
import type { Call, DispatchOptions, Execute, Outcome, RefusedCall, SearchCall, ToolCall } from "./call.js";
import { noSuchTool, type Task } from "./decode.js";
import { checksumsBefore, describeEdit, faultInDecision } from "./edits.js";
import type { Offer } from "./offer.js";
import { answerSearch } from "./search.js";

/** All that running calls needs. `offer` is asked each time, since the tools may change while a call waits. */
export interface Run extends DispatchOptions {
  offer(): Offer;
  execute: Execute<string | undefined> | undefined;
}

const NOT_STARTED = "The call was cancelled before it ran.";
const UNASKED = "The call was not run: the application changed it into one that needs a person's approval.";

/** Gives each task an outcome, in order, up to the first that awaits a decision. The rest wait with that one. */
export async function runTasks(run: Run, tasks: readonly Task[]): Promise<void> {
  const running = new Set<Promise<unknown>>();
  const { hasApprovals } = run.offer().settings.permissions;
  let isWaiting = false;
  for (const task of tasks) {
    if (task.outcome) continue;
    if (running.size >= (run.concurrency ?? 1)) await Promise.race(running);
    if (hasApprovals && task.decision === undefined && (await needsApproval(run, task.call))) task.decision = "awaited";
    isWaiting ||= task.decision === "awaited";
    if (isWaiting) continue;
    const started = runTask(run, task).finally(() => running.delete(started));
    running.add(started);
  }
  await Promise.all(running);
  // A turn that is cancelled waits for nobody.
  if (run.signal?.aborted) for (const task of tasks) if (!task.outcome) await runTask(run, task);
}

/** Whether a person must decide on the call before it runs. After an abort it is true, without waiting for the test. */
export function needsApproval({ offer, signal }: Pick<Run, "offer" | "signal">, call: Call): Promise<boolean> {
  const { settings, catalog } = offer();
  return new Promise((resolve) => {
    if (!call.ok || call.search || call.readResult) return resolve(false);
    if (signal?.aborted) return resolve(true);
    const stopListening = onAbort(signal, () => resolve(true));
    settings.permissions.needsApproval(call, catalog).then(resolve).finally(stopListening);
  });
}

/** Runs a call that needs no approval, or has its decision. It never rejects. */
export async function runTask(run: Run, task: Task): Promise<Outcome> {
  const outcome = await outcomeOf(run, task, run.signal ? { signal: run.signal } : {});
  task.outcome = outcome;
  // The call has run, so a listener that fails must not cost the turn its replies.
  for (const listen of [...run.offer().settings.listeners, run.onOutcome])
    (async () => listen?.(outcome))().catch(() => {});
  return outcome;
}

async function outcomeOf(run: Run, task: Task, context: RunContext): Promise<Outcome> {
  const { call, decision } = task;
  if (decision === false || (!call.ok && !isForOther(run, call))) return { call };
  if (typeof decision === "object" && "reason" in decision) return { call, reason: decision.reason };
  if (context.signal?.aborted) return { call, result: failed(NOT_STARTED) };
  if (call.ok && !call.search && !call.readResult) return runTool(run, call, task, context);
  const answer = () => (call.ok ? answerOwn(run, call, context) : answerOther(run, call, context));
  return { call, ...(await attempt(answer, context)) };
}

/** Takes a call through `around` to its tool. */
async function runTool(run: Run, call: ToolCall, { isFresh, decision }: Task, context: RunContext): Promise<Outcome> {
  const { around } = run;
  const edit = typeof decision === "object" && "arguments" in decision ? decision.arguments : undefined;
  const called = toolFor(run.offer(), call);
  if (typeof called === "string") return { call, result: failed(called) };
  run.offer().use(called.shown.wireName);
  const faultInEdit = edit && faultInDecision(called, edit);
  if (faultInEdit) return { call, result: failed(faultInEdit) };

  const given = edit ? { ...call, arguments: edit } : call;
  // Taken now, since `around` may edit the call in place.
  const before = around || edit ? checksumsBefore(call, edit) : call.checksums;
  let ran = call;
  let [isRunning, hasSucceeded] = [false, false];

  /** The last gate, which checks all that may have changed. It rejects if the tool throws. */
  async function send(next: ToolCall): Promise<McpResult> {
    requireOption(isObject(next?.arguments), "The call's arguments must be an object.");
    const { server, name } = next;
    const isSameTool = name === call.name && (server ?? undefined) === (call.server ?? undefined);
    const tool = toolFor(run.offer(), { ...next, fingerprint: isSameTool ? call.fingerprint : undefined });
    if (typeof tool === "string") return failed(tool);
    const args = withFixedValues(tool, next.arguments);
    const fault = (around || !isFresh) && findFaultInEdited(tool, args);
    if (fault) return failed(fault.message);

    const sent = args === next.arguments ? next : { ...next, arguments: args };
    const change = isSameTool
      ? before && describeEdit(tool, before, args)
      : `[${tool.shown.wireName} ran in place of this call]`;
    // An approval holds for its own tool, whatever `around` adds to the arguments.
    const isApproved = isSameTool && (decision === true || edit);
    const isUnasked = around && change && !isApproved && (await needsApproval(run, sent));
    if (context.signal?.aborted) return failed(NOT_STARTED);
    if (isUnasked) return failed(UNASKED);

    const notice = joinText(call.notice, change);
    const edited = { ...(!isSameTool && { server, name }), arguments: args, ...(notice && { notice }) };
    ran = sent === call && !change ? call : { ...call, ...edited };
    isRunning = true;
    try {
      const result = await execute(run, tool, sent, context);
      hasSucceeded ||= !result.isError;
      return result;
    } finally {
      isRunning = false;
    }
  }

  let last: Promise<McpResult> | undefined;
  const next = (edited = given): Promise<McpResult> => {
    last = send(edited);
    return last;
  };
  // A call that has run must not be answered as declined, even if `around` forgets to return its result.
  const ended = await attempt(async () => (await (around ? around(given, next) : next())) ?? last, context);
  // It was `around` that threw. Told of a failure, the model would repeat a write.
  if ("error" in ended && hasSucceeded) ended.result = textResult("The call ran, but its result is not available.");
  else if ("error" in ended && isRunning)
    ended.result = failed("The call was started, and its result is not available. It may have taken effect.");
  return { call: ran, ...ended };
}

/** The tool that a call may go to, or the reason for the model why it may not. */
function toolFor(offer: Offer, { server, name, wireName, fingerprint }: ToolCall): AllowedTool | string {
  // A database may give back null for a field that was left out.
  const listed = offer.catalog.find(server ?? undefined, name);
  const tool = listed && offer.get(listed.wireName);
  if (!tool && offer.get(wireName) && !offer.catalog.lists(server ?? undefined, name))
    return "The tool was not run: its server no longer offers it.";
  if (!tool) return noSuchTool(offer, String(wireName)).message;
  if (!fingerprint || fingerprint === fingerprintOf(tool.original)) return tool;
  const remedy = offer.isListed(listed.wireName) ? "Read its definition" : `Find it with ${offer.own.search?.wireName}`;
  return `The call was not run: its tool has changed since the call was made. ${remedy}, and call it again.`;
}

async function execute(run: Run, tool: AllowedTool, call: ToolCall, context: RunContext): Promise<McpResult> {
  const local = implementationOf(tool.original.source);
  if (!local) return (await (run.execute as Execute<string | undefined>)(call, context)) ?? { content: [] };
  const validated = await local.validate(call.arguments);
  return validated.ok ? local.execute(validated.value, context) : failed(refuseIssues(tool, validated.issues).message);
}

/** A call to `tool_search` or `read_result`. It is checked again, since it may have been stored. */
async function answerOwn({ offer }: Run, call: SearchCall | ToolCall, context: RunContext): Promise<McpResult> {
  const { own, settings, catalog } = offer();
  const wireName = (call.search ? own.search : own.readResult)?.wireName;
  const tool = wireName && offer().get(wireName);
  const fault = tool ? findFaultInEdited(tool, call.arguments) : noSuchTool(offer(), call.wireName);
  if (fault) return failed(fault.message);
  if (call.search) return answerSearch(offer, call, context);
  return (settings.results as NonNullable<typeof settings.results>).read(call.arguments, catalog.limits);
}

/** A tool that is not allowed is unknown to the model, and still no business of `other`. */
function isForOther({ other, offer }: Run, { error, wireName }: RefusedCall): boolean {
  if (!other || error.code !== "unknown-tool") return false;
  return !(offer().permitted.tools && offer().catalog.knows(trimName(wireName)));
}

async function answerOther({ other }: Run, call: RefusedCall, context: RunContext): Promise<McpResult> {
  const { id, wireName: name, arguments: args, error } = call;
  if (!args) return failed(error.issues[0]?.message ?? error.message);
  // The call has run, so it must not be answered as declined.
  return (await other?.({ ...(id !== undefined && { id }), name, arguments: args }, context)) || { content: [] };
}

/** Turns a throw into an error result. An abort gives one at once, whether or not the work heeds the signal. */
function attempt(work: () => Promise<McpResult | undefined>, { signal }: RunContext): Promise<Omit<Outcome, "call">> {
  return new Promise((resolve) => {
    const cancel = (): void =>
      resolve({ result: failed("The call was cancelled. It may have taken effect all the same.") });
    // Work that heeds the signal has until the next tick to say how far it got.
    const stopListening = onAbort(signal, () => setTimeout(cancel));
    work()
      .then(
        (result) => resolve(result ? { result } : {}),
        (error) => resolve({ result: failed(`The tool failed: ${messageOf(error)}`), error }),
      )
      .finally(stopListening);
  });
}

function failed(message: string): McpResult {
  return textResult(message, true);
}
