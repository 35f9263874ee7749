// Histories under each way in which a search gives its tools.
import { createToolset } from "toolwire";
import { moveHistory, repairHistory } from "toolwire/history";
import { anthropic, bedrockConverse, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { fakeResponse } from "toolwire/testing";
import { describe, expect, it } from "vitest";
import { HISTORY_KEY } from "./judge/view.js";
import { refusals, transcriptOf } from "./judge.js";
import { spell, user } from "./spell.js";
import { TOOLS } from "./support.js";

const MODES = [
  { mode: "references", api: "anthropic", profile: anthropic() },
  { mode: "additional tools", api: "responses", profile: openaiResponses({ strict: true }) },
  { mode: "the pair", api: "converse", profile: bedrockConverse({ family: "claude" }) },
  { mode: "the strict pair", api: "chat", profile: openaiChat({ strict: true }), search: { pair: true } },
  { mode: "appending", api: "gemini", profile: gemini() },
  { mode: "a native search", api: "responses", profile: openaiResponses(), search: { native: true } },
];
const open = ({ profile, search = {} }) => createToolset(TOOLS, profile, { search });
const SEARCH = { name: "tool_search", arguments: { query: "save_issue" } };
const SAVE = { name: "save_issue", arguments: { id: 7, assignee: null, fields: { size: 3 } } };

async function played(side, turns, toolset = open(side)) {
  const history = spell(side.api, [user("Go.")]);
  for (const call of turns) {
    const step = await toolset.step(fakeResponse(toolset, { calls: [call] }), () => ({
      content: [{ type: "text", text: "Saved." }],
    }));
    history.push(...step.items);
  }
  return history;
}

/** Where the next request tells the model of `save_issue`'s schema. */
const DEFINES = {
  references: /"tool_name":"save_issue"/,
  "additional tools": /"additional_tools".*"name":"save_issue"/,
  "the pair": /through tool_call.*save_issue\(.*inputSchema/,
  "the strict pair": /through tool_call.*save_issue\(.*set_null/,
  appending: /"functionDeclarations".*"name":"save_issue"/,
  "a native search": /"tool_search_output".*"name":"save_issue"/,
};

describe.each(MODES)("to $mode", (target) => {
  const { api, mode } = target;
  async function arrive(source, turns) {
    const to = open(target);
    const before = JSON.stringify(to.tools);
    const { history } = moveHistory(await played(source, turns), { from: open(source), to });
    const request = { tools: to.tools, [HISTORY_KEY[api]]: history };
    expect(refusals({ api }, request)).toEqual([]);
    expect(JSON.stringify(to.tools) === before).toBe(mode !== "appending");
    expect(to.loaded).toEqual(/appending|native/.test(mode) ? ["save_issue"] : []);
    const { name, args } = transcriptOf(api, history).calls.at(-1);
    expect(name).toBe(mode.endsWith("pair") ? "tool_call" : "save_issue");
    expect(to.decode({ name, arguments: args })).toMatchObject({ ok: true, ...SAVE });
    expect(repairHistory(history, to)).toEqual({ history, notes: [] });
    return JSON.stringify(request);
  }

  it.each(MODES)("a search and a call move from $mode", async (source) => {
    const request = await arrive(source, [SEARCH, SAVE]);
    expect(request).toMatch(DEFINES[mode]);
    expect(request.includes("tool_call")).toBe(mode.endsWith("pair"));
  });

  it("a tool that was called with no search can be called again", async () => {
    const request = await arrive({ api: "chat", profile: openaiChat({ family: "kimi" }), search: { pinned: ["*"] } }, [
      SAVE,
    ]);
    if (!mode.endsWith("pair")) expect(request).toMatch(DEFINES[mode]);
  });
});

it("a string that was stored while a property had no carrier stays a string", async () => {
  const tools = [{ name: "set_cell", inputSchema: { type: "object", properties: { value: {} } } }];
  const [from, to] = ["any-model", "qwen3"].map((model) => createToolset(tools, openaiChat({ model })));
  const stored = spell("chat", [{ kind: "model", calls: [{ id: "a", name: "set_cell", args: { value: "5" } }] }]);
  const [{ name, args }] = transcriptOf("chat", moveHistory(stored, { from, to }).history).calls;
  expect(to.decode({ name, arguments: args }).arguments).toEqual({ value: "5" });
});
