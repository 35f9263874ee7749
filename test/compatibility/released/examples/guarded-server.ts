// A stdio MCP server whose calls are stored, and validated again later by a stricter collector. Try it:
//   toolwire call create_pull_request --title Fix --stack_position "" -- npx tsx examples/guarded-server.ts
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import type { Issue } from "toolwire";
import { guardTransport } from "toolwire/mcp";
import { z } from "zod";

/** The collector's rule, which the schema does not say. By the time it runs there, the model can no longer retry. */
function validateForCollector({ stack_position: position }: Record<string, unknown>): Issue[] {
  const isValid = position === undefined || /^[1-9]\d*$/.test(String(position));
  return isValid ? [] : [{ path: "/stack_position", message: "must be a positive integer" }];
}

const server = new McpServer({ name: "pull-requests", version: "1.0.0" });

server.registerTool(
  "create_pull_request",
  {
    description: "Queues a pull request, to be opened when the run ends.",
    inputSchema: z.object({
      title: z.string(),
      draft: z.boolean().optional(),
      stack_position: z.union([z.number(), z.string()]).optional(),
    }),
  },
  (args) => ({ content: [{ type: "text", text: `Queued ${JSON.stringify(args)}` }] }),
);

// A blank `stack_position` is dropped, and "first" is refused while the model can still put it right.
const overrides = { create_pull_request: { check: validateForCollector } };
await server.connect(guardTransport(new StdioServerTransport(), { overrides }));
