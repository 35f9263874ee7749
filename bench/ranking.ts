// Hit@5 beside plain BM25, and how the ranker's costs grow with the number of tools.
//
//   npx tsx bench/ranking.ts         the figures to report
//   npx tsx bench/ranking.ts --dev   `dev` rows only: the one to run while tuning

import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createRanker, type Searchable } from "../src/search/rank.js";
import { dataFolder, hasData, readJson, readLines, realServers } from "../test/support/shared-data.js";
import { createBm25 } from "./bm25.js";

interface Tool {
  name: string;
  server?: string;
  title?: string;
  description?: string;
  inputSchema?: { properties?: object };
  annotations?: { title?: string };
}

interface Row {
  query: string;
  relevant: string[];
  split: "dev" | "test";
  kind?: "task" | "search";
}

const searchable = ({ name, server, title, description, inputSchema, annotations }: Tool): Searchable => ({
  wireName: server === undefined ? name : `${server}__${name}`,
  name,
  server,
  title: title ?? annotations?.title,
  description,
  properties: Object.keys(inputSchema?.properties ?? {}),
});

const rounded = (value: number): number => Number(value.toFixed(1));
const rowsOf = (set: string): Row[] => readLines("search", set, "queries.jsonl");

function accuracy(set: string, rows: Row[]) {
  const tools: Searchable[] = readJson("search", set, "tools.json").map(searchable);
  const ranker = createRanker(tools);
  const lexical = (query: string, limit: number): number[] =>
    ranker(query)
      .matching.slice(0, limit)
      .map((name) => tools.findIndex(({ wireName }) => wireName === name));
  const hitAt5 = (rank: (query: string, limit: number) => number[]): number => {
    const hits = rows.filter(({ query, relevant }) =>
      rank(query, 5).some((position) => relevant.includes(tools[position]?.name ?? "")),
    );
    return rounded((100 * hits.length) / rows.length);
  };
  return { queries: rows.length, "plain BM25": hitAt5(createBm25(tools)), toolwire: hitAt5(lexical) };
}

/** The real tools, `copies` times over. Every term's list of tools grows in step, which is the worst case to search. */
function catalogue(copies: number): Searchable[] {
  const servers = Object.entries<Tool[]>(realServers());
  return Array.from({ length: copies }, (_, copy) =>
    servers.flatMap(([server, tools]) => tools.map((tool) => searchable({ ...tool, server: `${server}-${copy}` }))),
  ).flat();
}

function heapInUse(): number {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed;
}

function measure(tools: Searchable[], queries: string[]) {
  const heapBefore = heapInUse();
  const indexStart = performance.now();
  const rank = createRanker(tools);
  const index = performance.now() - indexStart;
  const heap = (heapInUse() - heapBefore) / 2 ** 20;

  const searchStart = performance.now();
  for (const query of queries) rank(query);
  return { index, heap, search: (performance.now() - searchStart) / queries.length };
}

function scaling(queries: string[]) {
  const [small, large] = [catalogue(1), catalogue(10)];
  const runs = Array.from({ length: 3 }, () => ({ small: measure(small, queries), large: measure(large, queries) }));
  const compare = (cost: keyof ReturnType<typeof measure>) => {
    const median = (size: "small" | "large"): number =>
      runs.map((run) => run[size][cost]).sort((left, right) => left - right)[1] ?? Number.NaN;
    return {
      [`${small.length} tools`]: rounded(median("small")),
      [`${large.length} tools`]: rounded(median("large")),
      ratio: rounded(median("large") / median("small")),
    };
  };
  return { "index (ms)": compare("index"), "heap (MB)": compare("heap"), "search (ms)": compare("search") };
}

if (!hasData) {
  console.error(`Nothing was measured: the test sets are not part of this project, and ${dataFolder} is missing.`);
  process.exit(1);
}

const metaTool = rowsOf("metatool");
const searches = rowsOf("livemcpbench").filter((row) => row.kind === "search");
const only = (split: Row["split"], rows: Row[]): Row[] => rows.filter((row) => row.split === split);

console.log("Hit@5 (%)");
if (process.argv.includes("--dev")) {
  console.table({
    "MetaTool, dev rows": accuracy("metatool", only("dev", metaTool)),
    "LiveMCPBench, dev search rows": accuracy("livemcpbench", only("dev", searches)),
  });
} else {
  console.table({
    "MetaTool, test rows": accuracy("metatool", only("test", metaTool)),
    "LiveMCPBench, all search rows": accuracy("livemcpbench", searches),
    "LiveMCPBench, test search rows": accuracy("livemcpbench", only("test", searches)),
  });
  console.log("Ten times the tools (median of three runs)");
  console.table(scaling(searches.slice(0, 30).map((row) => row.query)));
}
