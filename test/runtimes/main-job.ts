// The main job, on every profile. It uses nothing but the language, so that any runtime can run it.
import { createToolset, ToolwireError } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { moveHistory } from "toolwire/history";
import { connectToolset } from "toolwire/mcp";
import { toOpenAIAgentsTools } from "toolwire/openai-agents";
import { anthropic, openaiChat } from "toolwire/providers";
import { auditTools } from "toolwire/testing";
import { definitionsIn, eightProfiles, furtherApis, responseWith } from "../support/profiles.js";

const listIssues = {
  name: "list_issues",
  description: "Lists issues.",
  inputSchema: {
    type: "object",
    properties: { team: { type: "string", pattern: "^[A-Z]+$" }, assignee: { type: "string" } },
    required: ["team"],
  },
};

/** One pixel. */
const GIF = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";

function same(actual, expected) {
  const [got, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (got !== wanted) throw new Error(`Expected ${wanted}, got ${got}`);
}

function thrownBy(mistake) {
  try {
    mistake();
  } catch (error) {
    return error;
  }
}

function convert() {
  return [...eightProfiles, ...furtherApis].map(({ profile, target }) => {
    const search = { pinned: ["list_issues"], native: false };
    const toolset = createToolset({ linear: [listIssues] }, profile, { search });
    same(definitionsIn(toolset.tools).length, 2);
    // Only the stemmer finds "Lists" by "listing".
    same(toolset.search("listing").length, 1);
    return { toolset, target };
  });
}

async function decode(converted) {
  const received = [];
  const execute = (call) => {
    received.push(call.arguments);
    return { content: [] };
  };
  const call = (team) => ({ name: "linear__list_issues", arguments: { team, assignee: null } });
  for (const { toolset, target } of converted) {
    const replies = await toolset.dispatch(responseWith(target, [call("eng"), call("ENG")]), execute);
    same(received.splice(0), [{ team: "ENG" }]);
    same(JSON.stringify(replies).includes("/team"), true);
  }

  const client = { request: async () => ({ tools: [listIssues] }), callTool: execute };
  const tools = toAiSdkTools(await connectToolset({ linear: client }, anthropic()));
  await tools.linear__list_issues.execute(call("ENG").arguments, { toolCallId: "1" });
  same(received, [{ team: "ENG" }]);

  const mistakes = [
    () => anthropic({ wrong: true }),
    () => toAiSdkTools({}),
    () => toOpenAIAgentsTools({}),
    () => moveHistory([], {}),
    () => auditTools([], { wrong: true }),
  ];
  for (const mistake of mistakes) same(thrownBy(mistake) instanceof ToolwireError, true);
}

/** A turn on one API, with an image for a result, and then that history on another. */
async function move() {
  const [from, to] = [openaiChat(), anthropic()].map((profile) => createToolset([listIssues], profile));
  const response = responseWith("openai-chat", [{ name: "list_issues", arguments: { team: "ENG", assignee: null } }]);
  const { items } = await from.step(response, () => ({
    content: [{ type: "image", mimeType: "image/png", data: GIF }],
  }));
  const moved = JSON.stringify(moveHistory([{ role: "user", content: "Which?" }, ...items], { from, to }).history);
  same([moved.includes('"input":{"team":"ENG"}'), moved.includes('"media_type":"image/gif"')], [true, true]);
}

/** A streamed turn that waits for approval, and whose long result is cut and stored. */
async function stream() {
  const toolset = createToolset([listIssues], openaiChat(), { needsApproval: ["list_issues"], readResult: true });
  const chunk = (call, finish_reason) => ({
    choices: [{ index: 0, delta: { tool_calls: [{ index: 0, ...call }] }, finish_reason }],
  });
  const events = toolset.stream([
    chunk({ id: "a", function: { name: "list_issues", arguments: '{"assignee":"Zoë' } }, null),
    chunk({ function: { arguments: '","team":"ENG"}' } }, "tool_calls"),
  ]);
  const previews = [];
  for await (const event of events) previews.push({ ...event.arguments });
  same([previews[1], previews.at(-1)], [{ assignee: "Zoë" }, { assignee: "Zoë", team: "ENG" }]);

  const execute = () => ({ content: [{ type: "text", text: "x".repeat(100_000) }] });
  const { pending } = await toolset.step(await events.response(), execute);
  const { items } = await toolset.resume(JSON.parse(JSON.stringify(pending)), [true], execute);
  same([items[1].content.length <= 50_000, items[1].content.includes("read_result")], [true, true]);
}

function canGenerateCode() {
  try {
    return new Function("return true")();
  } catch {
    return false;
  }
}

/** Says whether code generation was banned, so that a test of that cannot pass where it is allowed. */
export async function mainJob() {
  await decode(convert());
  await move();
  await stream();
  return canGenerateCode() ? "converted and decoded" : "converted and decoded, with code generation banned";
}
