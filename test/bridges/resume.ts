// The second process of approvals.slow.test.ts. It approves two stored turns, and prints the arguments that ran.
import { json } from "node:stream/consumers";
import { Agent, OpenAIResponsesModel, Runner, RunState, setTracingDisabled } from "@openai/agents";
import OpenAI from "openai";
import { createToolset } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { toOpenAIAgentsTools } from "toolwire/openai-agents";
import { openaiResponses } from "toolwire/providers";
import { startStandIn } from "../../examples/support/stand-in.js";
import { converse } from "../support/ai-sdk.js";
import { say, TOOLS } from "./support.js";

setTracingDisabled(true);
const [ofAiSdk, ofAgents] = await json(process.stdin);
const lists = { same: TOOLS, changed: [{ ...TOOLS[0], description: "Closes issues." }] };
const ran = { same: [], changed: [] };

for (const [label, list] of Object.entries(lists)) {
  const toolset = () => createToolset(list, openaiResponses(), { search: {}, needsApproval: ["*"] });
  const execute = (call) => say(`Call ${ran[label].push(call.arguments)}`);

  const [earlier, [{ approvalId }]] = JSON.parse(ofAiSdk);
  const answer = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
  const messages = [{ role: "user", content: "Go on." }, ...earlier, answer];
  await converse("openai-responses", [], { tools: toAiSdkTools(toolset(), execute), messages });

  const standIn = await startStandIn([{ text: "Done." }]);
  const model = new OpenAIResponsesModel(new OpenAI({ baseURL: standIn.url, apiKey: "unused" }), "gpt-5");
  const agent = new Agent({ name: "Helper", model, tools: toOpenAIAgentsTools(toolset(), execute) });
  const state = await RunState.fromString(agent, ofAgents);
  state.approve(state.getInterruptions()[0]);
  await new Runner({ tracingDisabled: true }).run(agent, state);
  await standIn.close();
}
console.log(JSON.stringify(ran));
