import type { McpTool } from "toolwire";

type Tool = McpTool & { server?: string };

const k = 1.2;
const b = 0.75;

const wordsOf = (text: string): string[] =>
  text
    .replace(/([a-z0-9])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** The baseline: textbook BM25 over the same text as our ranker reads, with no stemming, stop words or weights. */
export function createBm25(tools: readonly Tool[]): (query: string, limit: number) => Tool[] {
  const documents = tools.map(({ server, name, title, annotations, description, inputSchema }) =>
    wordsOf(
      [
        server,
        name,
        title ?? annotations?.title,
        description,
        ...Object.keys(Object(inputSchema).properties ?? {}),
      ].join(" "),
    ),
  );
  const averageLength = documents.reduce((sum, words) => sum + words.length, 0) / documents.length;

  const postings = new Map<string, Map<number, number>>();
  documents.forEach((words, position) => {
    for (const word of words) {
      const counts = postings.get(word) ?? new Map<number, number>();
      postings.set(word, counts.set(position, (counts.get(position) ?? 0) + 1));
    }
  });

  return (query, limit) => {
    const scores = new Map<number, number>();
    for (const word of wordsOf(query)) {
      const counts = postings.get(word) ?? new Map<number, number>();
      const rarity = Math.log(1 + (documents.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [position, count] of counts) {
        const length = (documents[position]?.length ?? 0) / averageLength;
        const score = (rarity * count * (k + 1)) / (count + k * (1 - b + b * length));
        scores.set(position, (scores.get(position) ?? 0) + score);
      }
    }
    return [...scores]
      .sort((left, right) => right[1] - left[1] || left[0] - right[0])
      .slice(0, limit)
      .map(([position]) => tools[position] as Tool);
  };
}
