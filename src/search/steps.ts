import { head, type Scored } from "./order.js";
import { MAX_TEXT_LENGTH, termsOf } from "./terms.js";
import { isAct } from "./vocabulary.js";

/** Each step costs a ranking. Later ones still count in the request as a whole. */
const MAX_STEPS = 8;
/** What a place in the clearest step's ranking counts, where the same place in the whole request's counts 1. */
const STEP_WEIGHT = 0.7;

/** A file's folders say nothing of the tool that is wanted. A path with no extension may be a route, which does. */
const FOLDERS = /(?<!\S)["'`]?[~.]?\/\S*\/(?=[^\s/]+\.\w)/g;

/** The terms of a request, and of each step in it: a sentence, or a clause that opens with an act of its own. */
export function readRequest(query: string): { whole: string[]; steps: string[][] } {
  const text = query.slice(0, MAX_TEXT_LENGTH).replace(FOLDERS, "file ");
  const steps: string[][] = [];
  for (const sentence of text.split(/[.?!;]\s|[\n。？！；]|\bthen\b/i)) {
    for (const [index, terms] of sentence
      .split(/, | and /)
      .map(termsOf)
      .entries()) {
      const last = steps.at(-1);
      // "Create and save a file" is one step.
      if (last && index > 0 && (last.length < 2 || !isAct(terms[0] ?? ""))) last.push(...terms);
      else steps.push(terms);
    }
  }
  return { whole: termsOf(text), steps: steps.filter((terms) => terms.length > 1).slice(0, MAX_STEPS) };
}

/**
 * The whole request's ranking, with each step's best tools moved up, so that one step's many matches do not crowd out
 * the others'. A sentence that matches weakly is likely to be background, and counts for less. A tool may come twice.
 */
export function* withSteps(whole: Iterable<string>, steps: Scored[][]): Generator<string> {
  const best = steps.map((tools) => tools.reduce((most, { score }) => Math.max(most, score), 0));
  const waiting = steps
    .flatMap((tools, step) => {
      const weight = STEP_WEIGHT * Math.sqrt((best[step] ?? 0) / Math.max(...best));
      return head(tools).map((wireName, place) => ({ wireName, score: weight / (place + 1) }));
    })
    .sort((left, right) => right.score - left.score);
  let place = 0;
  for (const wireName of whole) {
    place++;
    while (waiting[0] && waiting[0].score > 1 / place) yield (waiting.shift() as Scored).wireName;
    yield wireName;
  }
}
