// Tools as each API writes them, read back into MCP's shape.
//   { type: "function", function: { name, parameters } }  →  { name, inputSchema }

import { asString, isObject, type JsonObject, mapValues } from "../../src/base/json.js";
import { messageOf, quote } from "../../src/base/text.js";
import { hasName } from "../../src/tool/parse.js";

/** Where a reply, a request or one of its entries holds tools. */
const HOLDERS = ["result", "tools", "toolConfig", "functions", "functionDeclarations", "function", "toolSpec"];
const SCHEMA_FIELDS = ["inputSchema", "parametersJsonSchema", "parameters"];

/** The tools in a list, a reply or a request. An entry of no known shape stays, to be reported as a server's would be. */
export function toolsIn(written: unknown, warn: (message: string) => void): unknown[] {
  if (isObject(written) && isObject(written.error)) {
    throw new Error(`it holds a JSON-RPC error, and no tools: ${messageOf(written.error)}`);
  }
  const tools = entriesOf(written, warn, Array.isArray(written) ? "tools" : undefined);
  if (tools.length === 0 || tools.some((tool) => hasName(tool) && "inputSchema" in tool)) return tools;
  throw new Error(
    isObject(written) && "mcpServers" in written
      ? 'it is a list of servers, and holds no tools. Give one server\'s command after "--".'
      : "expected a list of tools, a tools/list result, or the tools of an OpenAI, Anthropic, Gemini or Bedrock request.",
  );
}

function entriesOf(written: unknown, warn: (message: string) => void, holder?: string): unknown[] {
  if (Array.isArray(written)) return written.flatMap((entry) => entriesOf(entry, warn, holder));
  if (!isObject(written)) return [written];
  const entry = camelCased(written);
  if (typeof entry.nextCursor === "string") warn("this is one page of a longer list, since it has a nextCursor.");

  const schemaField = SCHEMA_FIELDS.find((field) => entry[field] !== undefined && entry[field] !== null);
  if (schemaField) return [toMcpTool(entry, schemaField, holder)];
  const inner = HOLDERS.find((field) => typeof entry[field] === "object" && entry[field] !== null);
  if (inner) return entriesOf(entry[inner], warn, inner);
  // OpenAI and Gemini leave the schema out where a function has no arguments.
  if (entry.type === "function" || holder?.startsWith("function")) {
    return [{ name: entry.name, description: entry.description, inputSchema: { type: "object", properties: {} } }];
  }
  const builtIn = builtInName(entry, holder);
  if (builtIn === undefined) return [written];
  warn(`${quote(builtIn)} is skipped: it is one of the provider's own, and has no schema.`);
  return [];
}

/** As in `{ type: "web_search" }`, or Gemini's `{ googleSearch: {} }`. */
function builtInName(entry: JsonObject, holder: string | undefined): string | undefined {
  if (holder === undefined) return undefined;
  const [only, ...others] = Object.keys(entry).filter((key) => entry[key] !== null);
  return asString(entry.type) ?? (only && others.length === 0 && isObject(entry[only]) ? only : undefined);
}

function toMcpTool(entry: JsonObject, schemaField: string, holder: string | undefined): JsonObject {
  const { [schemaField]: schema, ...fields } = entry;
  const annotations = isObject(entry.annotations) ? { annotations: camelCased(entry.annotations) } : {};
  const isOpenApi =
    schemaField === "parameters" && isObject(schema) && (holder === "functionDeclarations" || schema.type === "OBJECT");
  const inputSchema =
    holder === "toolSpec" && isObject(schema) ? schema.json : isOpenApi ? fromOpenApi(schema) : schema;
  return { ...fields, ...annotations, inputSchema };
}

/** Gemini's `parameters` has types in capitals, and its 64-bit counts as strings. */
function fromOpenApi(schema: unknown): unknown {
  if (!isObject(schema)) return schema;
  const given = Object.entries(camelCased(schema)).filter(([, value]) => value !== null);
  return mapValues(Object.fromEntries(given), (value, keyword) => {
    if (keyword === "type" && typeof value === "string") return value.toLowerCase();
    if (/^(?:min|max)[A-Z]/.test(keyword) && typeof value === "string") return Number(value);
    if (keyword === "properties" && isObject(value)) return mapValues(value, fromOpenApi);
    if (keyword === "anyOf" && Array.isArray(value)) return value.map(fromOpenApi);
    return keyword === "items" ? fromOpenApi(value) : value;
  });
}

/** Anthropic writes `input_schema`, and Python's SDKs save every field so. */
function camelCased(fields: JsonObject): JsonObject {
  const respell = (key: string): string => key.replace(/(?<=[a-z])_[a-z]/g, (pair) => pair.charAt(1).toUpperCase());
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [respell(key), value]));
}
