import type { DynamicStructuredTool } from "@langchain/core/tools";
import { type AnyToolset, type Framework, openBridge, splitArguments, type ToTools } from "../bridge.js";
import { toLangChainTool } from "./tool.js";

export type { BridgeOptions, ConnectedBridgeOptions } from "../bridge.js";

const LANGCHAIN: Framework = { name: "LangChain", searches: [], hasApprovals: false };

/**
 * The `tools` of LangChain's `createAgent`, of a chat model's `bindTools` and of a `ToolNode`.
 *
 * @example
 * const tools = toLangChainTools(createToolset(mcpTools, anthropic()), (call) =>
 *   client.callTool({ name: call.name, arguments: call.arguments }),
 * );
 * await createAgent({ model, tools }).invoke({ messages });
 */
export const toLangChainTools = ((toolset: AnyToolset, ...rest: unknown[]) => {
  const [execute, options] = splitArguments(toolset, rest, 2);
  const bridge = openBridge(LANGCHAIN, toolset, execute, options);
  const listed = bridge.offer().listed();
  return listed.map((tool) => toLangChainTool(tool, bridge));
}) as ToTools<DynamicStructuredTool>;
