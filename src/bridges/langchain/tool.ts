import { ToolMessage } from "@langchain/core/messages";
import { DynamicStructuredTool, type ToolRunnableConfig } from "@langchain/core/tools";
import { copyJson } from "../../base/json.js";
import type { WireTool } from "../../profile/profile.js";
import { mediaOf, textOf } from "../../results/content.js";
import type { ConvertedTool } from "../../tool/convert.js";
import { takesArguments } from "../../tool/parse.js";
import { asSent, type Bridge, fingerprintNow } from "../bridge.js";
import { adapterFor } from "./adapters.js";
import { whyHaltedIn } from "./ending.js";

/** One tool whose schema goes out as it is, and whose calls go to the toolset. */
export function toLangChainTool(shown: ConvertedTool, bridge: Bridge): DynamicStructuredTool {
  const { definition, conversion } = shown;
  const { name, description, strict } = definition;
  const parameters = copyJson(conversion.schema) as WireTool["parameters"];
  const wire: WireTool = { name, ...(description && { description }), parameters, strict };
  const { extras, toBlock } = adapterFor(bridge.offer().provider.envelope, wire);
  const fingerprint = fingerprintNow(bridge.offer(), name);

  const tool = new DynamicStructuredTool({
    name,
    description: description ?? "",
    schema: parameters,
    extras: extras(wire),
    async func(input, _run, config: ToolRunnableConfig = {}) {
      const id = config.toolCall?.id;
      const halted = whyHaltedIn(Reflect.get(config, "state"), id, takesArguments(shown));
      const call = bridge.decode({ id, name, arguments: asSent(input), halted });
      const circumstances = { signal: config.signal, fingerprint };
      const { outcome, content: pieces, isError } = await bridge.run(call, circumstances, toBlock ? undefined : []);
      // No chat model passes `status` on, so the text says it.
      const text = `${isError ? "Error: " : ""}${textOf(pieces)}`;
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
