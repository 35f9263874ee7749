import type { McpResult, McpTool } from "toolwire";

export declare const tool: McpTool;
export declare const servers: { linear: McpTool[]; github: McpTool[] };
export declare const model: string;
export declare function execute(): Promise<McpResult>;

/** Only for identical types, so that neither `any` nor `never` passes for another. */
export type Same<Left, Right> =
  (<T>() => T extends Left ? 1 : 2) extends <T>() => T extends Right ? 1 : 2 ? true : false;
