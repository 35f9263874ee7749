import { isObject } from "../base/json.js";
import type { McpResult } from "../base/mcp.js";
import type { Answer } from "../profile/profile.js";
import { readResult, textResult } from "../results/content.js";
import type { Outcome } from "./call.js";
import type { Session } from "./session.js";

/** In a search's result: the wire names that it found. A native reply is made from them, perhaps in another process. */
export const FOUND = "toolwire/found";

/** A given result always wins. */
export function resultOf({ call, result }: Outcome): McpResult {
  return result ?? textResult(call.ok ? "The call was declined, and did not run." : call.error.message, true);
}

/** Reads an outcome's result for the envelope. */
export function toAnswer(session: Session, outcome: Outcome): Answer {
  const { id, wireName, native } = outcome.call;
  const result = resultOf(outcome);
  const answer: Answer = { id, wireName, ...readResult(result) };
  if (!native) return answer;
  const names = "_meta" in result && isObject(result._meta) ? result._meta[FOUND] : undefined;
  const tools = (Array.isArray(names) ? names : []).flatMap((name) => session.get(name) ?? []);
  const deferred = tools.filter((tool) => !session.isPinned(tool));
  return { ...answer, found: deferred.map((tool) => session.shared.provider.envelope.define(tool.definition)) };
}
