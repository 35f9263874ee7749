import { cached } from "../base/cache.js";
import type { McpAnnotations } from "../base/mcp.js";
import type { ParsedTool } from "../tool/parse.js";

/** One tool of a toolset, in its server's own terms. */
export interface ToolInfo<Server = string | undefined> {
  readonly server: Server;
  readonly name: string;
  readonly wireName: string;
  readonly description: string | undefined;
  readonly annotations: Readonly<McpAnnotations> | undefined;
  /** The server's own. In `list()`, it lacks the fixed properties. */
  readonly inputSchema: object;
}

/** Frozen, since every fork's `allow` is shown the same one. */
export const infoOf = cached(
  ({ server, name, wireName, description, annotations, source }: ParsedTool): ToolInfo =>
    Object.freeze({
      server,
      name,
      wireName,
      description,
      annotations: annotations && Object.freeze({ ...annotations }),
      inputSchema: source.inputSchema,
    }),
);
