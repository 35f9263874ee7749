/** The search tool's name, which no other tool's wire name can equal. */
export const SEARCH_TOOL_NAME = "tool_search";

/** Whether every provider takes this as a tool's name. OpenAI reserves `python` for its own tool. */
export function isWireName(name: string): boolean {
  return /^[a-zA-Z][a-zA-Z0-9_-]{0,63}$/.test(name) && name !== SEARCH_TOOL_NAME && name !== "python";
}
