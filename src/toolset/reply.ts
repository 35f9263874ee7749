// From the outcomes of a turn to what the model is shown of them.

import { asString, valueAt } from "../base/json.js";
import type { McpResult } from "../base/mcp.js";
import { wellFormed } from "../base/text.js";
import type { Answer } from "../profile/profile.js";
import { type Content, textResult } from "../results/content.js";
import { cutResults } from "../results/cut.js";
import { mediaFilter, mediaLimitsOf } from "../results/media-limits.js";
import { readForProgram, readResult } from "../results/read.js";
import type { Outcome } from "./call.js";
import type { Offer } from "./offer.js";

/** In a search's result: the wire names that it found. A reply is made from them, perhaps in another process. */
export const FOUND = "toolwire/found";

/** What a call is answered with: its result, or else the words for a call that was declined or refused. */
export function resultOf({ call, result, reason }: Outcome): McpResult {
  const declined = `The call was declined, and did not run.${reason ? ` The reason: ${reason}` : ""}`;
  return result ?? textResult(call.ok ? declined : call.error.message, true);
}

/** The provider's own items that answer one turn's calls. */
export function writeReplies(offer: Offer, answers: Answer[]): unknown[] {
  return answers.length === 0 ? [] : offer.provider.envelope.reply(answers);
}

/** One answer for each outcome, within the limits on text and media. It waits until cut results are in their store. */
export async function answersTo(
  offer: Offer,
  outcomes: readonly Outcome[],
  limits = offer.catalog.limits,
): Promise<Answer[]> {
  const { texts, finish } = draft(offer, outcomes);
  const cut = await offer.settings.results?.cut(texts, limits, offer.own.readResult?.wireName);
  return finish(cut ?? cutResults(texts, limits));
}

/** The same without waiting for the store. */
export function answersNowTo(offer: Offer, outcomes: readonly Outcome[], limits = offer.catalog.limits): Answer[] {
  const { texts, finish } = draft(offer, outcomes);
  const cut = offer.settings.results?.cutNow(texts, limits, offer.own.readResult?.wireName);
  return finish(cut ?? cutResults(texts, limits));
}

/** Gives the `texts` that may be cut, and the function that makes answers of what is left of them. */
function draft(offer: Offer, outcomes: readonly Outcome[]): { texts: Content[][]; finish(cut: Content[][]): Answer[] } {
  const withinLimits = mediaFilter(mediaLimitsOf(offer.provider));
  const read = outcomes.map((outcome) => {
    const { call, result } = outcome;
    // The model needs a refusal and a search's cards whole, and a program parses its result.
    const isWhole = result === undefined || result === null || call.search || call.programmatic;
    const { content, isError } = (call.programmatic ? readForProgram : readResult)(resultOf(outcome));
    // Media past a limit become lines before the cut, so that those count too.
    return { outcome, isWhole, isError, content: content.map(withinLimits) };
  });
  const finish = (cut: Content[][]): Answer[] =>
    read.map(({ outcome, isWhole, content, isError }, index) => {
      const { id, wireName, via, echo, native, search } = outcome.call;
      const notice = asString(Reflect.get(outcome.call, "notice"));
      const shown = isWhole ? content : [...(cut[index] as Content[]), ...(notice ? [wellFormed(notice)] : [])];
      const answer: Answer = { id, wireName: via ?? wireName, echo, content: shown, isError };
      if (native) answer.found = foundBy(offer, outcome);
      else if (search && offer.search === "additional") answer.added = foundBy(offer, outcome);
      return answer;
    });
  return { texts: read.map(({ isWhole, content }) => (isWhole ? [] : content)), finish };
}

function foundBy(offer: Offer, outcome: Outcome): unknown[] {
  return namesFoundBy(outcome).flatMap((name) => offer.unlisted(name) ?? []);
}

/** The wire names that a search gave. No other tool's result can claim any. */
export function namesFoundBy({ call, result }: Outcome): string[] {
  const names = valueAt(result, ["_meta", FOUND]);
  return call.search && Array.isArray(names) ? names : [];
}
