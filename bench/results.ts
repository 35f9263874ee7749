// What it costs to turn a large result into a reply, and to read what was cut.

import type { McpResult } from "toolwire";
import { png } from "../test/support/images.js";
import { createToolset, providers } from "./library.js";
import { heapUsed, median, sideBySide } from "./timing.js";

const tools = [{ name: "get", inputSchema: { type: "object" } }];
const toolset = createToolset(tools, providers.anthropic(), {
  limits: { resultCharacters: 50_000 },
});
const call = toolset.decode({ name: "get" });

const data = png(1280, 720, 1e6);
const rows = Array.from({ length: 30_000 }, (_, id) => ({ id, title: `Row ${id}` }));
const replyTo = (result: McpResult) => () => () => toolset.reply([{ call, result }]);

const times = sideBySide({
  "a line of text": replyTo({ content: [{ type: "text", text: "Done." }] }),
  "an image of 1 MB": replyTo({ content: [{ type: "image", mimeType: "image/png", data }] }),
  "1 MB of JSON, as text and structured, capped": replyTo({
    content: [{ type: "text", text: JSON.stringify({ rows }) }],
    structuredContent: { rows },
  }),
});
for (const [name, time] of Object.entries(times)) console.log(`A reply with ${name}: ${time.toFixed(2)} ms`);

const reading = createToolset(tools, providers.anthropic(), { readResult: true });
const jsonOf = (megabytes: number, title = "Row"): string =>
  JSON.stringify(Array.from({ length: megabytes * 30_000 }, (_, id) => ({ id, title: `${title}${id}` })));

function store(conversation: typeof reading, text: string): string | undefined {
  const reply = conversation.reply([{ call, result: { content: [{ type: "text", text }] } }]);
  return /[0-9a-f]{32}/.exec(JSON.stringify(reply))?.[0];
}

async function timeOf(work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return Number(median(times).toFixed(2));
}

async function costs(megabytes: number) {
  const [conversation, text] = [reading.fork(), jsonOf(megabytes)];
  const id = store(conversation, text);
  const read = (args: object) => async () => {
    const asked = conversation.decode({ name: "read_result", arguments: { id, ...args } });
    const outcome = await conversation.run(asked, () => Promise.reject(new Error("A read never reaches execute.")));
    if (JSON.stringify(outcome.result).includes('"isError":true')) throw new Error(JSON.stringify(outcome.result));
    return conversation.reply([outcome]);
  };
  return {
    characters: text.length,
    "cut and store": await timeOf(() => store(reading.fork(), text)),
    "the last page": await timeOf(read({ offset: text.length - 49_000 })),
    "a query": await timeOf(read({ query: "title row123456" })),
    "a pointer": await timeOf(read({ pointer: "/123456" })),
  };
}

const before = heapUsed();
for (let count = 0; count < 40; count++) store(reading, jsonOf(5, `R${count}-`));
console.log(`After 40 results of 5 MB, the default store holds ${((heapUsed() - before) / 1e6).toFixed(0)} MB.`);

console.log("JSON on one line, with `readResult` (ms):");
console.table({ "5 MB": await costs(5), "50 MB": await costs(50) });
