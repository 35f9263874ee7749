import { countTerms, createBm25 } from "./bm25.js";
import { openingOf, termsOf } from "./terms.js";
import { synonymOf, weightOf } from "./vocabulary.js";

/** What a tool is found by. */
export interface Searchable {
  /** Unique among the tools. Ties break in its order. */
  wireName: string;
  name: string;
  server?: string | undefined;
  title?: string | undefined;
  description?: string | undefined;
  /** The names of the tool's properties. */
  properties: readonly string[];
  /** More words or phrases to find it by, from an override. */
  keywords?: readonly string[] | undefined;
}

/** Gives wire names, best first: of the tools whose name the query is, and of all that have a word of it. */
export type Ranker = (query: string) => { named: string[]; matching: string[] };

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
const FIELDS: { part: keyof Parts; form: (term: string) => string; weight: number }[] = [
  { part: "label", form: asWritten, weight: 0.6 },
  { part: "summary", form: asWritten, weight: 0.3 },
  { part: "text", form: openingOf, weight: 0.7 },
  { part: "text", form: synonymOf, weight: 1 },
];

/** A word that a query repeats is what it is about, but each repeat says less than the last. */
const REPEAT_EXPONENT = 0.7;

/** Indexes the tools, and returns a search over their words. */
export function createRanker(tools: readonly Searchable[]): Ranker {
  const parts = tools.map(partsOf);
  const fields = FIELDS.map(({ part, form, weight }) => ({
    form,
    weight,
    scoreTerm: createBm25(parts.map((terms) => terms[part].map(form))),
  }));
  const lowerCaseNames = tools.map((tool) => namesOf(tool).map((name) => name.toLowerCase()));

  return (query) => {
    const wanted = query.trim();
    if (wanted === "") return { named: [], matching: [] };

    const scores = new Float64Array(tools.length);
    for (const [term, count] of countTerms(termsOf(wanted))) {
      const importance = weightOf(term) * count ** REPEAT_EXPONENT;
      for (const { form, weight, scoreTerm } of fields) scoreTerm(form(term), importance * weight, scores);
    }

    const scored = tools.map((tool, position) => ({ tool, score: scores[position] as number }));
    const lowerCase = wanted.toLowerCase();
    const named = scored.filter((_, position) => lowerCaseNames[position]?.includes(lowerCase));
    const order = (hits: typeof scored): string[] => bestFirst(hits.map(({ tool, score }) => [tool.wireName, score]));
    return {
      named: [3, 2, 1].flatMap((level) => order(named.filter(({ tool }) => exactnessOf(tool, wanted) === level))),
      matching: order(scored.filter(({ score }) => score > 0)),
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

function namesOf({ wireName, name, server }: Searchable): string[] {
  return [wireName, name, ...(server === undefined ? [] : [`${server}/${name}`])].map((text) => text.trim());
}

/** How surely a trimmed query names a tool, or 0. Only a wire name is unique, so it wins and every tool can be reached. */
function exactnessOf(tool: Searchable, query: string): number {
  if (tool.wireName === query) return 3;
  const names = namesOf(tool);
  if (names.includes(query)) return 2;
  return names.some((name) => name.toLowerCase() === query.toLowerCase()) ? 1 : 0;
}

/** Wire names by their scores, highest first. Ties break by code unit, since `localeCompare` differs between machines. */
export function bestFirst(scores: Iterable<readonly [wireName: string, score: number]>): string[] {
  return [...scores]
    .sort((left, right) => right[1] - left[1] || (left[0] < right[0] ? -1 : 1))
    .map(([wireName]) => wireName);
}
