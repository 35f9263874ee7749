import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { built } from "./library.js";
import { median } from "./timing.js";

const CALLS = 2_000;
const IN_FLIGHT = 50;
const ROUNDS = 10;
const SERVERS = ["a", "b", "c"];
const SERVER = fileURLToPath(new URL("gateway-server.mjs", import.meta.url));
/** Loaded into the gateway's process, to tell its processor time and memory when asked. */
const GAUGE = `data:text/javascript,process.on("message", () => {
  const time = process.cpuUsage();
  gc();
  gc();
  process.send({ ...time, ...process.memoryUsage() });
})`;

async function start(args: string[]): Promise<{ child: ChildProcess; client: Client }> {
  const child = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "ignore", "ipc"] });
  const client = new Client({ name: "bench", version: "1" });
  // Despite its name, this transport serves either end of a pair of streams.
  await client.connect(new StdioServerTransport(child.stdout as Readable, child.stdin?.setMaxListeners(0) as Writable));
  await client.listTools();
  return { child, client };
}

const folder = mkdtempSync(join(tmpdir(), "toolwire-"));
const config = join(folder, "mcp.json");
const entries = SERVERS.map((name) => [name, { command: process.execPath, args: [SERVER, name] }]);
writeFileSync(config, JSON.stringify({ mcpServers: Object.fromEntries(entries) }));
const direct = await start([SERVER, "a"]);
const gateway = await start([
  "--expose-gc",
  "--import",
  GAUGE,
  fileURLToPath(built("cli")),
  "serve",
  "--config",
  config,
]);

async function gauge(): Promise<NodeJS.CpuUsage & NodeJS.MemoryUsage> {
  gateway.child.send("gauge");
  return (await once(gateway.child, "message"))[0];
}

async function timeCall(client: Client, name: string, id: number): Promise<number> {
  const began = performance.now();
  const { isError } = await client.callTool({ name, arguments: { id } });
  if (isError) throw new Error(`${name} failed.`);
  return performance.now() - began;
}

const before = await gauge();
// They take turns, so that a busy moment costs them alike.
const [alone, through]: [number[], number[]] = [[], []];
for (let id = 0; id < CALLS; id++) {
  alone.push(await timeCall(direct.client, "get_item", id));
  through.push(await timeCall(gateway.client, "a__get_item", id));
}
const after = await gauge();
const mean = (times: number[]): number => times.reduce((sum, time) => sum + time) / times.length;
console.log(`${CALLS} calls, one at a time, in ms`);
console.table(
  [median, mean].map((measure) => ({
    measure: measure.name,
    direct: measure(alone).toFixed(3),
    "through the gateway": measure(through).toFixed(3),
    added: (measure(through) - measure(alone)).toFixed(3),
  })),
);
const microseconds = after.user + after.system - before.user - before.system;
console.log(`The gateway's processor time for each, warm-up included: ${(microseconds / CALLS / 1_000).toFixed(3)} ms`);

/** Each call has a placeholder to drop, and its server answers after a delay, so that answers overtake each other. */
async function flood(): Promise<{ lost: number; crossed: number }> {
  const faults = { lost: 0, crossed: 0 };
  const ids = Array.from({ length: CALLS }).keys();
  const work = async (): Promise<void> => {
    for (const id of ids) {
      const [server, delay] = [SERVERS[id % SERVERS.length], (id * 7) % 5];
      const call = { name: `${server}__get_item`, arguments: { id, delay, limit: "" } };
      const result = await gateway.client.callTool(call).catch(() => undefined);
      if (!result || result.isError) faults.lost++;
      else if (JSON.stringify(result.structuredContent) !== JSON.stringify({ server, id, delay })) faults.crossed++;
    }
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, work));
  return faults;
}

const megabytes = (bytes: number): string => (bytes / 2 ** 20).toFixed(1);
const rows = [];
for (let round = 1; round <= ROUNDS; round++) {
  const faults = await flood();
  if (faults.lost + faults.crossed > 0) process.exitCode = 1;
  const { heapUsed, rss } = await gauge();
  rows.push({ calls: round * CALLS, ...faults, "heap, MB": megabytes(heapUsed), "resident, MB": megabytes(rss) });
}
console.log(`Rounds of ${CALLS} calls to ${SERVERS.length} servers, ${IN_FLIGHT} at a time, and the gateway's memory`);
console.table(rows);

for (const { child } of [direct, gateway]) child.stdin?.end();
rmSync(folder, { recursive: true });
