// `x-mcp-header` on a property sends its value as an HTTP header too. A client must not call a tool whose marks are invalid.

import { childPointer, isContainer, isObject } from "../base/json.js";
import { quote } from "../base/text.js";

const MARK = "x-mcp-header";
const HTTP_TOKEN = /^[!#$%&'*+\-.^_`|~0-9A-Za-z]+$/;
const TYPES: unknown[] = ["string", "integer", "boolean"];
/** Their values are data, or maps whose keys are names, in which a mark is no keyword. */
const DATA = ["default", "examples", "const", "enum"];
const MAPS = ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];

/** What is wrong with the first invalid mark in an input schema, if there is one. */
export function faultInHeaderMarks(inputSchema: unknown): string | undefined {
  const [headers, seen] = [new Set<string>(), new Set<unknown>()];
  // Only what is reached through `properties` alone has a path.
  const pending: [node: unknown, path?: string | undefined][] = [[inputSchema, ""]];
  for (const [node, path] of pending) {
    if (!isContainer(node)) continue;
    if (isObject(node) && node[MARK] !== undefined) {
      const header = node[MARK];
      if (!path) return `${MARK} may only mark a property that is reached through "properties" alone`;
      const where = `${MARK} on ${quote(path)}`;
      if (typeof header !== "string" || !HTTP_TOKEN.test(header)) return `${where} is not the name of an HTTP header`;
      if (!TYPES.includes(node.type)) return `${where} needs the type string, integer or boolean`;
      if (headers.has(header.toLowerCase())) return `${where} repeats the header ${quote(header)}`;
      headers.add(header.toLowerCase());
    }
    if (seen.has(node)) continue;
    seen.add(node);
    for (const [keyword, value] of Object.entries(node)) {
      if (!MAPS.includes(keyword) || !isObject(value)) pending.push([DATA.includes(keyword) ? undefined : value]);
      else {
        const isDirect = keyword === "properties" && path !== undefined;
        for (const key in value) pending.push([value[key], isDirect ? childPointer(path, key) : undefined]);
      }
    }
  }
  return undefined;
}
