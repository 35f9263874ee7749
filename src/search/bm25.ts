/** BM25's `k1`: how soon more repeats of a term stop counting. */
const SATURATION = 1.5;
/** BM25's `b`. A thorough description is no sign of a worse match, so length counts for less than is usual. */
const LENGTH_PENALTY = 0.25;

/** Adds `weight` times a term's score to each document that has it. `scores` is in the order of the documents. */
type ScoreTerm = (term: string, weight: number, scores: Float64Array) => void;

interface Postings {
  positions: number[];
  /** What the term's count is worth in each of those documents, given the document's length. */
  strengths: number[];
}

/**
 * Indexes documents, each a list of terms, for BM25. No score depends on the order of the documents. A search library
 * builds a result for every match, which among thousands of tools takes several times as long as adding up scores.
 */
export function createBm25(documents: readonly (readonly string[])[]): ScoreTerm {
  const averageLength = documents.reduce((sum, terms) => sum + terms.length, 0) / documents.length;
  const index = new Map<string, Postings>();
  for (const [position, terms] of documents.entries()) {
    const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * terms.length) / averageLength);
    for (const [term, count] of countTerms(terms)) {
      const postings = index.get(term) ?? { positions: [], strengths: [] };
      postings.positions.push(position);
      postings.strengths.push((count * (SATURATION + 1)) / (count + damping));
      index.set(term, postings);
    }
  }

  return (term, weight, scores) => {
    const { positions = [], strengths = [] } = index.get(term) ?? {};
    const rarity = Math.log(1 + (documents.length - positions.length + 0.5) / (positions.length + 0.5));
    positions.forEach((position, at) => {
      scores[position] = (scores[position] as number) + weight * rarity * (strengths[at] as number);
    });
  };
}

/** How often each term occurs, in the order of first occurrence. */
export function countTerms(terms: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}
