import { specTypeSchemas, type Tool } from "@modelcontextprotocol/client";
import { isObject, type JsonObject, setOwn } from "../../src/base/json.js";
import type { ConvertedTool } from "../../src/tool/convert.js";
import { outputSchemaForHost } from "../relay/output-schema.js";

/** How the gateway lists a tool. */
export interface ListingOptions {
  /** In place of the server's own schema. */
  showsWireSchema: boolean;
  /** A result that is shortened cannot keep its `structuredContent`, and hosts insist on it where there is a schema. */
  showsOutputSchema: boolean;
  /** Only a modern host takes an output schema for other values than objects, and only an older one has `execution`. */
  isModern: boolean;
}

/**
 * A tool's entry in `tools/list`. Hosts refuse the whole list for one malformed entry, so a field that is not as MCP
 * says is left out, and named in `faults`. For `inputSchema`, the wire schema stands in.
 */
export function toListed(
  tool: ConvertedTool,
  { showsWireSchema, showsOutputSchema, isModern }: ListingOptions,
): { listed: Tool; faults: string[] } {
  const [{ name, description }, { schema }] = [tool.definition, tool.conversion];
  const { name: _own, inputSchema, outputSchema, execution, ...others } = tool.source as Tool;
  const isTaken = showsOutputSchema && (isModern || !isObject(outputSchema) || outputSchema.type === "object");
  const fields = {
    ...others,
    description: showsWireSchema ? description : tool.description,
    inputSchema: showsWireSchema ? undefined : inputSchema,
    outputSchema: isTaken && outputSchema ? (outputSchemaForHost(outputSchema) ?? false) : undefined,
    execution: isModern ? undefined : execution,
  };
  const listed = { name, inputSchema: schema } as Tool;
  const faults: string[] = [];
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined || value === null) continue;
    if (isWellFormed({ name, inputSchema: { type: "object" }, [key]: value }))
      setOwn<unknown>(listed as JsonObject, key, value);
    else faults.push(key);
  }
  return { listed, faults };
}

function isWellFormed(tool: Tool): boolean {
  // SDK v1, which most hosts use, takes no `true` for a property.
  const properties = [tool.inputSchema, tool.outputSchema].flatMap((schema) => Object.values(schema?.properties ?? {}));
  try {
    // It overflows the stack on depths that `JSON.parse` took.
    JSON.stringify(tool);
    return properties.every(isObject) && !specTypeSchemas.Tool["~standard"].validate(tool).issues;
  } catch {
    return false;
  }
}
