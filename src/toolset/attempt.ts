import { onAbort } from "../base/abort.js";
import type { McpResult, RunContext } from "../base/mcp.js";
import { messageOf } from "../base/text.js";
import { textResult } from "../results/content.js";

const CANCELLED = "The call was cancelled. It may have taken effect all the same.";

/** The result of a call whose signal aborted before its turn came. */
export function notStarted(): McpResult {
  return textResult("The call was cancelled before it ran.", true);
}

/** Turns a throw into an error result. An abort gives one at once, whether or not the work heeds the signal. */
export function attempt<Result>(
  work: () => Result | PromiseLike<Result>,
  { signal }: RunContext,
): Promise<Result | McpResult> {
  return new Promise((resolve) => {
    // Work that heeds the signal has until the next tick to say how far it got.
    const stopListening = onAbort(signal, () => setTimeout(() => resolve(textResult(CANCELLED, true))));
    (async () => work())()
      .then(resolve, (error) => resolve(textResult(`The tool failed: ${messageOf(error)}`, true)))
      .finally(stopListening);
  });
}
