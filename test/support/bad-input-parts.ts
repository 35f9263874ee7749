// What the bad inputs are built from.
import type { McpTool } from "toolwire";

export type Json = Record<string, unknown>;

export const withValue = (value: unknown, rest: Json = {}): Json => ({
  type: "object",
  properties: { value },
  ...rest,
});
export const tool = (inputSchema: unknown): McpTool => ({ name: "update_thing", inputSchema }) as McpTool;
export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
export const named = (count: number, make: (index: number) => unknown): Json =>
  Object.fromEntries(times(count, (index) => [`p${index}`, make(index)]));
export const ref = (index: number): Json => ({ $ref: `#/$defs/p${index}` });

export function nest(levels: number, innermost: unknown, wrap: (inner: unknown) => unknown): unknown {
  let value = innermost;
  for (let level = 0; level < levels; level++) value = wrap(value);
  return value;
}

export function containingItself(): Json {
  const schema: Json = { type: "object" };
  schema.properties = { again: schema };
  return schema;
}
