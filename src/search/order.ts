// Sorts tools by their scores, and merges rankings.

/** A tool's score in one ranking. */
export interface Scored {
  wireName: string;
  score: number;
}

/** A search seldom reads further than this, so the rest are sorted only if it does. */
const HEAD = 200;
/** Reciprocal rank fusion's `k`. At the usual 60, two middling places beat a first one, and fewer tools are found. */
const RANK_OFFSET = 3;
/** What a place in the clearest step's ranking counts, where the same place in the whole request's counts 1. */
const STEP_WEIGHT = 0.7;

/** Wire names, the highest score first. Ties break by code unit, since `localeCompare` differs between machines. */
export function* bestFirst(tools: readonly Scored[]): Generator<string> {
  const first = head(tools);
  yield* first;
  if (first.length < tools.length) yield* sorted([...tools]).slice(first.length);
}

/** The start of `bestFirst`, which is quick to find. */
function head(tools: readonly Scored[]): string[] {
  const bar = new Float64Array(tools.map(({ score }) => score)).sort().at(-HEAD) ?? -Infinity;
  return sorted(tools.filter(({ score }) => score >= bar));
}

function sorted(tools: Scored[]): string[] {
  return tools
    .sort((left, right) => right.score - left.score || (left.wireName < right.wireName ? -1 : 1))
    .map(({ wireName }) => wireName);
}

/** Merges rankings of wire names by their places, since their scores have no common scale. */
export function fuse(...rankings: { names: readonly string[]; weight: number }[]): Iterable<string> {
  const scores = new Map<string, number>();
  for (const { names, weight } of rankings)
    for (const [place, name] of names.entries())
      scores.set(name, (scores.get(name) ?? 0) + weight / (RANK_OFFSET + place + 1));
  return bestFirst(Array.from(scores, ([wireName, score]) => ({ wireName, score })));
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
