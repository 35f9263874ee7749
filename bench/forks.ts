import type { ToolInfo } from "toolwire";
import { createToolset, providers } from "./library.js";
import { servers } from "./real-tools.js";
import { heapUsed, median } from "./timing.js";

const shared = createToolset(servers, providers.anthropic(), { search: { pinned: ["get_file_contents"] } });
const ALLOW = {
  "by a function": ({ annotations }: ToolInfo) => annotations?.destructiveHint !== true,
  "by keys": ["get_*", "list_*", "github*/*"],
};

let user = 0;
function serveOneRequest(allow: (typeof ALLOW)[keyof typeof ALLOW]): number {
  const start = performance.now();
  const { tools } = shared.fork({ allow, fixed: { "*": { owner: `user-${user++}` } } });
  if (tools.length < 2) throw new Error("The fork lacks its pinned tools.");
  return performance.now() - start;
}

console.log(`A fork of ${shared.list().length} tools with allow and fixed, and its tools under search`);
for (const [label, allow] of Object.entries(ALLOW)) {
  const times = Array.from({ length: 2_000 }, () => serveOneRequest(allow));
  console.log(`allow ${label}: ${median(times).toFixed(2)} ms`);
}

const rows = [5_000, 10_000, 15_000, 20_000].map((forks) => {
  for (let count = 0; count < 5_000; count++) serveOneRequest(ALLOW["by a function"]);
  return { forks, "heap, MB": (heapUsed() / 2 ** 20).toFixed(2) };
});
console.table(rows);
