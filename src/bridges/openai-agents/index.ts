import type { FunctionTool, ToolOutputFileContent, ToolOutputImage, ToolOutputText } from "@openai/agents";
import { copyJson } from "../../base/json.js";
import type { Api } from "../../profile/profile.js";
import { type Content, dataUrl, mediaOf, PDF_NAME, textOf } from "../../results/content.js";
import type { ConvertedTool } from "../../tool/convert.js";
import type { Execute } from "../../toolset/call.js";
import type { ConnectedToolset, LocalToolset, Toolset } from "../../toolset/types.js";
import {
  type AnyToolset,
  type Bridge,
  type BridgeOptions,
  type ConnectedBridgeOptions,
  openBridge,
  splitArguments,
} from "../bridge.js";

export type { BridgeOptions, ConnectedBridgeOptions };

/**
 * The `tools` of an `Agent` in OpenAI's Agents SDK. With a search, each is enabled once it is loaded.
 *
 * @example
 * const tools = toOpenAIAgentsTools(createToolset(mcpTools, openaiResponses()), (call) =>
 *   client.callTool({ name: call.name, arguments: call.arguments }),
 * );
 * await run(new Agent({ name: "Helper", tools }), prompt);
 */
export function toOpenAIAgentsTools<Server, Search, Remote>(
  toolset: Toolset<Api, Server, Search, Remote>,
  execute: Execute<Remote>,
  options?: BridgeOptions<Server>,
): FunctionTool[];
/** The same for a connected toolset, which sends each call to its server itself. */
export function toOpenAIAgentsTools<Server, Search>(
  toolset: ConnectedToolset<Api, Server, Search>,
  options?: ConnectedBridgeOptions<Server>,
): FunctionTool[];
/** The same for local tools alone, which run themselves. */
export function toOpenAIAgentsTools<Server, Search>(
  toolset: LocalToolset<Api, Server, Search>,
  execute?: undefined,
  options?: BridgeOptions<Server>,
): FunctionTool[];
export function toOpenAIAgentsTools(toolset: AnyToolset, ...rest: unknown[]): FunctionTool[] {
  const [execute, options] = splitArguments(toolset, rest, 2);
  const bridge = openBridge("the Agents SDK", toolset, execute, options);
  const tools = new Set([...bridge.offer().listed(), ...bridge.offer().allowed()]);
  return [...tools].map((tool) => toFunctionTool(tool, bridge));
}

/** Not made by the SDK's `tool()`, which turns a name's hyphens into underscores, and rewrites a strict schema. */
function toFunctionTool(first: ConvertedTool, bridge: Bridge): FunctionTool {
  const name = first.wireName;
  // The SDK reads these for each request, so they follow a refresh.
  const current = (): ConvertedTool => bridge.offer().get(name)?.shown ?? first;
  return {
    type: "function",
    name,
    get description() {
      return current().definition.description ?? "";
    },
    get parameters() {
      return copyJson(current().conversion.schema) as unknown as FunctionTool["parameters"];
    },
    get strict() {
      return current().definition.strict;
    },
    isEnabled: async () => bridge.offer().get(name) !== undefined && bridge.offer().isListed(name),
    needsApproval: async () => false,
    async invoke(_context, text, details) {
      const call = bridge.decodeText(name, text, details?.toolCall?.callId);
      const { content, isError } = bridge.show(await bridge.run(call, details?.signal));
      // A throw would end the run, and a result has no flag for errors.
      if (isError) return `Error: ${textOf(content)}`;
      return mediaOf(content).length > 0 ? content.map(toOutput) : textOf(content);
    },
  };
}

function toOutput(piece: Content): ToolOutputText | ToolOutputImage | ToolOutputFileContent {
  if (typeof piece === "string") return { type: "text", text: piece };
  if (piece.image) return { type: "image", image: dataUrl(piece) };
  return { type: "file", file: { data: piece.data, mediaType: piece.mimeType, filename: PDF_NAME } };
}
