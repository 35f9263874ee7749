import { parsePartialJson } from "ai";
import type { Toolset } from "toolwire";
import { createToolset, providers } from "./library.js";
import { median, row } from "./timing.js";

/** About two tokens. */
const DELTA = 8;
const KILOBYTE = 1_024;

const text = { type: "string" };
const rows = {
  type: "array",
  items: { type: "object", properties: { id: { type: "integer" }, title: text, note: text } },
};
const tools = [{ name: "save", inputSchema: { type: "object", properties: { text, rows, data: { type: "object" } } } }];
const plain = createToolset(tools, providers.openaiChat());
const strict = createToolset(tools, providers.openaiChat({ strict: true }));

const prose = (size: number): string => 'A "line" of prose, café.\n'.repeat(size / 29);
const list = (size: number): object[] => Array.from({ length: size / 32 }, (_, id) => ({ id, title: "A title" }));
const CASES: Record<string, [Toolset, (size: number) => Record<string, unknown>]> = {
  "one long string": [plain, (size) => ({ text: prose(size) })],
  "a long list": [plain, (size) => ({ rows: list(size) })],
  "a long list, strict": [strict, (size) => ({ rows: list(size) })],
  "a long string in JSON text, strict": [strict, (size) => ({ data: { text: prose(size) } })],
};

function deltasOf(toolset: Toolset, args: Record<string, unknown>): string[] {
  const json = JSON.stringify(toolset.encode({ name: "save", arguments: args }).arguments);
  return Array.from({ length: Math.ceil(json.length / DELTA) }, (_, at) => json.slice(at * DELTA, (at + 1) * DELTA));
}

function* chunksOf(deltas: string[]): Generator<object> {
  const chunk = (call: object) => ({ choices: [{ index: 0, delta: { tool_calls: [{ index: 0, ...call }] } }] });
  yield chunk({ id: "call", function: { name: "save" } });
  for (const delta of deltas) yield chunk({ function: { arguments: delta } });
  yield { choices: [{ index: 0, delta: {}, finish_reason: "tool_calls" }] };
}

/** Reads every event, and joins the response. */
async function read(toolset: Toolset, deltas: string[]): Promise<void> {
  const stream = toolset.stream(chunksOf(deltas));
  let filled = 0;
  for await (const event of stream) if (event.type === "call" && Object.keys(event.arguments).length > 0) filled++;
  const [call] = toolset.calls(await stream.response());
  if (!call?.ok || filled < deltas.length - 10) throw new Error("The call did not arrive as it was written.");
}

async function reparse(deltas: string[]): Promise<void> {
  let json = "";
  for (const delta of deltas) {
    json += delta;
    await parsePartialJson(json);
  }
}

/** Median milliseconds of CPU time. The two take turns, after a round to warm up. */
async function inTurns(rounds: number, ...work: [() => Promise<void>, () => Promise<void>]): Promise<[number, number]> {
  const times: [number[], number[]] = [[], []];
  for (let round = 0; round <= rounds; round++) {
    for (const [at, run] of work.entries()) {
      const start = process.cpuUsage();
      await run();
      const { user, system } = process.cpuUsage(start);
      if (round > 0) times[at]?.push((user + system) / 1_000);
    }
  }
  return [median(times[0]), median(times[1])];
}

console.log(`Arguments in deltas of ${DELTA} characters, with every event read: 640 kB against 64 kB`);
const growth: Record<string, object> = {};
for (const [label, [toolset, make]] of Object.entries(CASES)) {
  const [large, small] = [deltasOf(toolset, make(640 * KILOBYTE)), deltasOf(toolset, make(64 * KILOBYTE))];
  growth[label] = row(
    ...(await inTurns(
      5,
      () => read(toolset, large),
      () => read(toolset, small),
    )),
    "ms",
  );
}
console.table(growth);

console.log("64 kB: the AI SDK's parsePartialJson on each delta, against a stream");
const speed: Record<string, object> = {};
for (const [label, [toolset, make]] of Object.entries(CASES).slice(0, 2)) {
  const deltas = deltasOf(toolset, make(64 * KILOBYTE));
  speed[label] = row(
    ...(await inTurns(
      3,
      () => reparse(deltas),
      () => read(toolset, deltas),
    )),
    "ms",
  );
}
console.table(speed);
