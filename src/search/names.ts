import { spacedOut, termsOf } from "./terms.js";
import { synonymOf } from "./vocabulary.js";

/** What a tool is called. */
export interface Named {
  /** Unique among the tools. Ties break in its order. */
  wireName: string;
  name: string;
  server?: string | undefined;
}

/** Gives the positions of the tools that a trimmed query names, in three groups from the most exact to the least. */
export function indexExactNames(tools: readonly Named[]): (query: string) => number[][] {
  const namesOf = ({ wireName, name, server }: Named): string[] =>
    [wireName, name, ...(server === undefined ? [] : [`${server}/${name}`])].map((text) => text.trim());
  const index = positionsByKey(tools.map((tool) => new Set(namesOf(tool).map((name) => name.toLowerCase()))));

  return (query) => {
    // Only a wire name is unique, so it wins, and every tool can be reached.
    const groupOf = (tool: Named): number => (tool.wireName === query ? 0 : namesOf(tool).includes(query) ? 1 : 2);
    const namesakes = index.get(query.toLowerCase()) ?? [];
    return [0, 1, 2].map((group) => namesakes.filter((position) => groupOf(tools[position] as Named) === group));
  };
}

/**
 * Gives, for each tool, the share of its name's words that are among a query's terms or their synonyms. A name of one
 * word counts as half: `search` is in many a query that is not about that tool.
 */
export function indexNameWords(tools: readonly Named[]): (terms: readonly string[]) => Float64Array {
  const words = tools.map(({ name }) => new Set(termsOf(spacedOut(name)).map(synonymOf)));
  const index = positionsByKey(words);

  return (terms) => {
    const counts = new Float64Array(tools.length);
    for (const term of new Set(terms.map(synonymOf))) {
      for (const position of index.get(term) ?? []) counts[position] = (counts[position] as number) + 1;
    }
    return counts.map((count, position) => count / Math.max(words[position]?.size ?? 0, 2));
  };
}

function positionsByKey(keySets: readonly ReadonlySet<string>[]): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (const [position, keys] of keySets.entries()) {
    for (const key of keys) {
      const positions = index.get(key) ?? [];
      positions.push(position);
      index.set(key, positions);
    }
  }
  return index;
}
