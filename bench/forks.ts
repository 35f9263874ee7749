import type { ToolInfo } from "toolwire";
import { built, providers } from "./library.js";
import { servers } from "./real-tools.js";
import { heapUsed, median } from "./timing.js";

const { connectToolset }: typeof import("toolwire/mcp") = await import(built("mcp"));

const clientOf = (tools: unknown[] = []) => ({
  request: async () => ({ tools }),
  callTool: async () => ({ content: [] }),
});
const listers = Object.fromEntries(Object.entries(servers).map(([name, tools]) => [name, clientOf(tools)]));
const shared = await connectToolset(listers, providers.openaiResponses(), {
  search: { pinned: ["get_file_contents"] },
  overrides: { "*": { unconfined: true } },
});

const byFunction = ({ annotations }: ToolInfo) => annotations?.destructiveHint !== true;
const ownClients = () => ({ github: clientOf(), linear: clientOf(), gmail: clientOf() });
let user = 0;
const fixed = () => ({ "*": { owner: `user-${user++}` } });
const FORKS: Record<string, () => Parameters<typeof shared.fork>[0]> = {
  plain: () => ({}),
  "with three clients of its own": () => ({ clients: ownClients() }),
  "allow by keys, and fixed": () => ({ allow: ["get_*", "list_*", "github*/*"], fixed: fixed() }),
  "allow by a function, and fixed": () => ({ allow: byFunction, fixed: fixed() }),
  "the same, with three clients of its own": () => ({ allow: byFunction, fixed: fixed(), clients: ownClients() }),
};

function serveOneRequest(options: Parameters<typeof shared.fork>[0]): number {
  const start = performance.now();
  const { tools } = shared.fork(options);
  if (tools.length < 2) throw new Error("The fork lacks its pinned tools.");
  return performance.now() - start;
}

console.log(`A fork of ${shared.list().length} tools, and its tools under search`);
// They take turns, so that a busy moment costs them alike.
const rounds = Array.from({ length: 2_000 }, () => Object.values(FORKS).map((options) => serveOneRequest(options())));
for (const [at, label] of Object.keys(FORKS).entries()) {
  console.log(`${label}: ${median(rounds.map((times) => times[at] as number)).toFixed(3)} ms`);
}

const rows = [];
for (let forks = 1; forks <= 20_000; forks++) {
  const fork = shared.fork({ allow: byFunction, fixed: fixed(), clients: ownClients() });
  const call = fork.decode({ name: "github__get_file_contents", arguments: { repo: "app" } });
  const { result } = await fork.run(call);
  if (!result || "isError" in result) throw new Error("The call did not reach the fork's client.");
  if (forks % 5_000 === 0) rows.push({ forks, "heap, MB": (heapUsed() / 2 ** 20).toFixed(2) });
}
console.log("Heap as forks with their own clients are made, called and dropped");
console.table(rows);
