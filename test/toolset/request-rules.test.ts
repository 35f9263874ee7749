import { createToolset } from "toolwire";
import { openaiChat, openaiResponses } from "toolwire/providers";
import { expect, it } from "vitest";
import { tool } from "../mcp/support.js";
import { responseWith } from "../support/profiles.js";

const fieldOf = (toolset, field) => toolset.tools.map((entry) => (entry.function ?? entry)[field]);

it("a Cerebras request has one value for strict, loaded tools included", () => {
  const open = (options) =>
    createToolset([tool("a"), tool("b")], openaiChat({ host: "cerebras", strict: true }), options);
  expect(fieldOf(open({}), "strict")).toEqual([true, true]);
  const mixed = open({ overrides: { b: { strict: false } }, search: { loaded: ["a"] } });
  expect(fieldOf(mixed, "strict")).toEqual([false, false]);
  expect(mixed.notes).toMatchObject([{ tool: "a", code: "not-strict" }]);
});

it("the search tool has another name on xAI, which no tool can take", async () => {
  const open = (tools) => createToolset(tools, openaiChat({ family: "grok" }), { search: {} });
  const toolset = open([tool("get_tide")]);
  await toolset.dispatch(
    responseWith("openai-chat", [{ name: "toolwire_search", arguments: { query: "tide" } }]),
    () => ({}),
  );
  expect(fieldOf(toolset, "name")).toEqual(["toolwire_search", "get_tide"]);
  expect(toolset.decode({ name: "nothing" }).error.message).toContain("Use toolwire_search");
  expect(toolset.decode({ name: "tool_search", arguments: { query: "stored" } }).search).toBe(true);
  expect(fieldOf(open([tool("toolwire_search")]), "name")).toEqual(["toolwire_search_2"]);
});

it("under OpenAI's native search, a tool that is named like a reserved namespace is offered from the start", () => {
  const open = (native) => createToolset([tool("browser"), tool("other")], openaiResponses(), { search: { native } });
  expect(fieldOf(open(true), "name")).toEqual([undefined, "browser"]);
  expect(open(true).notes).toMatchObject([{ tool: "browser", code: "tool-pinned" }]);
  expect(fieldOf(open(false), "name")).toEqual(["tool_search"]);
});
