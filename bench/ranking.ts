// How often a search finds the right tool. The first run embeds every query, which takes some minutes.
//
//   npm run bench -- ranking           the figures to report
//   npx tsx bench/ranking.ts --dev     `dev` rows only: the one to run while tuning
//   npx tsx bench/ranking.ts --words   without the embedding model, in seconds

import type { McpTool, SearchOptions } from "toolwire";
import { dataFolder, hasData, readJson, readLines } from "../test/support/shared-data.js";
import { createBm25 } from "./bm25.js";
import { createToolset, providers } from "./library.js";
import { encodeSentences } from "./sentence-encoder.js";

type Tool = McpTool & { server?: string };

interface Row {
  query: string;
  relevant: string[];
  split: "dev" | "test";
  kind?: "task" | "search";
}

/** Gives the names of the tools that a search shows as cards, and of all that its reply names. */
type Search = (query: string) => Promise<{ cards: string[]; named: string[] }>;

/** Searches as a model does, and reads the reply. */
function searchWith(tools: Tool[], search: SearchOptions): Search {
  const servers = [...new Set(tools.flatMap(({ server }) => server ?? []))];
  const byServer = servers.map((server) => [server, tools.filter((tool) => tool.server === server)] as const);
  const shared = createToolset(servers.length > 0 ? Object.fromEntries(byServer) : tools, providers.anthropic(), {
    // A search that appends lists its hits in `loaded`.
    search: { ...search, native: false },
  });
  const namesOf = (wireNames: string[]): string[] => wireNames.flatMap((name) => shared.decode({ name }).name ?? []);

  return async (query) => {
    const toolset = shared.fork();
    const call = toolset.decode({ name: "tool_search", arguments: { query } });
    const outcome = await toolset.run(call, () => Promise.reject(new Error("A search never reaches execute.")));
    const failure = search.embed && toolset.notes.find(({ code }) => code === "embed-failed");
    if (failure) throw new Error(failure.message);
    const runnersUp =
      JSON.stringify(outcome.result)
        .match(/\\nOther matches[^:]*: ([^"]*)/)?.[1]
        ?.split(", ") ?? [];
    return { cards: namesOf(toolset.loaded), named: namesOf([...toolset.loaded, ...runnersUp]) };
  };
}

const percent = (count: number, rows: Row[]): number => Number(((100 * count) / rows.length).toFixed(1));

async function score(search: Search, rows: Row[]): Promise<Record<"hitAt5" | "recallAt5" | "inReply", number>> {
  let [inCards, recalled, inReply] = [0, 0, 0];
  for (const { query, relevant } of rows) {
    const { cards, named } = await search(query);
    if (cards.some((name) => relevant.includes(name))) inCards++;
    recalled += relevant.filter((name) => cards.includes(name)).length / relevant.length;
    if (named.some((name) => relevant.includes(name))) inReply++;
  }
  return { hitAt5: percent(inCards, rows), recallAt5: percent(recalled, rows), inReply: percent(inReply, rows) };
}

async function accuracy(set: string, rows: Row[]) {
  const tools: Tool[] = readJson("search", set, "tools.json");
  const baseline = createBm25(tools);
  const plain = rows.filter(({ query, relevant }) => baseline(query, 5).some(({ name }) => relevant.includes(name)));
  const words = await score(searchWith(tools, {}), rows);
  const byWords = {
    queries: rows.length,
    "Hit@5, plain BM25": percent(plain.length, rows),
    "Hit@5": words.hitAt5,
    "Recall@5": words.recallAt5,
    "in the reply": words.inReply,
  };
  if (process.argv.includes("--words")) return byWords;
  // In batches, which is quicker than one for each search.
  await encodeSentences(rows.map(({ query }) => query));
  const fused = await score(searchWith(tools, { embed: encodeSentences }), rows);
  return { ...byWords, "Hit@5, embed": fused.hitAt5, "in the reply, embed": fused.inReply };
}

if (!hasData) {
  console.error(`Nothing was measured: the test sets are not part of this project, and ${dataFolder} is missing.`);
  process.exit(1);
}

const rowsOf = (set: string): Row[] => readLines("search", set, "queries.jsonl");
const metaTool = rowsOf("metatool");
const searches = rowsOf("livemcpbench").filter((row) => row.kind === "search");
const tasks = rowsOf("livemcpbench").filter((row) => row.kind === "task");
const only = (split: Row["split"], rows: Row[]): Row[] => rows.filter((row) => row.split === split);
const split = process.argv.includes("--dev") ? "dev" : "test";

console.log("Searches that give a right tool (%). `embed` is the Universal Sentence Encoder.");
console.table({
  [`MetaTool, ${split} rows`]: await accuracy("metatool", only(split, metaTool)),
  [`LiveMCPBench, ${split} search rows`]: await accuracy("livemcpbench", only(split, searches)),
  [`LiveMCPBench, ${split} task rows`]: await accuracy("livemcpbench", only(split, tasks)),
  ...(split === "test" && { "LiveMCPBench, all search rows": await accuracy("livemcpbench", searches) }),
});
