import { MAX_TEXT_LENGTH, termsOf } from "./terms.js";
import { isAct } from "./vocabulary.js";

/** Each step costs a ranking. Later ones still count in the request as a whole. */
const MAX_STEPS = 8;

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
