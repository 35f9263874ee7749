import { specTypeSchemas, type Tool } from "@modelcontextprotocol/client";
import { Ajv } from "ajv";
import { isObject } from "../../src/base/json.js";
import type { ConvertedTool } from "../../src/tool/convert.js";

const LENIENT = { meta: false, strict: false, validateSchema: false, validateFormats: false, logger: false } as const;

/** How the gateway lists a tool. */
export interface ListingOptions {
  /** In place of the server's own schema. */
  showsWireSchema: boolean;
  /** A result that is shortened cannot keep its `structuredContent`, and hosts insist on it where there is a schema. */
  showsOutputSchema: boolean;
}

/**
 * A tool's entry in `tools/list`. Hosts refuse the whole list for one malformed entry, so a field that is not as MCP
 * says is left out, and named in `faults`. For `inputSchema`, the wire schema stands in.
 */
export function toListed(
  tool: ConvertedTool,
  { showsWireSchema, showsOutputSchema }: ListingOptions,
): { listed: Tool; faults: string[] } {
  const [{ name, description }, { schema }] = [tool.definition, tool.conversion];
  const { title, inputSchema, outputSchema, annotations, icons, _meta } = tool.source as Tool;
  const fields = {
    title,
    description: showsWireSchema ? description : tool.description,
    inputSchema: showsWireSchema ? undefined : inputSchema,
    outputSchema: showsOutputSchema ? outputSchema : undefined,
    annotations,
    icons,
    _meta: isObject(_meta) ? withoutViews(_meta) : undefined,
  };
  const listed = { name, inputSchema: schema } as Tool;
  const faults: string[] = [];
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined || value === null) continue;
    if (isWellFormed({ name, inputSchema: { type: "object" }, [key]: value })) Object.assign(listed, { [key]: value });
    else faults.push(key);
  }
  return { listed, faults };
}

/** An app's view is a resource, and the gateway serves none. */
function withoutViews(meta: object): object {
  const isView = (value: unknown): boolean => String(isObject(value) ? value.resourceUri : value).startsWith("ui://");
  return Object.fromEntries(Object.entries(meta).filter(([, value]) => !isView(value)));
}

function isWellFormed(tool: Tool): boolean {
  // SDK v1, which most hosts use, takes no `true` for a property.
  const properties = [tool.inputSchema, tool.outputSchema].flatMap((schema) => Object.values(schema?.properties ?? {}));
  try {
    // It overflows the stack on depths that `JSON.parse` took.
    JSON.stringify(tool);
    // SDK v1 compiles every output schema in a list, about like this.
    if (tool.outputSchema) new Ajv(LENIENT).compile(tool.outputSchema);
    return properties.every(isObject) && !specTypeSchemas.Tool["~standard"].validate(tool).issues;
  } catch {
    return false;
  }
}
