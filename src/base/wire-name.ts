/** The search tool's name, which no other tool's wire name can equal. */
export const SEARCH_TOOL_NAME = "tool_search";

const WIRE_NAME = /^[a-zA-Z][a-zA-Z0-9_-]{0,63}$/;

/** Whether every provider takes this as a tool's name. OpenAI reserves `python` for its own tool. */
export function isWireName(name: string): boolean {
  return WIRE_NAME.test(name) && name !== SEARCH_TOOL_NAME && name !== "python";
}
