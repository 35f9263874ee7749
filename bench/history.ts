// How long a move, a repair and a trim take, and whether that grows in step with the history.
import { built, createToolset, providers } from "./library.js";
import { median } from "./timing.js";

const { moveHistory, repairHistory, trimHistory }: typeof import("toolwire/history") = await import(built("history"));

const ROUNDS = 3;
const SIZES = [1_000, 10_000, 100_000];

const text = { type: "string" };
const properties = {
  id: { type: "integer" },
  title: text,
  assignee: { type: ["string", "null"] },
  fields: { type: "object" },
};
const tools = [{ name: "save_issue", inputSchema: { type: "object", properties, required: ["id"] } }];
const toolsets = {
  Responses: createToolset(tools, providers.openaiResponses({ strict: true })),
  Chat: createToolset(tools, providers.openaiChat({ family: "mistral" })),
  Anthropic: createToolset(tools, providers.anthropic()),
  Gemini: createToolset(tools, providers.gemini()),
  Converse: createToolset(tools, providers.bedrockConverse({ family: "claude" })),
};
type Name = keyof typeof toolsets;

/** Four messages of Claude's: a question, thinking with two calls, their results of 1 kB each, and an answer. */
function round(id: number): object[] {
  const ids = [`toolu_${id}_a`, `toolu_${id}_b`];
  const input = { id, assignee: null, fields: { labels: ["bug"] } };
  const calls = ids.map((id) => ({ type: "tool_use", id, name: "save_issue", input }));
  return [
    { role: "user", content: `Unassign issue ${id}.` },
    { role: "assistant", content: [{ type: "thinking", thinking: "Easy.", signature: "c2ln" }, ...calls] },
    {
      role: "user",
      content: ids.map((id) => ({ type: "tool_result", tool_use_id: id, content: id.padEnd(1000, ".") })),
    },
    { role: "assistant", content: "Done." },
  ];
}

const onClaude = Array.from({ length: Math.max(...SIZES) / 4 }, (_, id) => round(id)).flat();

/** Median milliseconds of CPU time, the garbage collector's included, for each size. */
function measure(from: Name, work: (history: unknown[]) => unknown): Record<string, string> {
  const whole: unknown[] = moveHistory(onClaude, { from: toolsets.Anthropic, to: toolsets[from] }).history;
  const times = SIZES.map((size) => {
    const history = whole.slice(0, size);
    const once = (): number => {
      const start = process.cpuUsage();
      work(history);
      const { user, system } = process.cpuUsage(start);
      return (user + system) / 1000;
    };
    return median(Array.from({ length: ROUNDS }, once));
  });
  const columns = times.map((time, at) => [`${SIZES[at]} entries`, `${time.toFixed(0)} ms`]);
  const [middle = 0, largest = 0] = times.slice(-2);
  return { ...Object.fromEntries(columns), "last ratio": (largest / middle).toFixed(1) };
}

/** Each reader and each writer once. */
const MOVES: [Name, Name][] = [
  ["Anthropic", "Responses"],
  ["Responses", "Gemini"],
  ["Gemini", "Converse"],
  ["Converse", "Chat"],
  ["Chat", "Anthropic"],
];
const rows: Record<string, Record<string, string>> = {};
for (const [from, to] of MOVES) {
  rows[`${from} to ${to}`] = measure(from, (history) =>
    moveHistory(history, { from: toolsets[from], to: toolsets[to] }),
  );
}
rows["Anthropic, repair"] = measure("Anthropic", (history) => repairHistory(history, toolsets.Anthropic));
for (const name of Object.keys(toolsets) as Name[]) {
  rows[`${name}, trim`] = measure(name, (history) => trimHistory(history, toolsets[name], { maxTokens: 150_000 }));
}
console.table(rows);
