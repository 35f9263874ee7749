import MiniSearch from "minisearch";
import { openingOf, termsOf } from "./terms.js";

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
}

/**
 * `text` is all that a tool says, in one field. With a field for each part, MiniSearch would take a common word for a
 * rare one wherever few tools happen to have it, as in titles. `label` is the server and name once more, where a long
 * description cannot dilute them, and `openings` catches near misses.
 */
const boost = { text: 1, label: 0.4, openings: 0.5 };
type Entry = { id: number } & Record<keyof typeof boost, string>;

/** A thorough description is no sign of a worse match, so length (`b`) counts for less than is usual. */
const bm25 = { k: 1.5, b: 0.6, d: 0 };

/** MiniSearch takes quadratic time in the number of a query's terms that one tool matches. */
const maxQueryTerms = 256;

/**
 * Indexes the tools, and returns a search over them that gives positions in `tools`, best first.
 *
 * @example
 * const rank = createRanker(tools);
 * rank("open a pull request", 5).map((position) => tools[position]);
 */
export function createRanker(tools: readonly Searchable[]): (query: string, limit: number) => number[] {
  // MiniSearch keeps running averages, whose rounding would otherwise depend on the order of the tools.
  const sorted = tools
    .map((tool, position) => ({ tool, position, names: namesOf(tool) }))
    .sort((left, right) => compareText(left.tool.wireName, right.tool.wireName));

  const index = new MiniSearch<Entry>({
    fields: Object.keys(boost),
    tokenize: (terms) => terms.match(/[^ ]+/g) ?? [],
    // Each node of MiniSearch's tree scans its branches one by one, and Chinese would give the root thousands.
    processTerm: (term) => encodeURIComponent(term),
    searchOptions: { boost, bm25 },
  });
  for (const { tool, position } of sorted) index.add(entryOf(tool, position));

  return (query, limit) => {
    const wanted = query.trim();
    if (wanted === "") return [];

    const terms = [...new Set(termsOf(wanted))].slice(0, maxQueryTerms);
    const hits = index.search([...terms, ...new Set(terms.map(openingOf))].join(" "));
    // MiniSearch multiplies a score by the number of terms matched, which lets several vague words beat a telling one.
    const scores = new Map<number, number>(hits.map((hit) => [hit.id, hit.score / hit.queryTerms.length]));
    const exactness = exactnessTo(wanted);

    return sorted
      .map(({ position, names }) => ({ position, exact: exactness(names), score: scores.get(position) ?? 0 }))
      .filter(({ exact, score }) => exact > 0 || score > 0)
      .sort((left, right) => right.exact - left.exact || right.score - left.score)
      .slice(0, Math.max(limit, 0))
      .map(({ position }) => position);
  };
}

function entryOf({ name, server, title, description, properties }: Searchable, id: number): Entry {
  const label = [server ?? "", name].flatMap(termsOf);
  const text = [...label, ...label, ...[title ?? "", description ?? "", properties.join(" ")].flatMap(termsOf)];
  return { id, text: text.join(" "), label: label.join(" "), openings: text.map(openingOf).join(" ") };
}

interface Names {
  wireName: string;
  written: string[];
  lowerCase: string[];
}

function namesOf({ wireName, name, server }: Searchable): Names {
  const written = [wireName, name, ...(server === undefined ? [] : [`${server}/${name}`])].map((text) => text.trim());
  return { wireName, written, lowerCase: written.map((text) => text.toLowerCase()) };
}

/** How surely the query names a tool, or 0. Only a wire name is unique, so it wins and every tool can be reached. */
function exactnessTo(query: string): (names: Names) => number {
  const lowerCaseQuery = query.toLowerCase();
  return ({ wireName, written, lowerCase }) => {
    if (wireName === query) return 3;
    if (written.includes(query)) return 2;
    return lowerCase.includes(lowerCaseQuery) ? 1 : 0;
  };
}

/** By code unit, since `localeCompare` differs between machines. */
const compareText = (left: string, right: string): number => Number(left > right) - Number(left < right);
