// Clients and transports of both MCP SDKs fit with no cast.
import type Anthropic from "@anthropic-ai/sdk";
import type { Client as ClientV2 } from "@modelcontextprotocol/client";
import type { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport as InMemoryV1 } from "@modelcontextprotocol/sdk/inMemory.js";
import type { McpServer as ServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport as StdioV1 } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport as HttpV1 } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  WebStandardStreamableHTTPServerTransport as HttpV2,
  InMemoryTransport as InMemoryV2,
  type McpServer as ServerV2,
} from "@modelcontextprotocol/server";
import { StdioServerTransport as StdioV2, serveStdio } from "@modelcontextprotocol/server/stdio";
import { connectToolset, guardTransport } from "toolwire/mcp";
import { anthropic } from "toolwire/providers";
import { auditTools } from "toolwire/testing";

declare const v1: ClientV1;
declare const v2: ClientV2;
declare const serverV1: ServerV1;
declare const serverV2: ServerV2;
declare const claude: Anthropic;
declare const messages: Anthropic.MessageParam[];
declare const signal: AbortSignal;

export async function host(): Promise<"old" | "new" | undefined> {
  const toolset = await connectToolset({ old: v1, new: v2 }, anthropic());
  const message = await claude.messages.create({ model: "model", max_tokens: 1, messages, tools: toolset.tools });
  messages.push(...(await toolset.fork().dispatch(message, { signal })));
  await toolset.refresh();
  // @ts-expect-error It routes by itself.
  await toolset.dispatch(message, () => ({ content: [] }));
  // @ts-expect-error A list of tools is no client.
  await connectToolset({ old: [] }, anthropic());
  const outcomes = await Promise.all(toolset.calls(message).map((call) => toolset.run(call, { signal })));
  messages.push(...toolset.reply(outcomes));
  return outcomes[0]?.call.server;
}

export async function hostWithSearch(clients: Record<string, ClientV1 | ClientV2>): Promise<Anthropic.ToolUnion[]> {
  return (await connectToolset(clients, anthropic(), { search: { native: true } })).tools;
}

export async function servers(request: Request): Promise<Response> {
  await serverV1.connect(guardTransport(new StdioV1()));
  await serverV1.connect(guardTransport(new InMemoryV1()));
  await serverV1.connect(guardTransport(new HttpV1({ sessionIdGenerator: undefined })));
  await serverV2.connect(guardTransport(new StdioV2(), { overrides: { "*": { kind: "read" } } }));
  await serverV2.connect(guardTransport(new InMemoryV2(), { limits: { argumentBytes: 1_000 } }));
  // @ts-expect-error: the guard cuts no result.
  guardTransport(new InMemoryV2(), { limits: { turnCharacters: 1_000 } });
  serveStdio(() => serverV2, { transport: guardTransport(new StdioV2()) });
  const http = guardTransport(new HttpV2({ sessionIdGenerator: undefined }));
  await serverV2.connect(http);
  return http.handleRequest(request);
}

export async function audits(): Promise<number> {
  const first = auditTools((await v1.listTools()).tools);
  const second = auditTools((await v2.listTools()).tools, { validate: ({ name }) => [{ path: "", message: name }] });
  return first.outcomes.length + second.disagreements.length;
}
