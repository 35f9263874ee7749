import { requireKnownKeys, requireOption, requireType, ToolwireError } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import { DEFAULT_LIMITS } from "../base/limits.js";
import type { McpAnnotations, McpResult, McpTool, RunContext } from "../base/mcp.js";
import { orSchemaError, SchemaError } from "../base/notes.js";
import { quote } from "../base/text.js";
import { textResult } from "../results/content.js";
import { asText } from "../results/json-text.js";
import { type InferOutput, jsonSchemaOf, type Validated, validateWithLibrary } from "../schema/standard.js";
import { parseTool } from "./parse.js";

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
    inputSchema: inputSchemaOf(input, `The input of ${name}`),
    [IMPLEMENTATION]: implementation,
  };
  return tool as McpTool as LocalTool;
}

/** A server's unusable tool is left out with a note. One's own is a mistake in the program, and throws. */
function inputSchemaOf(input: object, what: string): JsonObject {
  const inputSchema = jsonSchemaOf(input, what);
  const parsed = orSchemaError(() =>
    parseTool({ name: "local", inputSchema }, { override: {}, limits: DEFAULT_LIMITS }),
  );
  if (parsed instanceof SchemaError && parsed.note.code === "tool-unreadable") {
    throw new ToolwireError(
      "invalid-option",
      `${what} must be the schema of an object, and cannot be used: ${parsed.message}`,
    );
  }
  return inputSchema;
}

/** `undefined` for a server's tool. */
export function implementationOf(tool: unknown): Implementation | undefined {
  return (tool as { [IMPLEMENTATION]?: Implementation } | undefined)?.[IMPLEMENTATION];
}

function toResult(value: unknown): McpResult {
  if (value === undefined) return { content: [] };
  if (isMcpResult(value)) return value;
  // The tool has run, so a value that JSON cannot hold must not be reported as its failure.
  return textResult(asText(value, inJsonTerms));
}

/** `JSON.stringify` throws for a `bigint`, such as a database's id, and writes a `Map` or a `Set` as `{}`. */
function inJsonTerms(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  return value instanceof Map || value instanceof Set ? [...value] : value;
}

const RESULT_FIELDS = ["content", "structuredContent", "isError", "resultType", "_meta"];
const BLOCK_TYPES: unknown[] = ["text", "image", "audio", "resource", "resource_link"];

/** Narrow, since a document may well have a `content` of its own, and its other fields must not be lost. */
function isMcpResult(value: unknown): value is McpResult {
  if (!isObject(value) || !Object.keys(value).every((key) => RESULT_FIELDS.includes(key))) return false;
  return Array.isArray(value.content) && value.content.every((block) => BLOCK_TYPES.includes(block?.type));
}
