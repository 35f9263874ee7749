// Each turn waits with one toolset, and goes on through JSON with another.
import { execFile } from "node:child_process";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { RunState } from "@openai/agents";
import { convertToModelMessages, readUIMessageStream, streamText, toUIMessageStream } from "ai";
import { createToolset } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { toOpenAIAgentsTools } from "toolwire/openai-agents";
import { anthropic } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { converse } from "../support/ai-sdk.js";
import { profileNamed } from "../support/profiles.js";
import { aiSdkModel, FRAMEWORKS, talk } from "./frameworks.js";
import { asProviderSearch, say, TOOLS, turn } from "./support.js";

const aiSdk = (streamed) => ({
  bridge: toAiSdkTools,
  async ask(target, tools, turns, edit) {
    const { messages, requests } = await converse(target, turns, { tools, streamed, edit });
    const questions = messages.at(-1).content.filter(({ type }) => type === "tool-approval-request");
    return { stored: JSON.stringify([messages, questions]), count: questions.length, requests };
  },
  answer(target, tools, stored, approved) {
    const [earlier, questions] = JSON.parse(stored);
    const content = questions.map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved }));
    const messages = [{ role: "user", content: "Go on." }, ...earlier, { role: "tool", content }];
    return converse(target, [], { tools, streamed, messages });
  },
});

const agents = {
  bridge: toOpenAIAgentsTools,
  async ask(target, tools, turns, edit) {
    const { result, requests } = await talk(FRAMEWORKS["the Agents SDK"], target, tools, turns, edit);
    return { stored: result.state.toString(), count: result.interruptions.length, requests };
  },
  answer(target, tools, stored, approved) {
    async function resume(agent) {
      const state = await RunState.fromString(agent, stored);
      for (const question of state.getInterruptions())
        state[approved ? "approve" : "reject"](question, { message: "Not now." });
      return state;
    }
    return talk(FRAMEWORKS["the Agents SDK"], target, tools, [], undefined, { resume });
  },
};

const padded = { assignee: null, limit: "4" };
const search = turn("tool_search", { query: "list_issues" });
const ROADS = {
  directly: [undefined, [turn("list_issues", padded)]],
  "after a search": [{}, [search, turn("list_issues", padded)]],
  "through the pair": [{ pair: true }, [search, turn("tool_call", { name: "list_issues", arguments: padded })]],
};

describe.each([
  ["generateText", "anthropic", aiSdk(false)],
  ["streamText", "anthropic", aiSdk(true)],
  ["generateText", "openaiResponses", aiSdk(false)],
  ["streamText", "openaiResponses", aiSdk(true)],
  ["generateText", "openaiChat", aiSdk(false)],
  ["the Agents SDK", "openaiResponses", agents],
  ["the Agents SDK", "openaiChat", agents],
])("%s on %s", (_, label, framework) => {
  const { profile, target } = profileNamed(label);

  describe.each(Object.entries(ROADS))("a call %s", (_road, [search, turns]) => {
    async function converseWith(approved, laterTools = TOOLS) {
      const execute = vi.fn(() => say("Listed."));
      const needsApproval = (call) => call.name === "list_issues" && call.arguments.limit === 4;
      const heard = [];
      const onOutcome = (outcome) => outcome.call.search || heard.push(outcome);
      const toolsOf = (list) =>
        framework.bridge(createToolset(list, profile, { search, needsApproval, onOutcome }), execute);
      const asked = await framework.ask(target, toolsOf(TOOLS), turns, search?.pair ? undefined : asProviderSearch);
      expect([asked.count, execute.mock.calls]).toEqual([1, []]);
      const { requests } = await framework.answer(target, toolsOf(laterTools), asked.stored, approved);
      expect(JSON.stringify(requests)).not.toContain("toolwire/");
      const ran = execute.mock.calls.map(([call]) => call.arguments);
      return { ran, heard, requests: [...asked.requests, ...requests], last: JSON.stringify(requests[0]) };
    }

    it("waits, and runs once when it is approved", async () => {
      const { ran, heard, requests, last } = await converseWith(true);
      expect(heard).toMatchObject([{ result: say("Listed.") }]);
      expect([ran, last]).toEqual([[{ limit: 4 }], expect.stringContaining("Listed.")]);
      if (target === "openai-chat") return;
      for (const { tools } of requests) expect(tools).toEqual(requests[0].tools);
      if (search && !search.pair) expect(last).toMatch(/"(tool_reference|tool_search_output)".*"list_issues"/);
    });

    it("does not run when it is declined", async () => {
      const { ran, heard } = await converseWith(false);
      expect(ran).toEqual([]);
      // The AI SDK answers a denied call without a word to its tool.
      const declined = { call: expect.objectContaining({ arguments: { limit: 4 } }), reason: "Not now." };
      expect(heard).toEqual(framework === agents ? [declined] : []);
    });

    it("does not run when its tool has changed since the question", async () => {
      const changed = [{ ...TOOLS[0], description: "Lists issues, and closes them." }, ...TOOLS.slice(1)];
      const { ran, last } = await converseWith(true, changed);
      expect([ran, last]).toEqual([[], expect.stringContaining("has changed")]);
    });
  });
});

