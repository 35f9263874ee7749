// What a search costs: its time among many tools, and the bytes that it saves.

import type { Api, McpTool, Toolset } from "toolwire";
import { createRandom } from "../test/support/random.js";
import { readLines } from "../test/support/shared-data.js";
import { createToolset, providers } from "./library.js";
import { type Servers, servers } from "./real-tools.js";
import { heapUsed, median } from "./timing.js";

const DIMENSIONS = 1_536;
const profile = providers.openaiResponses();
const realTools: McpTool[] = Object.values(servers).flat();
const queries: string[] = readLines("search", "livemcpbench", "queries.jsonl")
  .filter(({ kind }) => kind === "search")
  .map(({ query }) => query);

type Searching = Toolset<Api, string>;

function ask(toolset: Searching, query: string) {
  const call = toolset.decode({ name: "tool_search", arguments: { query } });
  return toolset.run(call, () => Promise.reject(new Error("A search never reaches execute.")));
}

/** The real tools, repeated under new server names. Every term's list of tools grows in step, which is the worst case. */
function catalogOf(count: number): Servers {
  const catalog: Servers = {};
  for (let copy = 0, left = count; left > 0; copy++) {
    for (const [server, tools] of Object.entries(servers)) {
      const some = tools.slice(0, left);
      catalog[`${server}-${copy}`] = some;
      left -= some.length;
    }
  }
  return catalog;
}

/** A model that takes no time, so that only toolwire's work is measured. */
function instantModel(): (texts: string[]) => Promise<number[][]> {
  const random = createRandom(1);
  const vectors = Array.from({ length: 997 }, () =>
    Array.from({ length: DIMENSIONS }, () => random.below(2_001) - 1_000),
  );
  let next = 0;
  return async (texts) => texts.map(() => vectors[next++ % vectors.length] as number[]);
}

async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const memoryUsed = (): number => heapUsed() + process.memoryUsage().arrayBuffers;

/** Each search is the first of a new conversation, and includes its cards and the loading of its hits. */
async function costs(count: number, embed?: ReturnType<typeof instantModel>) {
  const shared = createToolset(catalogOf(count), profile, { search: { embed } });
  const before = memoryUsed();
  const first = await timeOf(() => ask(shared.fork(), "list files"));
  const megabytes = (memoryUsed() - before) / 2 ** 20;
  const times: number[] = [];
  for (const query of queries) times.push(await timeOf(() => ask(shared.fork(), query)));
  return {
    "first search (ms)": Math.round(first),
    "index (MB)": Number(megabytes.toFixed(1)),
    "median (ms)": Number(median(times).toFixed(1)),
    "95th percentile (ms)": Number(
      times.toSorted((left, right) => left - right)[Math.floor(0.95 * times.length)]?.toFixed(1),
    ),
  };
}

console.table({
  [`${realTools.length} tools`]: await costs(realTools.length),
  "ten times the tools": await costs(10 * realTools.length),
  "5000 tools": await costs(5_000),
  [`5000 tools, ${DIMENSIONS} dimensions`]: await costs(5_000, instantModel()),
});

// One search for each tool, by the opening of its description, each in a new conversation.
const bytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));
const searching = createToolset(servers, profile, { search: {} });
const everything = bytes(createToolset(servers, profile).tools);
const spent: number[] = [];
for (const { name, description = name } of realTools) {
  const conversation = searching.fork();
  const first = bytes(conversation.tools);
  const outcome = await ask(conversation, description.slice(0, 60));
  spent.push(first + bytes(conversation.reply([outcome])) + bytes(conversation.tools));
}
const saving = (cost: number): string => `${cost} bytes, ${(100 * (1 - cost / everything)).toFixed(1)}% less`;
console.log(`Every definition: ${everything} bytes. The first request, one search's reply and the tools then offered:`);
console.log(`median ${saving(median(spent))}; at worst ${saving(Math.max(...spent))}`);
