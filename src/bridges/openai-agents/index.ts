import type { FunctionTool, HostedTool, ToolOutputFileContent, ToolOutputImage, ToolOutputText } from "@openai/agents";
import { copyJson } from "../../base/json.js";
import type { CallPart } from "../../messages/message.js";
import { whyHalted } from "../../messages/turn.js";
import { type Content, dataUrl, mediaOf, PDF_NAME, textOf } from "../../results/content.js";
import type { ConvertedTool } from "../../tool/convert.js";
import type { ToolCall } from "../../toolset/call.js";
import { namesFoundBy } from "../../toolset/reply.js";
import type { AnyToolset } from "../../toolset/types.js";
import { asSent, type Bridge, type Framework, openBridge, searchOf, splitArguments, type ToTools } from "../bridge.js";
import { endTurn, turnOf } from "../turn.js";
import { closeQuestion, decisionOn, openQuestion, openQuestions } from "./approvals.js";

export type { BridgeOptions, ConnectedBridgeOptions } from "../bridge.js";

const AGENTS_SDK: Framework = { name: "the Agents SDK", searches: ["additional", "append"], hasApprovals: true };

/**
 * The `tools` of an `Agent` in OpenAI's Agents SDK. A call that needs approval is among the run's `interruptions`.
 *
 * @example
 * const tools = toOpenAIAgentsTools(createToolset(mcpTools, openaiResponses()), (call) =>
 *   client.callTool({ name: call.name, arguments: call.arguments }),
 * );
 * await run(new Agent({ name: "Helper", tools }), prompt);
 */
export const toOpenAIAgentsTools = ((toolset: AnyToolset, ...rest: unknown[]) => {
  const [execute, options] = splitArguments(toolset, rest, 2);
  const bridge = openBridge(AGENTS_SDK, toolset, execute, options);
  const offer = bridge.offer();
  const listed = offer.listed();
  const tools = [...new Set([...listed, ...offer.allowed()])].map((tool) => toFunctionTool(tool, bridge));
  if (searchOf(offer) !== "additional") return tools;
  return [toSearchTool(listed[0] as ConvertedTool, tools, bridge), ...tools.slice(1)];
}) as ToTools<FunctionTool, HostedTool>;

/** What the SDK's `toolSearchTool({ execution: "client", execute })` gives. */
function toSearchTool({ definition }: ConvertedTool, tools: FunctionTool[], bridge: Bridge): HostedTool {
  const { name, description, parameters } = definition;
  async function execute({ toolCall }: { toolCall: { arguments?: unknown } }): Promise<FunctionTool[]> {
    const { outcome } = await bridge.run(bridge.decode({ name, arguments: asSent(toolCall.arguments) }), {});
    return namesFoundBy(outcome).flatMap((found) => tools.filter((tool) => tool.name === found && tool.deferLoading));
  }
  const providerData = { type: "tool_search", name: "tool_search", execution: "client", description, parameters };
  // The SDK keeps `execute` under a symbol, of which each of its builds has its own, and none is imported here.
  return new Proxy<HostedTool>(
    { type: "hosted_tool", name: "tool_search", providerData },
    { get: (tool, key) => (String(key) === "Symbol(clientToolSearchExecutor)" ? execute : Reflect.get(tool, key)) },
  );
}

/** Not made by the SDK's `tool()`, which turns a name's hyphens into underscores, and rewrites a strict schema. */
function toFunctionTool(first: ConvertedTool, bridge: Bridge): FunctionTool {
  const name = first.wireName;
  // The SDK reads these for each request, so they follow a refresh.
  const current = (): ConvertedTool => bridge.offer().get(name)?.shown ?? first;
  const isDeferred = searchOf(bridge.offer()) === "additional" && !bridge.offer().isListed(name);
  const { hasApprovals } = bridge.offer().settings.permissions;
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
    ...(isDeferred && { deferLoading: true }),
    // The SDK asks this before each request, and when it opens a stored run.
    async isEnabled(context) {
      endTurn(context);
      for (const question of hasApprovals ? openQuestions(context, name) : []) {
        // The new toolset of a stored run may not have loaded the tool that waits.
        if (!isDeferred) bridge.offer().load(name);
        const decision = decisionOn(context, question);
        if (decision === true || decision === undefined) continue;
        closeQuestion(context, question);
        await bridge.run(bridge.decode(question), { decision });
      }
      return bridge.offer().get(name) !== undefined && (isDeferred || bridge.offer().isListed(name));
    },
    async needsApproval(context, input, id) {
      turnOf(context).size++;
      const written = { id, name, arguments: asSent(input) };
      const call = hasApprovals && bridge.decode(written);
      if (!call || !(await bridge.needsApproval(call))) return false;
      openQuestion(context, { ...written, fingerprint: (call as ToolCall).fingerprint });
      return true;
    },
    async invoke(context, text, { toolCall, signal } = {}) {
      const { callId: id, status } = toolCall ?? {};
      // Of how the response ended, a tool is told only the status of its own call.
      const part: CallPart = { type: "call", id, name, arguments: text };
      if (status === "incomplete") part.unfinished = status;
      const halted = whyHalted(part, { ending: "finished", reason: "", calls: [] }, { takesArguments: () => true });
      const call = bridge.decode({ id, name, arguments: text, halted });
      const question = openQuestions(context, name).find((asked) => asked.id === id);
      if (question) closeQuestion(context, question);
      const approval = {
        decision: decisionOn(context, { id, name }) === true || undefined,
        fingerprint: question?.fingerprint,
      };
      const { content, isError } = await bridge.run(call, { turn: turnOf(context), signal, ...approval });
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
