import { ToolMessage } from "@langchain/core/messages";
import { DynamicStructuredTool, type ToolRunnableConfig } from "@langchain/core/tools";
import { copyJson } from "../../base/json.js";
import type { WireTool } from "../../profile/profile.js";
import { keepMedia, mediaOf, textOf } from "../../results/content.js";
import type { ConvertedTool } from "../../tool/convert.js";
import { takesArguments } from "../../tool/parse.js";
import type { AnyToolset } from "../../toolset/types.js";
import {
  asSent,
  type Bridge,
  type Framework,
  fingerprintNow,
  openBridge,
  splitArguments,
  type ToTools,
} from "../bridge.js";
import { turnOf } from "../turn.js";
import { adapterFor } from "./adapters.js";
import { messageWith, whyHaltedIn } from "./ending.js";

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

/** One tool whose schema goes out as it is, and whose calls go to the toolset. */
function toLangChainTool(shown: ConvertedTool, bridge: Bridge): DynamicStructuredTool {
  const { definition, conversion } = shown;
  const { name, description, strict } = definition;
  const parameters = copyJson(conversion.schema) as WireTool["parameters"];
  const wire: WireTool = { name, ...(description && { description }), parameters, strict };
  const { extras, toBlock, alwaysEnds } = adapterFor(bridge.offer().provider.envelope, wire);
  const fingerprint = fingerprintNow(bridge.offer(), name);

  const tool = new DynamicStructuredTool({
    name,
    description: description ?? "",
    schema: parameters,
    extras: extras(wire),
    async func(input, _run, config: ToolRunnableConfig = {}) {
      const id = config.toolCall?.id;
      const message = messageWith(id, Reflect.get(config, "state"));
      const halted = message && whyHaltedIn(message, id, takesArguments(shown), alwaysEnds);
      const size = message?.tool_calls?.filter((call) => bridge.offer().get(call.name)).length;
      const turn = message && Object.assign(turnOf(message), { size });
      const call = bridge.decode({ id, name, arguments: asSent(input), halted });
      const {
        outcome,
        content: pieces,
        isError,
      } = await bridge.run(call, { turn, signal: config.signal, fingerprint });
      // No chat model passes `status` on, so the text says it.
      const text = `${isError ? "Error: " : ""}${textOf(keepMedia(pieces, []))}`;
      const content = toBlock && mediaOf(pieces).length > 0 ? pieces.map(toBlock) : text;
      if (id === undefined) return content;
      const status = isError ? "error" : "success";
      return new ToolMessage({ name, tool_call_id: id, status, content, artifact: outcome.result });
    },
  });
  // LangChain would check the arguments against the schema first, and refuse in its own words what toolwire can mend.
  tool.call = tool.call.bind(Object.create(tool, { schema: { value: {} } }));
  return tool as DynamicStructuredTool;
}
