import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { createRandom } from "../test/support/random.js";
import { sampleArguments } from "../test/support/sample.js";
import { built, createToolset, providers } from "./library.js";
import { servers } from "./real-tools.js";
import { median } from "./timing.js";

function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function importTime(dist: URL): number {
  const importing = `
    const start = performance.now();
    await import(${JSON.stringify(new URL("index.js", dist))});
    await import(${JSON.stringify(new URL("providers.js", dist))});
    console.log(performance.now() - start);`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", importing], { env: {} }));
}

// Further arguments are other built checkouts. They take turns, so that a busy moment costs them alike.
const dists = [new URL(".", built("index")), ...process.argv.slice(2).map((path) => pathToFileURL(`${path}/dist/`))];
const rounds = Array.from({ length: 21 }, () => dists.map(importTime));
for (const [at, dist] of dists.entries()) {
  const time = median(rounds.map((times) => times[at] as number));
  console.log(`Cold import: ${time.toFixed(0)} ms (median of ${rounds.length} processes), from ${dist.pathname}`);
}

const profile = providers.openaiResponses();
console.log(
  `Converting all the tools, first time in a process: ${timed(() => createToolset(servers, profile).tools).toFixed(0)} ms`,
);

const toolset = createToolset(servers, profile);
const random = createRandom(1);
const firstCalls = Object.entries(servers).flatMap(([server, tools]) =>
  tools.map(({ name, inputSchema }) => {
    const call = toolset.encode({ server, name, arguments: sampleArguments(inputSchema, random).value });
    return timed(() => toolset.decode(call));
  }),
);
console.log(
  `A tool's first call: median ${median(firstCalls).toFixed(2)} ms; the first in a process ${firstCalls[0]?.toFixed(0)} ms`,
);
console.log(`A fork: ${timed(() => Array.from({ length: 1_000 }, () => toolset.fork())).toFixed(1)} µs`);
