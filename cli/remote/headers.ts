import { asString, isObject, type JsonObject, valueAt } from "../../src/base/json.js";
import type { Message } from "../../src/mcp/guard/message.js";

/** The revision that a message names in `_meta`, as all requests do since 2026-07-28. */
export function revisionOf({ params }: Message): string | undefined {
  return asString(valueAt(params, ["_meta", "io.modelcontextprotocol/protocolVersion"]));
}

/** The headers in which such a request repeats parts of its body, for the routers on its way. */
export function mirroredHeaders(message: Message, inputSchema: unknown): Record<string, string> {
  const { method = "", params = {} } = message;
  const headers: Record<string, string> = { "mcp-protocol-version": revisionOf(message) ?? "", "mcp-method": method };
  const name = method.startsWith("tasks/") ? params.taskId : (params.name ?? params.uri);
  if (typeof name === "string") headers["mcp-name"] = encode(name);

  const mirror = (schema: unknown, args: JsonObject): void => {
    for (const [key, value] of Object.entries(args)) {
      const property = valueAt(schema, ["properties", key]);
      if (!isObject(property)) continue;
      const mark = asString(property["x-mcp-header"]);
      if (isObject(value)) mirror(property, value);
      else if (mark && value !== null) headers[`mcp-param-${mark}`] = encode(String(value));
    }
  };
  if (isObject(params.arguments)) mirror(inputSchema, params.arguments);
  return headers;
}

/** What a header would not carry unchanged goes as Base64. */
function encode(text: string): string {
  const isPlain = /^[\t -~]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
