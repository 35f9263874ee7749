import { isObject } from "../base/json.js";
import type { McpResult } from "../base/mcp.js";
import type { Answer } from "../profile/profile.js";
import { capContent } from "../results/cap.js";
import { type Content, textResult } from "../results/content.js";
import { mediaFilter, mediaLimitsOf } from "../results/media-limits.js";
import { readResult } from "../results/read.js";
import type { Outcome } from "./call.js";
import type { Offer } from "./offer.js";

/** In a search's result: the wire names that it found. A native reply is made from them, perhaps in another process. */
export const FOUND = "toolwire/found";

/** A given result always wins. */
export function resultOf({ call, result }: Outcome): McpResult {
  return result ?? textResult(call.ok ? "The call was declined, and did not run." : call.error.message, true);
}

/** The provider's own items that answer one turn's calls. */
export function replyTo(offer: Offer, outcomes: readonly Outcome[]): unknown[] {
  return outcomes.length === 0 ? [] : offer.provider.envelope.reply(toAnswers(offer, outcomes));
}

/** What the model is shown of each outcome of one turn, within the cap on text and the provider's limits on media. */
export function toAnswers(offer: Offer, outcomes: readonly Outcome[]): Answer[] {
  const { provider, catalog } = offer;
  const withinLimits = mediaFilter(mediaLimitsOf(provider));
  return outcomes.map((outcome) => {
    const { id, wireName, native, echo } = outcome.call;
    const { content, isError } = contentOf(outcome, catalog.limits.resultCharacters);
    const answer = { id, wireName, echo, content: content.map(withinLimits), isError };
    return native ? { ...answer, found: foundBy(offer, resultOf(outcome)) } : answer;
  });
}

function contentOf(outcome: Outcome, limit = Infinity): { content: Content[]; isError: boolean } {
  const { call, result } = outcome;
  const { content, isError } = readResult(resultOf(outcome));
  // A refusal and a search's cards are toolwire's own words, which the model needs whole.
  if (result === undefined || result === null || call.search) return { content, isError };
  const notice = call.ok && call.notice ? [call.notice] : [];
  return { content: [...capContent(content, limit), ...notice], isError };
}

function foundBy(offer: Offer, result: McpResult): unknown[] {
  const names = "_meta" in result && isObject(result._meta) ? result._meta[FOUND] : undefined;
  return (Array.isArray(names) ? names : []).flatMap((name) => offer.unlisted(name) ?? []);
}
