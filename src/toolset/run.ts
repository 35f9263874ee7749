import { requireKnownKeys, requireOption } from "../base/errors.js";
import type { McpResult } from "../base/mcp.js";
import { messageOf } from "../base/text.js";
import { textResult } from "../results/content.js";
import type { Call, DispatchOptions, Execute, Outcome, RunContext } from "./call.js";
import { runSearch } from "./search.js";
import type { Session } from "./session.js";

type AnyExecute = Execute<string | undefined>;

/** Sends a good call to `execute`, and answers a search itself. */
export async function runCall(
  session: Session,
  call: Call,
  execute: AnyExecute,
  context: RunContext,
): Promise<Outcome> {
  requireOption(typeof execute === "function", "execute must be a function that sends a call to its server.");
  requireOption(typeof call?.ok === "boolean", "run takes a call from calls or decode.");
  if (!call.ok) return { call };
  if (call.search) return { call, result: await runSearch(session, call, context) };
  session.load(call);
  return { call, result: await attempt(() => execute(call, context)) };
}

async function attempt(send: () => McpResult | PromiseLike<McpResult>): Promise<McpResult> {
  try {
    // The call has run, so it must not be answered as declined.
    return (await send()) ?? { content: [] };
  } catch (error) {
    return textResult(`The tool failed: ${messageOf(error)}`, true);
  }
}

/** Gives every call one outcome, in order. */
export async function runAll(
  session: () => Session,
  calls: Call[],
  execute: AnyExecute,
  options: DispatchOptions,
): Promise<Outcome[]> {
  requireKnownKeys(options, ["concurrency", "signal", "other"], "dispatch's options");
  const { concurrency = 1, signal, other } = options;
  requireOption(
    concurrency === Infinity || (Number.isInteger(concurrency) && concurrency >= 1),
    "concurrency must be a whole number, 1 or more.",
  );
  const context = signal ? { signal } : {};

  const settle = async (call: Call): Promise<Outcome> => {
    const isOthers = !call.ok && call.error.code === "unknown-tool" && other !== undefined;
    if (signal?.aborted && (call.ok || isOthers))
      return { call, result: textResult("The call was cancelled before it ran.", true) };
    if (!isOthers) return runCall(session(), call, execute, context);
    const { id, wireName: name, arguments: args, error } = call;
    if (!args) return { call, result: textResult(error.issues[0]?.message ?? error.message, true) };
    return {
      call,
      result: await attempt(() => other({ ...(id !== undefined && { id }), name, arguments: args }, context)),
    };
  };

  const outcomes: Outcome[] = [];
  const waiting = calls.entries();
  const work = async (): Promise<void> => {
    for (const [index, call] of waiting) outcomes[index] = await settle(call);
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, calls.length) }, work));
  return outcomes;
}
