// Structural, so that tools and results from either MCP SDK, or from plain JSON, fit without an import.

/** A server's own claims about a tool, to be trusted no more than the server. */
export interface McpAnnotations {
  title?: string | undefined;
  readOnlyHint?: boolean | undefined;
  destructiveHint?: boolean | undefined;
  idempotentHint?: boolean | undefined;
  openWorldHint?: boolean | undefined;
}

/** One entry of a `tools/list` result. */
export interface McpTool {
  name: string;
  title?: string | undefined;
  description?: string | undefined;
  inputSchema: object;
  outputSchema?: object | undefined;
  annotations?: McpAnnotations | undefined;
  execution?: object | undefined;
  _meta?: object | undefined;
}

/** A `tools/call` result. `toolResult` is the form that MCP's first revision had, which SDK v1 still allows for. */
export type McpResult = {
  content?: readonly object[] | undefined;
  structuredContent?: unknown;
  isError?: boolean | undefined;
  resultType?: string | undefined;
  _meta?: object | undefined;
  toolResult?: unknown;
};

/** What the code that runs a call is given beside it. */
export interface RunContext {
  signal?: AbortSignal;
}
