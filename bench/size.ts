import type { McpTool } from "toolwire";
import "./bundle.js";
import { createToolset, eightProfiles } from "./library.js";
import { servers } from "./real-tools.js";

interface Sent {
  description?: string;
  parameters?: unknown;
  input_schema?: unknown;
  parametersJsonSchema?: unknown;
  strict?: boolean;
  function?: Sent;
  functionDeclarations?: Sent[];
}

const bytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? "");
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const tools: McpTool[] = Object.values(servers).flat();
const original = sum(tools.map((tool) => bytes(tool.description) + bytes(tool.inputSchema)));

const rows = Object.entries(eightProfiles).map(([profile, rules]) => {
  // One request for each server, which is what Anthropic's budgets are spent on.
  const sent = Object.values(servers)
    .flatMap((list) => createToolset(list, rules).tools as Sent[])
    .flatMap((entry) => entry.functionDeclarations ?? [entry.function ?? entry]);
  const total = sum(
    sent.map(
      (tool) => bytes(tool.description) + bytes(tool.parameters ?? tool.input_schema ?? tool.parametersJsonSchema),
    ),
  );
  return {
    profile,
    sent: sent.length,
    strict: sent.filter(({ strict }) => strict).length,
    bytes: total,
    ratio: (total / original).toFixed(3),
  };
});
console.log(`Schemas and descriptions of ${tools.length} tools, ${original} bytes as written`);
console.table(rows);
