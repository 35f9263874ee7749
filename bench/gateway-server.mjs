// A stdio server that does next to nothing, so that the gateway's share shows. It answers with its name and the arguments.
import { createInterface } from "node:readline";

const [server] = process.argv.slice(2);
const integer = { type: "integer" };
const inputSchema = { type: "object", properties: { id: integer, delay: integer, limit: integer }, required: ["id"] };

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = (result) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result })}\n`);
  if (method === "initialize") {
    const serverInfo = { name: server, version: "1" };
    answer({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
  } else if (method === "tools/list") answer({ tools: [{ name: "get_item", inputSchema }] });
  else if (method === "tools/call") {
    const result = { content: [], structuredContent: { server, ...params.arguments } };
    if (params.arguments.delay) setTimeout(answer, params.arguments.delay, result);
    else answer(result);
  }
}
