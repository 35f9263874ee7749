import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { type Around, createToolset, defineTool, type McpTool, type ToolInfo, type Toolset } from "toolwire";
import { connectToolset, type McpClient } from "toolwire/mcp";
import { type AnthropicMessages, anthropic } from "toolwire/providers";
import * as v from "valibot";
import { z } from "zod";

declare const github: McpClient;
declare const githubTools: McpTool[];
declare const message: AnthropicMessages["response"];

const getTime = defineTool({
  name: "get_time",
  input: z.object({ zone: z.string().default("UTC"), at: z.string().transform(Number) }),
  execute(args, { signal }) {
    const typed: { zone: string; at: number } = args;
    // @ts-expect-error It has no such property.
    args.other;
    return [typed, signal?.aborted];
  },
});
defineTool({ name: "a", input: toStandardJsonSchema(v.object({ n: v.number() })), execute: ({ n }) => n.toFixed() });
defineTool({ name: "b", input: type({ n: "number = 1" }), execute: ({ n }) => n.toFixed() });
// @ts-expect-error Plain JSON Schema gives no types.
defineTool({ name: "c", input: { type: "object" }, execute: ({ n }) => n.toFixed() });

const local = createToolset([getTime], anthropic());
await local.fork({ allow: ["get_*"] }).step(message);
await local.dispatch(message, undefined, { concurrency: 2 });

const mixed = createToolset({ app: [getTime], github: githubTools }, anthropic(), {
  fixed: { "*": { owner: "acme" } },
});
// @ts-expect-error A server's tools need it.
await mixed.dispatch(message);
const clients = { github };
const around: Around = (call, next) => (call.annotations?.readOnlyHint ? next(call) : undefined);
await mixed.step(message, (call) => clients[call.server].callTool(call), { around });
export const listed: ToolInfo<"app" | "github">[] = mixed
  .fork({ allow: (tool) => tool.annotations?.readOnlyHint })
  .list();
export const widened: Toolset[] = [
  local,
  mixed,
  createToolset([], anthropic()),
  createToolset(JSON.parse("[]"), anthropic()),
];

const connected = await connectToolset({ app: [getTime], github }, anthropic());
await connected.step(message, {
  around: (call, next) => next({ ...call, arguments: {} }),
  onProgress: ({ progress }, { server }) => console.log(progress.toFixed(), server satisfies "app" | "github"),
});
