export type { CallError, ErrorCode } from "./arguments/refusal.js";
export type { ArgumentsResult } from "./arguments/validate.js";
export type { Change, ChangeCode } from "./base/diagnostics.js";
export { ToolwireError, type ToolwireErrorCode } from "./base/errors.js";
export type { JsonObject } from "./base/json.js";
export type { Limits } from "./base/limits.js";
export type { McpAnnotations, McpResult, McpTool, RunContext } from "./base/mcp.js";
export type { Note, NoteCode } from "./base/notes.js";
export type { ToolInfo } from "./catalog/tool-info.js";
export type { Issue } from "./policy/issues.js";
export type { ToolKind } from "./policy/kind.js";
export type { Override, Overrides, PropertyOverride } from "./policy/overrides.js";
export type { Api, Profile } from "./profile/profile.js";
export type { ResultStore } from "./results/store.js";
export type { Card } from "./search/card.js";
export type { Embed } from "./search/embeddings.js";
export { type AdaptedTool, adaptTool, normalizeArguments } from "./tool/adapt.js";
export { defineTool, type LocalTool, type LocalToolOptions } from "./tool/local.js";
export { type AdaptedOutput, adaptOutput, type OutputError, type OutputResult } from "./tool/output.js";
export type {
  Around,
  Call,
  Decision,
  DispatchOptions,
  Execute,
  Outcome,
  Pending,
  Progress,
  RefusedCall,
  RunOptions,
  SearchCall,
  Step,
  StepStatus,
  ToolCall,
} from "./toolset/call.js";
export { createToolset } from "./toolset/create.js";
export type { FindOptions, ForkOptions, SearchOptions, ToolsetOptions } from "./toolset/options.js";
export type { ResponseStream, StreamEvent } from "./toolset/stream.js";
export type { LocalToolset, Toolset } from "./toolset/types.js";
