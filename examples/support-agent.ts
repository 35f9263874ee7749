// A support agent with a local tool, two MCP servers, a fork for each customer, approval and a structured answer:
// npx tsx examples/support-agent.ts
// A scripted stand-in plays the model. With --live, OpenAI does, with the key in OPENAI_API_KEY.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import OpenAI from "openai";
import { type Around, adaptOutput, defineTool } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { openaiResponses } from "toolwire/providers";
import { z } from "zod";
import { confirm } from "./support/confirm.js";
import { openEndpoint } from "./support/model.js";
import { HANDLE_A_RETURN } from "./support/scripts.js";
import { createFolder, referenceServer } from "./support/servers.js";
import { print, printCall, printResult } from "./support/transcript.js";

const ORDERS = [
  { customer: "c-1", item: "kettle", daysAgo: 12 },
  { customer: "c-2", item: "telescope", daysAgo: 3 },
];

const listOrders = defineTool({
  name: "list_orders",
  description: "The customer's recent orders.",
  annotations: { readOnlyHint: true },
  input: z.object({ customer: z.string(), days: z.number().int().default(90) }),
  execute: ({ customer, days }) => ORDERS.filter((order) => order.customer === customer && order.daysAgo <= days),
});

const askBeforeWrites: Around = async (call, next) =>
  call.annotations?.readOnlyHint || (await confirm(`Run ${call.name}?`)) ? next(call) : undefined;

const folder = createFolder();
writeFileSync(join(folder, "returns.md"), "Returns are free for 30 days.\n");
const endpoint = await openEndpoint(HANDLE_A_RETURN);
const openai = new OpenAI(endpoint.openai);
const files = new Client({ name: "example", version: "1.0.0" });
const memory = new Client({ name: "example", version: "1.0.0" });

try {
  const env = { MEMORY_FILE_PATH: join(folder, "memory.jsonl") };
  await files.connect(new StdioClientTransport(referenceServer("filesystem", folder)));
  await memory.connect(new StdioClientTransport({ ...referenceServer("memory"), env }));

  // Once, when the application starts.
  const profile = openaiResponses();
  const shared = await connectToolset({ shop: [listOrders], files, memory }, profile, {
    allow: ["shop/*", "files/read_text_file", "memory/create_entities"],
    fixed: { "files/*": { path: "returns.md" } },
    overrides: { "files/read_text_file": { wireName: "read_policy", description: "The shop's rules for returns." } },
    limits: { resultCharacters: 10_000 },
  });
  const answer = adaptOutput(z.object({ reply: z.string(), needsPerson: z.boolean().default(false) }), profile);

  // For each request.
  const toolset = shared.fork({ fixed: { "shop/*": { customer: "c-1" } } });
  const task = "Can I return my last order? Please make a note of it.";
  const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: task }];
  print("user", task);

  for (let turn = 0; turn < 10; turn++) {
    const request = { model: "gpt-5.5", input, tools: toolset.tools, text: { format: answer.format } };
    const response = await openai.responses.create(request);
    const { status, items, outcomes } = await toolset.step(response, { around: askBeforeWrites });
    input.push(...items);
    for (const { call, result } of outcomes) {
      printCall(call);
      if (result) printResult(result);
    }
    if (status === "continue") continue;
    const decoded = answer.decode(response);
    print("answer", decoded.ok ? JSON.stringify(decoded.value) : decoded.error.message);
    break;
  }
} finally {
  await Promise.all([files.close(), memory.close(), endpoint.close()]);
}
