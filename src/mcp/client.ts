import { onAbort } from "../base/abort.js";
import type { JsonObject } from "../base/json.js";
import type { McpResult, McpTool } from "../base/mcp.js";
import type { Progress } from "../toolset/call.js";
import { type Listing, listPages } from "./listing.js";

/** A connected `Client` of MCP SDK v1 or v2. The two differ in the parameters that are left open here. */
export interface McpClient {
  request(request: { method: "tools/list"; params: { cursor?: string } }, ...rest: never[]): Promise<unknown>;
  callTool(params: { name: string; arguments: JsonObject }, ...rest: never[]): Promise<McpResult>;
}

/** A result schema that takes anything, as v1 reads one. */
const ANY_V1_RESULT = { safeParse: (data: unknown) => ({ success: true, data }), parse: (data: unknown) => data };

/** The same for both SDKs: v2 reads Standard Schema. */
const ANY_RESULT = {
  ...ANY_V1_RESULT,
  "~standard": { version: 1, vendor: "toolwire", validate: (value: unknown) => ({ value }) },
};

/** Neither SDK can go without a timer, and one that is set for longer than this fires at once. */
const MAX_TIMEOUT = 2 ** 31 - 1;

/** Not `listTools`: both SDKs refuse a whole page for one malformed tool, and v2 may answer from its cache. */
export function listToolsOf(
  client: Pick<McpClient, "request">,
  explain?: (error: unknown) => string,
): Promise<Listing> {
  return listPages((params) => client.request({ method: "tools/list", params }, ANY_RESULT as never), explain);
}

/** As the SDKs name them. */
interface CallOptions {
  signal?: AbortSignal;
  timeout?: number | undefined;
  onprogress?: ((progress: Progress) => void) | undefined;
}

/** Calls one tool through either SDK. An abort cancels it on the server. */
export async function callToolOn(
  client: McpClient,
  tool: McpTool,
  args: JsonObject,
  { signal, timeout, onprogress }: CallOptions,
): Promise<McpResult> {
  signal?.throwIfAborted();
  // v1 never takes its listener off a signal, and would cancel calls that ended long ago.
  const own = new AbortController();
  const stopListening = onAbort(signal, () => own.abort(signal?.reason));
  // v2 mirrors `x-mcp-header` arguments from `toolDefinition`, since it did not list the tool. An `outputSchema` that it
  // cannot compile would make it refuse every call.
  const options = {
    signal: own.signal,
    onprogress,
    timeout: timeout && Math.min(timeout, MAX_TIMEOUT),
    toolDefinition: { ...tool, outputSchema: undefined },
  };
  // v1 takes (params, resultSchema, options) and v2 (params, options). A second argument that is both needs no guess
  // at the version, which a wrapped client would hide.
  const second = { ...options, ...ANY_V1_RESULT };
  try {
    return await client.callTool({ name: tool.name, arguments: args }, second as never, options as never);
  } finally {
    stopListening();
  }
}
