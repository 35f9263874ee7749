// Falls back from Claude to GPT in the middle of a tool loop: npx tsx examples/fallback.ts
// Scripted stand-ins play the models, and Claude's fails on its second request. With --live, the providers answer.
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { createToolset, defineTool } from "toolwire";
import { moveHistory } from "toolwire/history";
import { anthropic, openaiResponses } from "toolwire/providers";
import { z } from "zod";
import { openEndpoint } from "./support/model.js";
import { print } from "./support/transcript.js";

const MAX_TURNS = 10;
const first = await openEndpoint([{ calls: [{ name: "update_issue", arguments: { id: 7, assignee: null } }] }]);
const second = await openEndpoint([
  { calls: [{ name: "update_issue", arguments: { id: 8, title: null, assignee: { set_null: true } } }] },
  { text: "Issues 7 and 8 have no assignee now." },
]);
const claude = new Anthropic(first.anthropic);
const openai = new OpenAI(second.openai);

const updateIssue = defineTool({
  name: "update_issue",
  description: "Changes an issue. What is left out stays as it is.",
  input: z.object({ id: z.int(), title: z.string().optional(), assignee: z.string().nullable().optional() }),
  execute(change) {
    print("tool got", JSON.stringify(change));
    return `Issue ${change.id} is saved.`;
  },
});
const claudeTools = createToolset([updateIssue], anthropic());
const gptTools = createToolset([updateIssue], openaiResponses({ strict: true }));

async function runOnClaude(messages: Anthropic.MessageParam[]): Promise<void> {
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const request = { model: "claude-sonnet-5-5", max_tokens: 4096, messages, tools: claudeTools.tools };
    const message = await claude.messages.create(request);
    for (const block of message.content) if (block.type === "text") print("Claude", block.text);
    const { status, items } = await claudeTools.step(message);
    messages.push(...items);
    if (status !== "continue") return;
  }
}

async function runOnGpt(input: OpenAI.Responses.ResponseInput): Promise<void> {
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const response = await openai.responses.create({ model: "gpt-5.5", input, tools: gptTools.tools });
    if (response.output_text) print("GPT", response.output_text);
    const { status, items } = await gptTools.step(response);
    input.push(...items);
    if (status !== "continue") return;
  }
}

const task = "Unassign issues 7 and 8.";
const messages: Anthropic.MessageParam[] = [{ role: "user", content: task }];
print("user", task);
try {
  await runOnClaude(messages);
} catch (error) {
  if (!(error instanceof Anthropic.APIError)) throw error;
  print("Claude failed", `HTTP ${error.status}`);
  const { history, notes } = moveHistory(messages, { from: claudeTools, to: gptTools });
  // Claude cleared the assignee with null. On strict GPT a null means "not set", so the old call is respelled.
  for (const item of history) print("moved", JSON.stringify(item));
  for (const { index, message } of notes) print("note", `entry ${index}: ${message}`);
  await runOnGpt(history);
} finally {
  await Promise.all([first.close(), second.close()]);
}
