import { requireKnownKeys, requireOption, requireType } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import type { McpAnnotations, McpResult, McpTool, RunContext } from "../base/mcp.js";
import { quote } from "../base/text.js";
import { textResult } from "../results/content.js";
import { type InferOutput, jsonSchemaOf, type Validated, validateWithLibrary } from "../schema/standard.js";

/** What `defineTool` takes. */
export interface LocalToolOptions<Input extends object> {
  name: string;
  title?: string | undefined;
  description?: string | undefined;
  annotations?: McpAnnotations | undefined;
  /** A schema from Zod 4, Valibot or ArkType, or plain JSON Schema. Without one, the tool takes no arguments. */
  input?: Input | undefined;
  /** Gives a string, a JSON value or an MCP result. A throw becomes an error reply. */
  execute(args: InferOutput<Input, JsonObject>, context: RunContext): unknown;
}

/** How a local tool runs. */
export interface Implementation {
  validate(args: JsonObject): Validated | Promise<Validated>;
  execute(value: unknown, context: RunContext): Promise<McpResult>;
}

/** Registered, so that a tool from the ES module build runs in the CommonJS one. No server can send a symbol. */
const IMPLEMENTATION = Symbol.for("toolwire.implementation");

declare const LOCAL: unique symbol;

/** A tool of your own, from `defineTool`. It goes wherever a server's tool does. */
export interface LocalTool extends McpTool {
  readonly [LOCAL]: true;
}

/**
 * A tool that runs in your own process. A toolset treats it like any other, and runs it itself.
 *
 * @example
 * const getTime = defineTool({
 *   name: "get_time",
 *   input: z.object({ zone: z.string().default("UTC") }),
 *   execute: ({ zone }) => new Date().toLocaleString("en", { timeZone: zone }),
 * });
 */
export function defineTool<Input extends object = object>(options: LocalToolOptions<Input>): LocalTool {
  requireKnownKeys(
    options,
    ["name", "title", "description", "annotations", "input", "execute"],
    "defineTool's options",
  );
  const { input = { type: "object", properties: {} }, execute, ...fields } = options;
  requireOption(typeof fields.name === "string" && fields.name !== "", "A tool needs a name.");
  const name = quote(fields.name);
  requireType(fields.description, "string", `The description of ${name}`);
  requireOption(typeof execute === "function", `The tool ${name} needs an execute function.`);
  const implementation: Implementation = {
    validate: (args) => validateWithLibrary(input, args),
    execute: async (value, context) => toResult(await options.execute(value as never, context)),
  };
  const tool = {
    ...fields,
    inputSchema: jsonSchemaOf(input, `The input of ${name}`),
    [IMPLEMENTATION]: implementation,
  };
  return tool as McpTool as LocalTool;
}

/** `undefined` for a server's tool. */
export function implementationOf(tool: unknown): Implementation | undefined {
  return (tool as { [IMPLEMENTATION]?: Implementation } | undefined)?.[IMPLEMENTATION];
}

function toResult(value: unknown): McpResult {
  if (value === undefined) return { content: [] };
  if (isMcpResult(value)) return value;
  return textResult(typeof value === "string" ? value : JSON.stringify(value));
}

const RESULT_FIELDS = ["content", "structuredContent", "isError", "resultType", "_meta"];
const BLOCK_TYPES: unknown[] = ["text", "image", "audio", "resource", "resource_link"];

/** Narrow, since a document may well have a `content` of its own, and its other fields must not be lost. */
function isMcpResult(value: unknown): value is McpResult {
  if (!isObject(value) || !Object.keys(value).every((key) => RESULT_FIELDS.includes(key))) return false;
  return Array.isArray(value.content) && value.content.every((block) => BLOCK_TYPES.includes(block?.type));
}