it("the AI SDK's own toolApproval cannot drop an approval", async () => {
  const execute = vi.fn();
  const toolset = createToolset(TOOLS, profileNamed("anthropic").profile, { needsApproval: ["get_me"] });
  const options = { tools: toAiSdkTools(toolset, execute), toolApproval: () => undefined };
  const { requests } = await converse("anthropic", [turn("get_me")], options);
  expect(JSON.stringify(requests[1].messages)).toContain("nobody was asked");
  expect(execute).not.toHaveBeenCalled();
});

it("a question keeps its fingerprint through the AI SDK's UI messages", async () => {
  const execute = vi.fn(() => say("Listed."));
  const toolsOf = (list) => toAiSdkTools(createToolset(list, anthropic(), { needsApproval: ["*"] }), execute);
  const loop = async (tools, target, connection) => {
    const { stream } = streamText({ model: aiSdkModel(target, connection), prompt: "Go on.", tools });
    const versions = await Readable.from(
      readUIMessageStream({ stream: toUIMessageStream({ stream, tools }) }),
    ).toArray();
    return JSON.parse(JSON.stringify(versions.at(-1)));
  };
  const { result: message } = await talk({ loop }, "anthropic", toolsOf(TOOLS), [turn("list_issues", padded)]);
  const part = message.parts.at(-1);
  Object.assign(part, { state: "approval-responded", approval: { ...part.approval, approved: true } });
  const counts = [];
  for (const tools of [toolsOf([{ ...TOOLS[0], description: "Closes issues." }]), toolsOf(TOOLS)]) {
    const answered = await convertToModelMessages([message], { tools });
    await converse("anthropic", [], { tools, messages: [{ role: "user", content: "Go on." }, ...answered] });
    counts.push(execute.mock.calls.length);
  }
  expect(counts).toEqual([0, 1]);
});

it("the Agents SDK's alwaysApprove holds for later calls, and its state can be stored twice", async () => {
  const execute = vi.fn(() => say("Sent."));
  const { profile, target } = profileNamed("openaiResponses");
  const tools = () => toOpenAIAgentsTools(createToolset(TOOLS, profile, { needsApproval: ["*"] }), execute);
  const resumed = (stored, turns, decide) => {
    const resume = async (agent) => {
      const state = await RunState.fromString(agent, stored);
      decide?.(state, state.getInterruptions()[0]);
      return state;
    };
    const otherIds = (text) => text.replaceAll("_1_0", "_2_0");
    return talk(FRAMEWORKS["the Agents SDK"], target, tools(), turns, otherIds, { resume });
  };
  const { stored } = await agents.ask(target, tools(), [turn("send_mail", { to: "a" })]);
  const again = (await resumed(stored, [])).result.state.toString();
  expect(execute).not.toHaveBeenCalled();
  await resumed(again, [turn("send_mail", { to: "b" })], (state, asked) =>
    state.approve(asked, { alwaysApprove: true }),
  );
  expect(execute.mock.calls.map(([call]) => call.arguments.to)).toEqual(["a", "b"]);
});

it("a call to a tool that a search found is resumed in another process, unless the tool has changed", async () => {
  const { profile, target } = profileNamed("openaiResponses");
  const stored = [];
  for (const framework of [aiSdk(false), agents]) {
    const tools = framework.bridge(createToolset(TOOLS, profile, { search: {}, needsApproval: ["*"] }), say);
    stored.push((await framework.ask(target, tools, ROADS["after a search"][1], asProviderSearch)).stored);
  }
  const resuming = promisify(execFile)(process.execPath, ["--import", "tsx", "test/bridges/resume.ts"]);
  resuming.child.stdin.end(JSON.stringify(stored));
  const ran = [{ limit: 4 }, { limit: 4 }];
  expect(JSON.parse((await resuming).stdout)).toEqual({ same: ran, changed: [] });
});
