import { isObject } from "../base/json.js";
import { SchemaError } from "../base/notes.js";
import type { ParsedTool } from "./parse.js";

/** Throws `SchemaError` for a tool that a server lists, but not for a model's ordinary call. */
export function requireForModels(tool: ParsedTool): void {
  const { _meta, execution } = tool.source;
  const visibility = isObject(_meta) && isObject(_meta.ui) ? _meta.ui.visibility : undefined;
  if (Array.isArray(visibility) && !visibility.includes("model")) {
    throw new SchemaError("tool-app-only", 'its _meta.ui.visibility does not list "model".');
  }
  if (isObject(execution) && execution.taskSupport === "required") {
    throw new SchemaError("tool-task-only", "it can only run as an MCP task, so every plain call would fail.");
  }
}
