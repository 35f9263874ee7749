import type { ToolSet } from "ai";
import { cached } from "../../base/cache.js";
import { requireOption } from "../../base/errors.js";
import { isObject } from "../../base/json.js";
import { quote } from "../../base/text.js";
import type { Api } from "../../profile/profile.js";
import type { Execute } from "../../toolset/call.js";
import { internalsOf, type ToolDefinition } from "../../toolset/internal.js";
import type { ConnectedToolset, Toolset } from "../../toolset/toolset.js";
import { forbidCopies, liveRecord } from "./live-record.js";
import { type AiSdkTool, type Settle, toAiSdkTool } from "./tool.js";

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
export function toAiSdkTools<Server, Search, Own extends ToolSet = Record<never, never>>(
  toolset: Toolset<Api, Server, Search>,
  execute: Execute<Server>,
  own?: Own,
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
): Own & Record<string, AiSdkTool>;
export function toAiSdkTools(toolset: Toolset | ConnectedToolset<Api, string | undefined>, ...rest: unknown[]): object {
  requireOption(
    internalsOf(toolset).search !== "native",
    "Native tool search does not work through the AI SDK. Leave out search.native, and toolwire loads the tools itself.",
  );
  if ("refresh" in toolset) {
    requireOption(typeof rest[0] !== "function", "A connected toolset routes its own calls, so it takes no execute.");
    return toolsOf(toolset, rest[0], (sent, context) => toolset.run(toolset.decode(sent), context));
  }
  const execute = rest[0] as Execute<string | undefined>;
  requireOption(typeof execute === "function", "execute must be a function that sends a call to its server.");
  return toolsOf(toolset, rest[1], (sent, context) => toolset.run(toolset.decode(sent), execute, context));
}

function toolsOf(toolset: object, own: unknown, settle: Settle): object {
  const { provider, search, offered, definition } = internalsOf(toolset);
  const toolFor = cached((tool: ToolDefinition) => toAiSdkTool(tool, provider.envelope, settle));
  const find = (name: string): AiSdkTool | undefined => {
    const tool = definition(name);
    return tool && toolFor(tool);
  };

  requireOption(own === undefined || isObject(own), "Your own tools must be an object, with one for each name.");
  const fixed = { ...own };
  for (const name of Object.keys(fixed)) {
    requireOption(!find(name), `The toolset has a tool named ${quote(name)} too. Give yours another name.`);
  }
  if (search === "on") {
    forbidCopies(
      fixed,
      "A copy of these tools would never get those that tool_search loads. Do not spread them: pass your own tools to toAiSdkTools as its last argument.",
    );
  }
  return liveRecord(fixed, offered, find);
}
