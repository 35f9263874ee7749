import { cached } from "../base/cache.js";
import { sha256 } from "../base/hash.js";
import { asString, canonicalJson, isContainer } from "../base/json.js";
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
  /** A SHA-256 of the server's name, description, input schema and annotations, whatever the order of their keys. */
  readonly fingerprint: string;
}

/** Calls are stored with it, so what it gives for a tool must never change. */
export const fingerprintOf = cached(({ name, source: { description, inputSchema }, annotations }: ParsedTool): string =>
  sha256(canonicalJson(forcedToJson({ name, description: asString(description), inputSchema, annotations }))),
);

/** Deeper than all that is read of a schema or of arguments, and shallow enough for every runtime's stack. */
const MAX_DEPTH = 800;

/**
 * A JSON copy of any value, such as a schema with `$defs` that nothing has read. A bigint becomes its digits, and
 * what is circular or too deep becomes null.
 */
export function forcedToJson<Value>(value: Value): Value {
  const above: unknown[] = [];
  const text = JSON.stringify(value, function (_, part: unknown) {
    if (!isContainer(part)) return typeof part === "bigint" ? String(part) : part;
    above.length = above.lastIndexOf(this) + 1;
    return above.includes(part) || above.push(part) > MAX_DEPTH ? null : part;
  });
  return JSON.parse(text ?? "null");
}

const toolBehind = new WeakMap<object, ParsedTool>();

/** Hashing every tool would take longer than converting it. With a getter of its own, each info would be slow to read. */
const LAZY_FINGERPRINT = {
  enumerable: true,
  get(this: object): string {
    return fingerprintOf(toolBehind.get(this) as ParsedTool);
  },
};

/** Frozen, since every fork's `allow` is shown the same one. */
export const infoOf = cached((tool: ParsedTool): ToolInfo => {
  const { server, name, wireName, description, source } = tool;
  const annotations = tool.annotations && Object.freeze({ ...tool.annotations });
  const info = { server, name, wireName, description, annotations, inputSchema: source.inputSchema };
  toolBehind.set(info, tool.whole ?? tool);
  return Object.freeze(Object.defineProperty(info, "fingerprint", LAZY_FINGERPRINT)) as ToolInfo;
});
