import { createToolset } from "toolwire";
import { moveMessages, toAiSdkTools } from "toolwire/ai-sdk";
import { anthropic, openaiChat, openaiResponses } from "toolwire/providers";
import { expect, it, vi } from "vitest";
import { argumentsIn, converse } from "../support/ai-sdk.js";
import { PNG } from "../support/images.js";
import { asProviderSearch, mcpTool, namesIn, say, TOOLS, turn } from "./support.js";

const fine = () => say("Fine.");
const start = { role: "user", content: "Go on." };
const updateNote = mcpTool("update_note", "Updates.", { title: { type: "string" }, due: { type: ["string", "null"] } });

it("does not turn strict GPT's 'not set' into Claude's 'clear', also in a call that waits", async () => {
  const options = { needsApproval: ["update_note"] };
  const from = createToolset([updateNote], openaiResponses({ strict: true }), options);
  const to = createToolset([updateNote], anthropic(), options);
  const turns = [turn("update_note", { title: "New", due: null })];
  const { messages } = await converse("openai-responses", turns, { tools: toAiSdkTools(from, fine) });
  const { approvalId } = messages[0].content.at(-1);
  const answer = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
  const given = [start, ...messages, answer];
  const before = structuredClone(given);
  const execute = vi.fn(fine);
  const { history } = moveMessages(given, { from, to });
  const { requests } = await converse("anthropic", [], { tools: toAiSdkTools(to, execute), messages: history });
  expect(argumentsIn(requests[0])).toEqual([{ title: "New" }]);
  expect(execute.mock.calls.map(([call]) => call.arguments)).toEqual([{ title: "New" }]);
  expect(given).toEqual(before);
  expect(moveMessages(given, { from, to: from })).toEqual({ history: before, notes: [] });
});

const SEARCHES = {
  deferred: { target: "anthropic", profile: anthropic(), loads: /"tool_reference","tool_name":"send_mail"/ },
  provider: { target: "openai-responses", profile: openaiResponses(), loads: /"tool_search_output".*"Sends mail/ },
  appended: { target: "openai-chat", profile: openaiChat(), loads: /"tools":.*"Sends mail/ },
  pair: { target: "anthropic", profile: anthropic(), pair: true, loads: /Sends mail.*"tool_call","input"/ },
};

it.each(Object.entries(SEARCHES))("keeps what a search found callable, from a %s one", async (_, source) => {
  const open = ({ profile, pair }) => createToolset(TOOLS, profile, { search: { pair } });
  const from = open(source);
  const call = source.pair
    ? turn("tool_call", { name: "send_mail", arguments: { to: "a" } })
    : turn("send_mail", { to: "a" });
  const turns = [turn("tool_search", { query: "send_mail" }), call];
  const { messages } = await converse(source.target, turns, {
    tools: toAiSdkTools(from, fine),
    edit: asProviderSearch,
  });
  for (const destination of Object.values(SEARCHES)) {
    const to = open(destination);
    const { history } = moveMessages([start, ...messages, start], { from, to });
    const { requests } = await converse(destination.target, [], { tools: toAiSdkTools(to, fine), messages: history });
    expect(JSON.stringify(requests[0])).toMatch(destination.loads);
    expect(history).toHaveLength(messages.length + 2);
  }
});

it("puts a search before a call to a tool that the new toolset defers, and drops foreign reasoning", async () => {
  const from = createToolset(TOOLS, openaiChat());
  const to = createToolset(TOOLS, anthropic(), { search: {} });
  const { messages } = await converse("openai-chat", [turn("get_me")], { tools: toAiSdkTools(from, fine) });
  messages[0].content.unshift({ type: "reasoning", text: "Hm." });
  const { history, notes } = moveMessages([start, ...messages, start], { from, to });
  const { requests } = await converse("anthropic", [], { tools: toAiSdkTools(to, fine), messages: history });
  expect(notes.map(({ code }) => code)).toEqual(["invented", "dropped"]);
  expect(requests[0].messages[2].content[0].content).toEqual([{ type: "tool_reference", tool_name: "get_me" }]);
  expect(requests[0].tools.map(({ defer_loading }) => defer_loading)).toEqual([undefined, true, true, true, true]);
  expect(namesIn(requests[0])).toEqual(to.tools.map(({ name }) => name));
});

it("names an image that the new API takes in no result, and drops what the old provider ran itself", async () => {
  const [from, to] = [anthropic(), openaiChat()].map((profile) => createToolset(TOOLS, profile));
  const tools = toAiSdkTools(from, () => ({ content: [{ type: "image", mimeType: "image/png", data: PNG }] }));
  const { messages } = await converse("anthropic", [turn("take_screenshot")], { tools });
  const hosted = { toolCallId: "srvtoolu_1", toolName: "web_search" };
  messages[0].content.unshift(
    { type: "tool-call", ...hosted, input: {}, providerExecuted: true },
    { type: "tool-result", ...hosted, output: { type: "json", value: [] } },
  );
  const { history, notes } = moveMessages([start, ...messages, start], { from, to });
  const { requests } = await converse("openai-chat", [], { tools: toAiSdkTools(to, fine), messages: history });
  expect(notes.map(({ code }) => code)).toEqual(["dropped", "dropped", "as-text"]);
  expect(JSON.stringify(requests[0])).toContain("image/png left out");
  for (const foreign of [PNG, "srvtoolu_1"]) expect(JSON.stringify(requests[0])).not.toContain(foreign);
});

it("drops the stored items and the reasoning that a respelled call would contradict", async () => {
  const [from, to] = [true, false].map((strict) => createToolset([updateNote], openaiResponses({ strict })));
  const turns = [turn("update_note", { title: "New", due: null })];
  const { messages } = await converse("openai-responses", turns, { tools: toAiSdkTools(from, fine) });
  messages[0].content.unshift({ type: "reasoning", text: "", providerOptions: { openai: { itemId: "rs_1" } } });
  const { history } = moveMessages([start, ...messages, start], { from, to });
  const stored = { tools: toAiSdkTools(to, fine), messages: history, providerOptions: { openai: { store: true } } };
  const { requests } = await converse("openai-responses", [], stored);
  expect(argumentsIn(requests[0])).toEqual([{ title: "New" }]);
  expect(JSON.stringify(requests[0])).not.toContain("item_reference");
});

it.each([
  ["claude-sonnet-5-5", TOOLS, 1],
  ["claude-sonnet-5-5", [...TOOLS, updateNote], 0],
  ["claude-sonnet-4-5", [...TOOLS, updateNote], 1],
])("drops reasoning only where it is bound to tools that differ: %s, case %#", (model, tools, kept) => {
  const [from, to] = [TOOLS, tools].map((list) => createToolset(list, anthropic({ model })));
  const thought = { type: "reasoning", text: "Hm.", providerOptions: { anthropic: { signature: "c2ln" } } };
  const answer = { type: "text", text: "Done." };
  const { history } = moveMessages([start, { role: "assistant", content: [thought, answer] }, start], { from, to });
  expect(history[1].content).toEqual(kept ? [thought, answer] : [answer]);
});

it("throws for what is no list of messages", () => {
  const toolset = createToolset(TOOLS, anthropic());
  expect(() => moveMessages([{ role: "user", parts: [] }], { from: toolset, to: toolset })).toThrow("UI messages");
});
