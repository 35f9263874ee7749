/** A tool's score in one ranking. */
export interface Scored {
  wireName: string;
  score: number;
}

/** A search seldom reads further than this, so the rest are sorted only if it does. */
const HEAD = 200;

/** Wire names, the highest score first. Ties break by code unit, since `localeCompare` differs between machines. */
export function* bestFirst(tools: readonly Scored[]): Generator<string> {
  const first = head(tools);
  yield* first;
  if (first.length < tools.length) yield* sorted([...tools]).slice(first.length);
}

/** The start of `bestFirst`, which is quick to find. */
export function head(tools: readonly Scored[]): string[] {
  const bar = new Float64Array(tools.map(({ score }) => score)).sort().at(-HEAD) ?? -Infinity;
  return sorted(tools.filter(({ score }) => score >= bar));
}

function sorted(tools: Scored[]): string[] {
  return tools
    .sort((left, right) => right.score - left.score || (left.wireName < right.wireName ? -1 : 1))
    .map(({ wireName }) => wireName);
}
