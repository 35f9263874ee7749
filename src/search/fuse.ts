import { bestFirst } from "./order.js";

/** Reciprocal rank fusion's `k`. At the usual 60, two middling places beat a first one, and fewer tools are found. */
const RANK_OFFSET = 3;

/** Merges two rankings of wire names by their places, since their scores have no common scale. */
export function fuse(
  byWords: readonly string[],
  byMeaning: readonly string[],
  meaningWeight: number,
): Iterable<string> {
  const scores = new Map<string, number>();
  const add = (ranking: readonly string[], weight: number): void => {
    for (const [place, wireName] of ranking.entries()) {
      scores.set(wireName, (scores.get(wireName) ?? 0) + weight / (RANK_OFFSET + place + 1));
    }
  };
  add(byWords, 1);
  add(byMeaning, meaningWeight);
  return bestFirst(Array.from(scores, ([wireName, score]) => ({ wireName, score })));
}
