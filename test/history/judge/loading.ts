// Rules on tools that a history loads: deferred tools, references and `additional_tools`.
import { everyBlock, ofKind, toolsIn } from "./view.js";

/** The names that one of Anthropic's blocks refers to: in a result, in a hosted search, or in an addition. */
export const namesReferredTo = ({ raw }) =>
  [raw?.tool_name, raw?.tool?.name, ...(raw?.content?.tool_references ?? []).map(({ tool_name }) => tool_name)].filter(
    Boolean,
  );

export function* loadingRules({ api, turns, request, isOpenai }) {
  const tools = toolsIn(request);
  const deferred = tools.filter((tool) => tool.defer_loading);
  const all = everyBlock(turns);
  if (api === "anthropic") {
    const isMixed = ({ inner }) => ![0, inner.length].includes(ofKind(inner, "reference").length);
    if (ofKind(all, "result").some(isMixed)) yield "text beside a reference";
    if (deferred.length > 0 && deferred.length === tools.length) yield "every tool deferred";
    if (deferred.some((tool) => tool.cache_control)) yield "cache_control on a deferred tool";
    const declared = new Set(tools.map(({ name }) => name));
    const isWhole = "model" in request || "tools" in request;
    if (isWhole && !all.flatMap(namesReferredTo).every((name) => declared.has(name))) yield "reference to no tool";
  }
  if (api !== "responses") return;
  if (deferred.length > 0 && !tools.some(({ type }) => type === "tool_search")) yield "deferred without tool_search";
  const listed = new Set(tools.filter((tool) => !tool.defer_loading).map(({ name }) => name));
  const found = new Set();
  for (const { entry } of turns) {
    if (entry.type === "additional_tools") {
      if (!isOpenai) yield "additional_tools at another host";
      if (entry.role !== "developer" || !(entry.tools?.length > 0)) yield "additional_tools";
    }
    if (entry.type === "tool_search_output")
      for (const tool of entry.tools) if (tool.defer_loading) found.add(tool.name);
    const isFound = entry.type === "function_call" && found.has(entry.name) && !listed.has(entry.name);
    if (isFound && !entry.namespace) yield "missing namespace";
  }
}
