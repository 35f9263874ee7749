import { createToolset } from "toolwire";
import { moveHistory } from "toolwire/history";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { responseWith } from "../support/profiles.js";
import { faultsIn } from "./judge.js";
import { calls, results, spell, user } from "./spell.js";
import { codesOf, move, sideNamed, toolsetOf } from "./support.js";

const SEARCHING = ["Responses native", "Anthropic native", "Gemini with search"];
const search = { name: "tool_search", arguments: { query: "weather", limit: 1 } };
const nativeCall = {
  type: "tool_search_call",
  execution: "client",
  call_id: "s1",
  status: "completed",
  arguments: search.arguments,
};

/** A history in which the toolset itself has answered a search. */
async function searched(label) {
  const { api } = sideNamed(label);
  const response = api === "responses" ? { output: [nativeCall] } : responseWith(api, [search]);
  const { items } = await toolsetOf(label).step(response, () => ({ content: [] }));
  return [...spell(api, [user("Is it warm?")]), ...items];
}

/** The tools that the next request lets the model call, beside the search. */
function callable(label, toolset, history) {
  if (label === "Responses native") return history.flatMap(({ tools = [] }) => tools.map(({ name }) => name));
  if (label === "Anthropic native")
    return [...JSON.stringify(history).matchAll(/"tool_name":"(\w+)"/g)].map(([, name]) => name);
  return toolset.tools[0].functionDeclarations.map(({ name }) => name).slice(1);
}

describe.each(SEARCHING)("to %s,", (label) => {
  const arrive = (given, from) => {
    const to = toolsetOf(label);
    const { history, notes } = moveHistory(given, { from: sideNamed(from).twin, to });
    expect(faultsIn(sideNamed(label), history, !label.startsWith(from))).toEqual([]);
    return { tools: callable(label, to, history), loaded: to.loaded, notes };
  };
  const weather = { tools: ["get_weather"], loaded: ["get_weather"] };

  it.each(SEARCHING)("what a search of %s found stays callable", async (from) => {
    expect(arrive(await searched(from), from)).toMatchObject(weather);
  });

  it("a tool that was called without a search stays callable", () => {
    const loop = (id) => [calls({ id, name: "get_weather", args: {} }), results({ id, text: "Warm." })];
    const { notes, ...rest } = arrive(spell("chat", [user("Go."), ...loop("a"), ...loop("b")]), "Chat");
    expect(rest).toEqual(weather);
    expect(notes.filter(({ message }) => message.startsWith("A search"))).toHaveLength(
      label.endsWith("native") ? 1 : 0,
    );
  });

  it("so does what the provider's own search found", () => {
    const found = {
      type: "tool_search_tool_search_result",
      tool_references: [{ type: "tool_reference", tool_name: "get_weather" }],
    };
    const given = [
      { role: "user", content: "Go." },
      {
        role: "assistant",
        content: [
          { type: "tool_search_tool_result", content: found },
          { type: "text", text: "Which city?" },
        ],
      },
    ];
    expect(arrive(given, "Anthropic")).toMatchObject(weather);
  });
});

it("a native search becomes a call with the names in text, where there is no such search", async () => {
  const { history, notes } = move(await searched("Responses native"), "Responses native", "Chat");
  expect(history[2]).toEqual({ role: "tool", tool_call_id: "s1", content: "These tools are loaded:\nget_weather" });
  expect(codesOf(notes)).toEqual(["1 kept", "2 as-text"]);
});

it("a call to a natively loaded tool has its namespace on Responses", () => {
  const given = spell("chat", [user("Go."), calls({ id: "a", name: "get_weather", args: {} })]);
  expect(move(given, "Chat", "Responses native").history.slice(1, 4)).toMatchObject([
    { type: "tool_search_call", arguments: { query: "get_weather" } },
    { type: "tool_search_output", tools: [{ name: "get_weather", defer_loading: true }] },
    { type: "function_call", name: "get_weather", namespace: "get_weather" },
  ]);
});

it("no reference is left to a tool that is not allowed, in a move or a repair", async () => {
  const given = await searched("Anthropic native");
  const to = toolsetOf("Anthropic native").fork({ allow: ["list_*"] });
  for (const from of [sideNamed("Anthropic native").twin, to]) {
    const { history, notes } = moveHistory(given, { from, to });
    expect(history[2].content[0].content).toEqual([{ type: "text", text: "No tool was found." }]);
    expect([codesOf(notes).includes("2 dropped"), to.loaded]).toEqual([true, []]);
  }
});

it.each(SEARCHING)("a repair leaves a search of %s alone, and loads what it found", async (label) => {
  const [given, toolset] = [await searched(label), toolsetOf(label)];
  expect(moveHistory(given, { from: toolset, to: toolset })).toEqual({ history: given, notes: [] });
  expect(toolset.loaded).toEqual(["get_weather"]);
});

it("a server's tool that has the name of Grok's search tool is loaded like any other", async () => {
  const tools = [{ name: "toolwire_search", inputSchema: { type: "object" } }];
  const from = createToolset(tools, anthropic());
  const to = createToolset(tools, openaiChat({ family: "grok" }), { search: {} });
  const response = responseWith("anthropic", [{ name: "toolwire_search", arguments: {} }]);
  const { items } = await from.step(response, () => ({ content: [] }));
  moveHistory([...spell("anthropic", [user("Look.")]), ...items], { from, to });
  expect(to.loaded).toEqual(["toolwire_search"]);
});
