// The one road from a decoded call to its outcome.

import { onAbort } from "../base/abort.js";
import { requireOption } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import type { McpResult, RunContext } from "../base/mcp.js";
import { joinText, messageOf } from "../base/text.js";
import { fingerprintOf } from "../catalog/tool-info.js";
import { textResult } from "../results/content.js";
import { implementationOf } from "../tool/local.js";
import { type AllowedTool, findFaultInEdited, refuseIssues, withFixedValues } from "../tool/recheck.js";
import { trimName } from "../tool/wrong-names.js";
import type { Call, Decision, DispatchOptions, Execute, Outcome, RefusedCall, ToolCall } from "./call.js";
import { noSuchTool } from "./decode.js";
import { describeEdit } from "./edits.js";
import type { Offer } from "./offer.js";
import { answerSearch } from "./search.js";

/** All that running calls needs. `offer` is asked each time, since the tools may change while a call waits. */
export interface Run extends DispatchOptions {
  offer(): Offer;
  execute: Execute<string | undefined> | undefined;
}

/** A call of a turn, and how far it has come. */
export interface Task {
  call: Call;
  /** Nobody has had the call in hand since it was decoded, so it needs no second check. */
  isFresh?: boolean;
  /** What a person said of it, or that one must be asked. */
  decision?: Decision | "awaited";
  outcome?: Outcome;
}

/** How each of the toolset's own tools is answered, by the flag that its calls have. */
const OWN_ANSWERS = {
  search: answerSearch,
  readResult: (offer, args) =>
    (offer().settings.results as NonNullable<Offer["settings"]["results"]>).read(args, offer().catalog.limits),
} satisfies Record<string, (offer: () => Offer, args: JsonObject, context: RunContext) => Promise<McpResult>>;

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

