import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { DynamicStructuredTool, type ToolRunnableConfig } from "@langchain/core/tools";
import { copyJson, isObject } from "../../base/json.js";
import type { WireTool } from "../../profile/profile.js";
import { mediaOf, textOf } from "../../results/content.js";
import type { ConvertedTool } from "../../tool/convert.js";
import type { Call } from "../../toolset/call.js";
import type { Bridge } from "../bridge.js";
import { adapterFor } from "./adapters.js";

/** One tool whose schema goes out as it is, and whose calls go to the toolset. */
export function toLangChainTool({ definition, conversion }: ConvertedTool, bridge: Bridge): DynamicStructuredTool {
  const { name, description, strict } = definition;
  const parameters = copyJson(conversion.schema) as WireTool["parameters"];
  const wire: WireTool = { name, ...(description && { description }), parameters, strict };
  const { extras, toBlock } = adapterFor(bridge.offer().provider.envelope, wire);

  const tool = new DynamicStructuredTool({
    name,
    description: description ?? "",
    schema: parameters,
    extras: extras(wire),
    async func(input, _run, config: ToolRunnableConfig = {}) {
      const id = config.toolCall?.id;
      const call = unlessCutOff(bridge.decode(name, input, id), config);
      const outcome = await bridge.run(call, config.signal);
      const { content: pieces, isError } = bridge.show(outcome, toBlock ? undefined : []);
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

const CUT_OFF = /length|max_tokens|exceeded|incomplete|filter|refusal|safety/i;

/** LangChain completes the JSON of a call that was cut off, and runs it. An agent's state shows how the response ended. */
function unlessCutOff(call: Call, config: object): Call {
  const { id, wireName } = call;
  const messages = "state" in config && isObject(config.state) ? config.state.messages : undefined;
  const message = Array.isArray(messages) ? messages.findLast((one) => AIMessage.isInstance(one)) : undefined;
  if (!message || message.tool_calls?.at(-1)?.id !== id) return call;
  const { finish_reason, stop_reason, status } = { ...message.additional_kwargs, ...message.response_metadata };
  if (!CUT_OFF.test(String(finish_reason ?? stop_reason ?? status))) return call;
  const advice = "The tool was not run, because the response was cut off. Send the whole call again.";
  return { id, wireName, ok: false, error: { code: "incomplete", message: advice, issues: [] } };
}
