import type { ToolSet } from "ai";
import { cached } from "../../base/cache.js";
import { requireOption, requireRecord } from "../../base/errors.js";
import { isObject } from "../../base/json.js";
import { quote } from "../../base/text.js";
import type { Api } from "../../profile/profile.js";
import type { ConvertedTool } from "../../tool/convert.js";
import type { Execute } from "../../toolset/call.js";
import type { AnyToolset, ConnectedToolset, LocalToolset, Toolset } from "../../toolset/types.js";
import {
  type Bridge,
  type BridgeOptions,
  type ConnectedBridgeOptions,
  type Framework,
  openBridge,
  splitArguments,
} from "../bridge.js";
import { liveRecord } from "./live-record.js";
import { type AiSdkTool, toAiSdkTool } from "./tool.js";

export { moveMessages } from "./move.js";
export type { BridgeOptions, ConnectedBridgeOptions };

const AI_SDK: Framework = { name: "the AI SDK", searches: ["deferred", "additional", "append"], hasApprovals: true };

/**
 * The `tools` of the AI SDK's `generateText` and `streamText`. They follow the toolset from step to step, so with a
 * search, pass the application's own tools as `own` instead of spreading the two together.
 *
 * @example
 * const tools = toAiSdkTools(createToolset(mcpTools, anthropic()), (call) =>
 *   client.callTool({ name: call.name, arguments: call.arguments }),
 * );
 * await generateText({ model, prompt, tools, stopWhen: isStepCount(10) });
 */
export function toAiSdkTools<Server, Search, Own extends ToolSet = Record<never, never>, Remote = Server>(
  toolset: Toolset<Api, Server, Search, Remote>,
  execute: Execute<Remote>,
  own?: Own,
  options?: BridgeOptions<Server>,
): Own & Record<string, AiSdkTool>;
/**
 * The same for a connected toolset, which sends each call to its server itself.
 *
 * @example
 * const tools = toAiSdkTools(await connectToolset({ linear, github }, anthropic()));
 */
export function toAiSdkTools<Server, Search, Own extends ToolSet = Record<never, never>>(
  toolset: ConnectedToolset<Api, Server, Search>,
  own?: Own,
  options?: ConnectedBridgeOptions<Server>,
): Own & Record<string, AiSdkTool>;
/** The same for local tools alone, which run themselves. */
export function toAiSdkTools<Server, Search, Own extends ToolSet = Record<never, never>>(
  toolset: LocalToolset<Api, Server, Search>,
  execute?: undefined,
  own?: Own,
  options?: BridgeOptions<Server>,
): Own & Record<string, AiSdkTool>;
export function toAiSdkTools(toolset: AnyToolset, ...rest: unknown[]): object {
  const [execute, own, options] = splitArguments(toolset, rest, 3);
  return toolsOf(openBridge(AI_SDK, toolset, execute, options), own);
}

function toolsOf(bridge: Bridge, own: unknown): object {
  const { offer } = bridge;
  const toolFor = cached((tool: ConvertedTool) => toAiSdkTool(tool, bridge));
  const find = (name: string): AiSdkTool | undefined => {
    const tool = offer().get(name)?.shown;
    return tool && toolFor(tool);
  };

  requireOption(own === undefined || isObject(own), "Your own tools must be an object, with one for each name.");
  if (own) requireRecord(own, "Your own tools");
  const fixed = { ...own };
  for (const [name, tool] of Object.entries(fixed)) {
    requireOption(
      typeof tool !== "function",
      `${quote(name)} is a function, and not one of your own tools. Options come after those: pass {} for none.`,
    );
    requireOption(!find(name), `The toolset has a tool named ${quote(name)} too. Give yours another name.`);
  }
  if (offer().search === "append" || offer().search === "additional") {
    const message =
      "A copy of these tools would never get those that tool_search loads. Do not spread them: pass your own tools to toAiSdkTools as its last argument, or the last before its options.";
    // A spread reads symbol keys, and `Object.entries` does not.
    Object.defineProperty(fixed, Symbol("toolwire.live"), {
      enumerable: true,
      get: () => requireOption(false, message),
    });
  }
  const inRequest = (): ConvertedTool[] => (offer().defers ? offer().requireRoom().flat() : offer().listed());
  return liveRecord(fixed, () => inRequest().map(({ wireName }) => wireName), find);
}