/** Whether a person must decide on the call before it runs. */
export function needsApproval({ offer }: Pick<Run, "offer">, call: Call): boolean | Promise<boolean> {
  return call.ok && !ownFlagOf(call) && offer().settings.permissions.needsApproval(call as ToolCall, offer().catalog);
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

async function outcomeOf(run: Run, { call, isFresh, decision }: Task, context: RunContext): Promise<Outcome> {
  if (!call.ok) return run.other && isOutside(run.offer(), call) ? runOther(run.other, call, context) : { call };
  if (decision === false) return { call };
  if (isObject(decision) && "reason" in decision) return { call, reason: decision.reason as string };
  if (context.signal?.aborted) return { call, result: notStarted() };

  const flag = ownFlagOf(call);
  if (!flag)
    return runTool(
      run,
      call as ToolCall,
      isObject(decision) ? (decision.arguments as JsonObject) : undefined,
      isFresh,
      context,
    );
  const own = run.offer().own[flag];
  const tool = own && run.offer().get(own.wireName);
  const fault = tool
    ? !isFresh && findFaultInEdited(tool, { ...call.arguments })
    : noSuchTool(run.offer(), call.wireName);
  return { call, result: fault ? failed(fault.message) : await OWN_ANSWERS[flag](run.offer, call.arguments, context) };
}

function ownFlagOf(call: Call): keyof typeof OWN_ANSWERS | undefined {
  return (Object.keys(OWN_ANSWERS) as (keyof typeof OWN_ANSWERS)[]).find((flag) => Reflect.get(call, flag) === true);
}

/** Takes a call through `around` to its tool. `edit` are the arguments that a person gave in place of the model's. */
async function runTool(
  run: Run,
  call: ToolCall,
  edit: JsonObject | undefined,
  isFresh: boolean | undefined,
  context: RunContext,
): Promise<Outcome> {
  const first = toolFor(run.offer(), call);
  if (typeof first === "string") return { call, result: failed(first) };
  run.offer().use(first.shown.wireName);
  const { around } = run;
  const given = edit ? { ...call, arguments: edit } : call;
  let [asked, ran] = [call.arguments, call];
  let [isRunning, hasSucceeded] = [false, false];

  /** The last gate. It rejects if the tool throws. */
  async function send(next: ToolCall): Promise<McpResult> {
    requireOption(isObject(next?.arguments), "The call's arguments must be an object.");
    if (context.signal?.aborted) return notStarted();
    const isSameTool = next.name === call.name && (next.server ?? undefined) === (call.server ?? undefined);
    const tool = toolFor(run.offer(), { ...next, fingerprint: isSameTool ? call.fingerprint : undefined });
    if (typeof tool === "string") return failed(tool);
    const args = withFixedValues(tool, next.arguments);
    const mayBeEdited = Boolean(around || edit);
    const fault = isFresh && !mayBeEdited ? undefined : findFaultInEdited(tool, args);
    if (fault) return failed(edit ? `The call was edited by a person. ${fault.message}` : fault.message);

    const said = isSameTool
      ? mayBeEdited && describeEdit(tool, asked, args)
      : `[${tool.shown.wireName} ran in place of this call]`;
    const { server, name } = next;
    const sent = args === next.arguments ? next : { ...next, arguments: args };
    const notice = joinText(call.notice, said || undefined);
    ran =
      sent === call && !said
        ? call
        : { ...call, ...(!isSameTool && { server, name }), arguments: args, ...(notice && { notice }) };
    isRunning = true;
    try {
      const result = await execute(run, tool, sent, context);
      hasSucceeded ||= !(isObject(result) && "isError" in result && result.isError);
      return result;
    } finally {
      isRunning = false;
    }
  }

  async function sendAround(wrap: NonNullable<Run["around"]>): Promise<McpResult | undefined> {
    // `around` may edit the call in place.
    asked = structuredClone(asked);
    let last: Promise<McpResult> | undefined;
    const next = (edited = given): Promise<McpResult> => {
      last = send(edited);
      return last;
    };
    // A call that has run must not be answered as declined, even if `around` forgets to return its result.
    return (await wrap(given, next)) ?? last;
  }

  const ended = await attempt(() => (around ? sendAround(around) : send(given)), context);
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
  if (!tool)
    return offer.get(wireName) && !offer.catalog.lists(server ?? undefined, name)
      ? WITHDRAWN
      : noSuchTool(offer, String(wireName)).message;
  if ((fingerprint ?? undefined) === undefined || fingerprint === fingerprintOf(tool.original)) return tool;
  const remedy = offer.isListed(listed.wireName) ? "Read its definition" : `Find it with ${offer.own.search?.wireName}`;
  return `The call was not run: its tool has changed since the call was made. ${remedy}, and call it again.`;
}

const WITHDRAWN = "The tool was not run: its server no longer offers it.";

async function execute(run: Run, tool: AllowedTool, call: ToolCall, context: RunContext): Promise<McpResult> {
  const local = implementationOf(tool.original.source);
  if (!local) return (await (run.execute as Execute<string | undefined>)(call, context)) ?? { content: [] };
  const validated = await local.validate(call.arguments);
  return validated.ok ? local.execute(validated.value, context) : failed(refuseIssues(tool, validated.issues).message);
}

/** A tool that is not allowed is unknown to the model, and still no business of `other`. */
function isOutside({ permitted, catalog }: Offer, { error, wireName }: RefusedCall): boolean {
  return error.code === "unknown-tool" && !(permitted.tools && catalog.knows(trimName(wireName)));
}

async function runOther(other: NonNullable<Run["other"]>, call: RefusedCall, context: RunContext): Promise<Outcome> {
  const { id, wireName: name, arguments: args, error } = call;
  if (context.signal?.aborted) return { call, result: notStarted() };
  if (!args) return { call, result: failed(error.issues[0]?.message ?? error.message) };
  const ended = await attempt(
    () => other({ ...(id !== undefined && { id }), name, arguments: args }, context),
    context,
  );
  // The call has run, so it must not be answered as declined.
  return { call, result: { content: [] }, ...ended };
}

/** Turns a throw into an error result. An abort gives one at once, whether or not the work heeds the signal. */
function attempt(
  work: () => McpResult | undefined | PromiseLike<McpResult | undefined>,
  { signal }: RunContext,
): Promise<Omit<Outcome, "call">> {
  return new Promise((resolve) => {
    const cancel = (): void =>
      resolve({ result: failed("The call was cancelled. It may have taken effect all the same.") });
    // Work that heeds the signal has until the next tick to say how far it got.
    const stopListening = onAbort(signal, () => setTimeout(cancel));
    (async () => work())()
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

function notStarted(): McpResult {
  return failed("The call was cancelled before it ran.");
}
