import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";

/** Each runs in a process of its own, with these flags, so that none warms up or litters another. */
const BENCHMARKS: [name: string, ...flags: string[]][] = [
  ["speed", "--expose-gc"],
  ["results", "--expose-gc"],
  ["size"],
  ["startup"],
  ["leaks", "--expose-gc"],
  // The engine keeps the machine code that it makes for hot functions on the heap too. This run has none.
  ["leaks", "--expose-gc", "--no-opt", "--no-sparkplug"],
  ["bad-input", "--max-old-space-size=256"],
  ["forks", "--expose-gc"],
  ["ranking"],
  ["search", "--expose-gc"],
  ["replay"],
  ["gateway"],
  ["history"],
  ["streams"],
  ["conversation"],
];

const names = new Set(BENCHMARKS.map(([name]) => name));
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !names.has(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${[...names].join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const [name, ...flags] of BENCHMARKS) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  console.log(`\n== ${[name, ...flags].join(" ")}`);
  const file = fileURLToPath(new URL(`${name}.ts`, import.meta.url));
  const { status } = spawnSync(process.execPath, [...flags, "--import", "tsx", file], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
