import { requireKnownKeys, requireOption, requireType } from "../base/errors.js";
import { textResult } from "../results/content.js";
import { attempt, notStarted } from "./attempt.js";
import type { Call, DispatchOptions, Outcome, RefusedCall } from "./call.js";
import { trimName } from "./call-names.js";
import { DISPATCH_OPTIONS } from "./options.js";
import { type Runner, runCall } from "./run.js";
import type { Session } from "./session.js";

/** Runs calls that have just been decoded, and gives each one outcome, in order. */
export async function runAll(
  session: () => Session,
  calls: Call[],
  execute: Runner["execute"],
  options: DispatchOptions,
): Promise<Outcome[]> {
  requireKnownKeys(options, DISPATCH_OPTIONS, "The last argument of step or dispatch");
  const { concurrency = 1, signal, other, around } = options;
  requireOption(
    concurrency === Infinity || (Number.isInteger(concurrency) && concurrency >= 1),
    "concurrency must be a whole number, 1 or more.",
  );
  requireType(other, "function", "other");
  const context = signal ? { signal } : {};

  const settle = async (call: Call): Promise<Outcome> => {
    if (call.ok || !other || !isOutside(session(), call)) {
      return runCall({ session, execute, isAsDecoded: true }, call, { ...context, around });
    }
    if (signal?.aborted) return { call, result: notStarted() };
    const { id, wireName: name, arguments: args, error } = call;
    if (!args) return { call, result: textResult(error.issues[0]?.message ?? error.message, true) };
    const result = await attempt(
      () => other({ ...(id !== undefined && { id }), name, arguments: args }, context),
      context,
    );
    // The call has run, so it must not be answered as declined.
    return { call, result: result ?? { content: [] } };
  };

  const outcomes: Outcome[] = [];
  const waiting = calls.entries();
  const work = async (): Promise<void> => {
    for (const [index, call] of waiting) outcomes[index] = await settle(call);
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, calls.length) }, work));
  return outcomes;
}

/** A tool that is not allowed is unknown to the model, and still no business of `other`. */
function isOutside({ access, shared }: Session, { error, wireName }: RefusedCall): boolean {
  return error.code === "unknown-tool" && !(access.isRestricted && shared.catalog.knows(trimName(wireName)));
}
