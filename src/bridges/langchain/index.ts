import type { DynamicStructuredTool } from "@langchain/core/tools";
import { requireOption } from "../../base/errors.js";
import type { Api } from "../../profile/profile.js";
import type { Execute } from "../../toolset/call.js";
import { conversationOf } from "../../toolset/toolset.js";
import type { ConnectedToolset, LocalToolset, Toolset } from "../../toolset/types.js";
import {
  type AnyToolset,
  type BridgeOptions,
  type ConnectedBridgeOptions,
  openBridge,
  splitArguments,
} from "../bridge.js";
import { toLangChainTool } from "./tool.js";

export type { BridgeOptions, ConnectedBridgeOptions };

/**
 * The `tools` of LangChain's `createAgent`, of a chat model's `bindTools` and of a `ToolNode`.
 *
 * @example
 * const tools = toLangChainTools(createToolset(mcpTools, anthropic()), (call) =>
 *   client.callTool({ name: call.name, arguments: call.arguments }),
 * );
 * await createAgent({ model, tools }).invoke({ messages });
 */
export function toLangChainTools<Server, Search, Remote>(
  toolset: Toolset<Api, Server, Search, Remote>,
  execute: Execute<Remote>,
  options?: BridgeOptions<Server>,
): DynamicStructuredTool[];
/** The same for a connected toolset, which sends each call to its server itself. */
export function toLangChainTools<Server, Search>(
  toolset: ConnectedToolset<Api, Server, Search>,
  options?: ConnectedBridgeOptions<Server>,
): DynamicStructuredTool[];
/** The same for local tools alone, which run themselves. */
export function toLangChainTools<Server, Search>(
  toolset: LocalToolset<Api, Server, Search>,
  execute?: undefined,
  options?: BridgeOptions<Server>,
): DynamicStructuredTool[];
export function toLangChainTools(toolset: AnyToolset, ...rest: unknown[]): DynamicStructuredTool[] {
  requireOption(
    !conversationOf(toolset).offer().search,
    "LangChain binds an agent's tools once, so tool_search could load none. Leave out search, and offer fewer tools with allow: toolset.find(task) tells which.",
  );
  const [execute, options] = splitArguments(toolset, rest, 2);
  const bridge = openBridge("LangChain", toolset, execute, options);
  return bridge
    .offer()
    .listed()
    .map((tool) => toLangChainTool(tool, bridge));
}
