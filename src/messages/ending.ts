import type { Ending, OpenedResponse } from "./format.js";

/** The first that matches counts. One list serves all APIs, since gateways pass on other providers' reasons. */
const ENDINGS: [RegExp, OpenedResponse["ending"]][] = [
  [/^(?:tool_use|tool_calls|function_call|requires_action)$/i, "calling"],
  [/^(?:stop|stop_sequence|end_turn|completed)$|_unspecified$/i, "finished"],
  [/^(?:pause_turn|compaction|steered)$/i, "paused"],
  [/malformed|unexpected|schema_enforcement/i, "malformed"],
  [/filter|safety|refusal|guardrail|prohibited|blocklist|recitation|sensitive|rejected/i, "blocked"],
  [/^(?:spii|language|escalation|model_armor|pup_limited_disabled)$/i, "blocked"],
  [/abort|cancel|error|fail|insufficient|in_progress|queued|too_many_tool_calls|missing_thought/i, "aborted"],
  [/length|max_|exceeded|incomplete|continuation|timeout|repetition/i, "cut-off"],
];

/** A provider's stop reason, with what it means. `otherwise` is for a reason that is not known. */
export function endingOf(reason: string, otherwise: Ending): Pick<OpenedResponse, "reason" | "ending"> {
  return { reason, ending: ENDINGS.find(([pattern]) => pattern.test(reason))?.[1] ?? otherwise };
}
