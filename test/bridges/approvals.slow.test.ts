// Each turn waits with one toolset, and goes on through JSON with another.
import { RunState } from "@openai/agents";
import { createToolset } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { toOpenAIAgentsTools } from "toolwire/openai-agents";
import { describe, expect, it, vi } from "vitest";
import { converse } from "../support/ai-sdk.js";
import { profileNamed } from "../support/profiles.js";
import { FRAMEWORKS, talk } from "./frameworks.js";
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
      for (const question of state.getInterruptions()) state[approved ? "approve" : "reject"](question);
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
      const toolsOf = (list) => framework.bridge(createToolset(list, profile, { search, needsApproval }), execute);
      const asked = await framework.ask(target, toolsOf(TOOLS), turns, search?.pair ? undefined : asProviderSearch);
      expect([asked.count, execute.mock.calls]).toEqual([1, []]);
      const { requests } = await framework.answer(target, toolsOf(laterTools), asked.stored, approved);
      expect(JSON.stringify(requests)).not.toContain("toolwire/");
      const ran = execute.mock.calls.map(([call]) => call.arguments);
      return { ran, requests: [...asked.requests, ...requests], last: JSON.stringify(requests[0]) };
    }

    it("waits, and runs once when it is approved", async () => {
      const { ran, requests, last } = await converseWith(true);
      expect([ran, last]).toEqual([[{ limit: 4 }], expect.stringContaining("Listed.")]);
      if (target === "openai-chat") return;
      for (const { tools } of requests) expect(tools).toEqual(requests[0].tools);
      if (search && !search.pair) expect(last).toMatch(/"(tool_reference|tool_search_output)".*"list_issues"/);
    });

    it("does not run when it is declined", async () => {
      expect((await converseWith(false)).ran).toEqual([]);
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
