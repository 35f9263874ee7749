// The one road from a decoded call to its outcome.

import { onAbort } from "../base/abort.js";
import { requireOption } from "../base/errors.js";
import { isObject } from "../base/json.js";
import type { McpResult, RunContext } from "../base/mcp.js";
import { messageOf } from "../base/text.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import { textResult } from "../results/content.js";
import { implementationOf } from "../tool/local.js";
import { type AllowedTool, findFaultInEdited, refuseIssues, withFixedValues } from "../tool/recheck.js";
import { trimName } from "../tool/wrong-names.js";
import type { Call, DispatchOptions, Execute, Outcome, RefusedCall, ToolCall } from "./call.js";
import { noSuchTool } from "./decode.js";
import type { Offer } from "./offer.js";
import { answerSearch } from "./search.js";

/** All that running calls needs. `offer` is asked each time, since the tools may change while a call waits. */
export interface Run extends DispatchOptions {
  offer(): Offer;
  execute: Execute<string | undefined> | undefined;
}

/** Runs calls that have just been decoded, and gives each one outcome, in order. */
export async function runCalls(run: Run, calls: readonly Call[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const waiting = calls.entries();
  const work = async (): Promise<void> => {
    for (const [index, call] of waiting) outcomes[index] = await runCall(run, call, true);
  };
  await Promise.all(Array.from({ length: Math.min(run.concurrency ?? 1, calls.length) }, work));
  return outcomes;
}

/** `isAsDecoded` says that nobody has had the call in hand since it was decoded, so it needs no second check. */
export async function runCall(run: Run, call: Call, isAsDecoded = false): Promise<Outcome> {
  const { signal, around } = run;
  const context = signal ? { signal } : {};
  if (!call.ok) return run.other && isOutside(run.offer(), call) ? runOther(run.other, call, context) : { call };
  if (signal?.aborted) return { call, result: notStarted() };
  if (call.search) {
    const tool = run.offer().get(SEARCH_TOOL_NAME);
    const fault = tool && !isAsDecoded && findFaultInEdited(tool, { ...call.arguments });
    return { call, result: fault ? failed(fault.message) : await answerSearch(run.offer, call.arguments, context) };
  }

  const tool = toolFor(run.offer(), call);
  if (tool) run.offer().load(tool.shown.wireName);
  else if (isWithheld(run.offer(), call)) return { call, result: notAllowed(run.offer(), call) };
  if (!around) return { call, result: await attempt(() => send(run, call, context, isAsDecoded), context) };

  let last: Promise<McpResult> | undefined;
  const next = (edited: ToolCall = call): Promise<McpResult> => {
    last = send(run, edited, context, false);
    return last;
  };
  // A call that has run must not be answered as declined, even if `around` forgets to return its result.
  const result = await attempt(async () => (await around(call, next)) ?? last, context);
  return result ? { call, result } : { call };
}

/** The last gate before a tool. It rejects if the tool throws. */
async function send(run: Run, given: ToolCall, context: RunContext, isAsDecoded: boolean): Promise<McpResult> {
  requireOption(isObject(given?.arguments), "The call's arguments must be an object.");
  if (context.signal?.aborted) return notStarted();
  const offer = run.offer();
  const tool = toolFor(offer, given);
  if (!tool && isWithheld(offer, given)) return notAllowed(offer, given);
  const call = tool?.shown.hiddenSpellings ? { ...given, arguments: withFixedValues(tool, given.arguments) } : given;
  const fault = tool && !isAsDecoded ? findFaultInEdited(tool, call.arguments) : undefined;
  if (fault) return failed(fault.message);

  const local = implementationOf(tool?.original.source);
  if (!tool || !local)
    return run.execute ? ((await run.execute(call, context)) ?? { content: [] }) : notAllowed(offer, call);
  const validated = await local.validate(call.arguments);
  return validated.ok ? local.execute(validated.value, context) : failed(refuseIssues(tool, validated.issues).message);
}

/** By the server and the name, since those are what `execute` goes by. */
function toolFor(offer: Offer, { server, name }: ToolCall): AllowedTool | undefined {
  // A database may give back null for a server that was left out.
  const listed = offer.catalog.find(server ?? undefined, name);
  return listed && offer.get(listed.wireName);
}

function isWithheld({ permitted, catalog }: Offer, { server, name }: ToolCall): boolean {
  return (
    Boolean(permitted.tools) || catalog.notesOn(server ?? undefined, name).some(({ code }) => code === "tool-app-only")
  );
}

/** A tool that is not allowed is unknown to the model, and still no business of `other`. */
function isOutside({ permitted, catalog }: Offer, { error, wireName }: RefusedCall): boolean {
  return error.code === "unknown-tool" && !(permitted.tools && catalog.knows(trimName(wireName)));
}

async function runOther(other: NonNullable<Run["other"]>, call: RefusedCall, context: RunContext): Promise<Outcome> {
  const { id, wireName: name, arguments: args, error } = call;
  if (context.signal?.aborted) return { call, result: notStarted() };
  if (!args) return { call, result: failed(error.issues[0]?.message ?? error.message) };
  const result = await attempt(
    () => other({ ...(id !== undefined && { id }), name, arguments: args }, context),
    context,
  );
  // The call has run, so it must not be answered as declined.
  return { call, result: result ?? { content: [] } };
}

/** Turns a throw into an error result. An abort gives one at once, whether or not the work heeds the signal. */
function attempt<Result>(
  work: () => Result | PromiseLike<Result>,
  { signal }: RunContext,
): Promise<Result | McpResult> {
  return new Promise((resolve) => {
    const cancelled = failed("The call was cancelled. It may have taken effect all the same.");
    // Work that heeds the signal has until the next tick to say how far it got.
    const stopListening = onAbort(signal, () => setTimeout(() => resolve(cancelled)));
    (async () => work())()
      .then(resolve, (error) => resolve(failed(`The tool failed: ${messageOf(error)}`)))
      .finally(stopListening);
  });
}

function failed(message: string): McpResult {
  return textResult(message, true);
}

function notStarted(): McpResult {
  return failed("The call was cancelled before it ran.");
}

function notAllowed(offer: Offer, { wireName }: ToolCall): McpResult {
  return failed(noSuchTool(offer, String(wireName)).message);
}
