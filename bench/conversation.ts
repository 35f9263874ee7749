// The long conversation of law 7, beside the same tasks with all tools and whole results. It counts, and times nothing.
import { built, createToolset, providers } from "./library.js";

// Tests have no types, so the compiler is not shown these.
const inTests = (name: string): string => new URL(`../test/conversation/${name}.ts`, import.meta.url).href;
const { SIDES, WHOLE_RUN } = await import(inTests("run"));
const { measure } = await import(inTests("measure"));
const { trimHistory }: typeof import("toolwire/history") = await import(built("history"));
const library = { createToolset, trimHistory, providers };

const millions = (count: number): string => `${(count / 1e6).toFixed(1)} M`;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

const rows: Record<string, object> = {};
for (const side of SIDES) {
  const ours = await measure(library, side, WHOLE_RUN);
  // The same tasks and calls, which take fewer requests without searching and reading.
  const plain = await measure(library, side, { seed: WHOLE_RUN.seed, tasks: ours.tasks, isPlain: true });
  for (const [label, run] of [
    [side.label, ours],
    [`${side.label}, all and whole`, plain],
  ] as const) {
    rows[label] = {
      requests: run.requests,
      searches: run.searches,
      trims: run.trims,
      sent: millions(run.sent),
      "of all and whole": percent(run.sent / plain.sent),
      cacheable: percent(run.cached / run.read),
      uncached: millions(run.read - run.cached),
      "largest request": millions(run.largest),
    };
  }
}
console.table(rows);
