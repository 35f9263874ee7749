// MCP tools in the AI SDK, with tool search: npx tsx examples/ai-sdk.ts
// A scripted stand-in plays the model. With --live, OpenAI does, with the key in OPENAI_API_KEY.
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, isStepCount } from "ai";
import { createToolset, type McpTool } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { openaiResponses } from "toolwire/providers";
import { startStandIn } from "./support/stand-in.js";

const tracker: McpTool[] = [
  {
    name: "list_issues",
    description: "Lists the issues in a release.",
    inputSchema: {
      type: "object",
      properties: {
        release: { type: "string" },
        assignee: { type: ["string", "null"], description: "A user's name, or null for unassigned issues." },
        limit: { type: "integer", minimum: 1, maximum: 50 },
      },
      required: ["release"],
    },
  },
  { name: "get_user", description: "Gives the user who is signed in.", inputSchema: { type: "object" } },
];

const standIn = process.argv.includes("--live")
  ? undefined
  : await startStandIn([
      { calls: [{ name: "tool_search", arguments: { query: "issues in a release", limit: null } }] },
      { calls: [{ name: "tracker__list_issues", arguments: { release: "2.0", assignee: null, limit: 500 } }] },
      { calls: [{ name: "tracker__list_issues", arguments: { release: "2.0", assignee: null, limit: null } }] },
      { text: "Release 2.0 has two issues: ENG-1 and ENG-2." },
    ]);
const openai = createOpenAI(standIn && { baseURL: standIn.url, apiKey: "unused" });

const model = "gpt-5";
const toolset = createToolset({ tracker }, openaiResponses({ model, strict: true }), { search: {} });
const tools = toAiSdkTools(toolset, (call) => {
  // An application would call its MCP client here.
  console.log(`server gets  ${call.name} ${JSON.stringify(call.arguments)}`);
  return { content: [{ type: "text", text: "ENG-1, ENG-2" }] };
});

try {
  const { text, steps } = await generateText({
    model: openai.responses(model),
    prompt: "Which issues are in release 2.0?",
    tools,
    stopWhen: isStepCount(8),
    onLanguageModelCallEnd({ content }) {
      for (const part of content) {
        if (part.type === "tool-call") console.log(`model calls  ${part.toolName} ${JSON.stringify(part.input)}`);
      }
    },
    onToolExecutionEnd({ toolOutput }) {
      if (toolOutput.type === "tool-error") console.log(`model reads  ${toolOutput.error}`);
    },
  });
  console.log(`model says   ${text}\n\n${steps.length} steps. Loaded: ${toolset.loaded.join(", ")}`);
} finally {
  await standIn?.close();
}
