import { countTerms, createBm25 } from "./bm25.js";
import { indexExactNames, indexNameWords, type Named } from "./names.js";
import { bestFirst, type Scored, withSteps } from "./order.js";
import { readRequest } from "./steps.js";
import { openingOf, termsOf } from "./terms.js";
import { synonymOf, weightOf } from "./vocabulary.js";

/** What a tool is found by. */
export interface Searchable extends Named {
  title?: string | undefined;
  description?: string | undefined;
  /** The names of the tool's properties. */
  properties: readonly string[];
  /** More words or phrases to find it by, from an override. */
  keywords?: readonly string[] | undefined;
}

/** Gives wire names, best first: of the tools whose name the query is, and of all that have a word of it. */
export type Ranker = (query: string) => { named: string[]; matching: Iterable<string> };

/**
 * A tool's terms, from the fewest to all. Each part holds the one before it: with a field for titles alone, BM25 would
 * take a common word for a rare one wherever few tools have a title.
 */
interface Parts {
  /** The server and the name, where a long description cannot dilute them. */
  label: string[];
  /** With the keywords and the description's first sentence, which say what the tool is for. */
  summary: string[];
  text: string[];
}

const asWritten = (term: string): string => term;

/** A tool's score is the weighted sum of these. The last two catch near misses and other words for the same. */
const FIELDS: { part: keyof Parts; normalize: (term: string) => string; weight: number }[] = [
  { part: "label", normalize: asWritten, weight: 0.3 },
  { part: "summary", normalize: asWritten, weight: 0.3 },
  { part: "text", normalize: openingOf, weight: 0.7 },
  { part: "text", normalize: synonymOf, weight: 1 },
];

/** A word that a query repeats is what it is about, but each repeat says less than the last. */
const REPEAT_EXPONENT = 0.7;
/** What a score gains if the query has every word of the name: "write a file" asks for `write_file`, not `write_file_tags`. */
const NAME_BONUS = 2;

/** Indexes the tools, and returns a search over their words. */
export function createRanker(tools: readonly Searchable[]): Ranker {
  const parts = tools.map(partsOf);
  const fields = FIELDS.map(({ part, normalize, weight }) => ({
    normalize,
    weight,
    scoreTerm: createBm25(parts.map((terms) => terms[part].map(normalize))),
  }));
  const namedBy = indexExactNames(tools);
  const coverageBy = indexNameWords(tools);

  function scoreAll(terms: readonly string[]): Scored[] {
    const scores = new Float64Array(tools.length);
    for (const [term, count] of countTerms(terms)) {
      const importance = weightOf(term) * count ** REPEAT_EXPONENT;
      for (const { normalize, weight, scoreTerm } of fields) scoreTerm(normalize(term), importance * weight, scores);
    }
    const coverage = coverageBy(terms);
    return tools.map(({ wireName }, position) => ({
      wireName,
      score: (scores[position] as number) * (1 + NAME_BONUS * (coverage[position] as number) ** 2),
    }));
  }

  return (query) => {
    const wanted = query.trim();
    if (wanted === "") return { named: [], matching: [] };

    const { whole, steps } = readRequest(wanted);
    const scored = scoreAll(whole);
    const matches = (all: Scored[]): Scored[] => all.filter(({ score }) => score > 0);
    return {
      named: namedBy(wanted).flatMap((group) => [...bestFirst(group.map((position) => scored[position] as Scored))]),
      matching: withSteps(bestFirst(matches(scored)), steps.length > 1 ? steps.map(scoreAll).map(matches) : []),
    };
  };
}

function partsOf({ name, server, title, description = "", properties, keywords = [] }: Searchable): Parts {
  const label = [server ?? "", name].flatMap(termsOf);
  const keyTerms = [...label, ...termsOf(keywords.join(" "))];
  const [firstSentence = ""] = description.trim().split(/\.\s|\n/, 1);
  return {
    label,
    summary: [...keyTerms, ...termsOf(firstSentence)],
    text: [...keyTerms, ...keyTerms, ...[title ?? "", description, properties.join(" ")].flatMap(termsOf)],
  };
}
