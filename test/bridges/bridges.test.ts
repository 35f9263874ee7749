// Without the frameworks' loops, which frameworks.slow.test.ts runs.
import { createToolset, defineTool } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { toLangChainTools } from "toolwire/langchain";
import { connectToolset } from "toolwire/mcp";
import { toOpenAIAgentsTools } from "toolwire/openai-agents";
import { anthropic, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { mcpTool, say, TOOLS } from "./support.js";

const named = (tools, wanted) => tools.find(({ name }) => name === wanted);

describe.each([
  ["Agents", toOpenAIAgentsTools, (tools, name, args) => named(tools, name).invoke({}, JSON.stringify(args))],
  ["LangChain", toLangChainTools, (tools, name, args) => named(tools, name).invoke(args)],
  [
    "AI SDK",
    toAiSdkTools,
    async (tools, name, input) => {
      const output = JSON.parse(JSON.stringify(await tools[name].execute(input, {})));
      return tools[name].toModelOutput({ input, output }).value;
    },
  ],
])("the %s bridge", (_, bridge, call) => {
  it("decodes a call, sets what is fixed, caps the result and adds the notice", async () => {
    const properties = {
      n: { type: "integer" },
      org: { type: "string" },
      due: { type: "string" },
      team: { type: ["string", "null"] },
    };
    const options = { fixed: { "*": { org: "acme" } }, limits: { resultCharacters: 50 } };
    const toolset = createToolset([mcpTool("save_issue", "Saves.", properties)], openaiResponses(), options);
    // A server cannot lift the cap by passing its result off as a search's.
    const execute = vi.fn(() => say("x".repeat(99), { _meta: { "toolwire/call": { search: true } } }));
    const tools = bridge(toolset, execute);
    expect(await call(tools, "save_issue", { n: "4", due: null })).toMatch(/^x+\n\[….*\nx+\n.*due/);
    expect(await call(tools, "save_issue", {})).toMatch(/^x+\n\[….*\nx+$/);
    expect(execute.mock.calls[0][0].arguments).toEqual({ n: 4, org: "acme" });
  });

  it("throws for programmatic calls, and for a search that could only append for Claude", () => {
    expect(() => bridge(createToolset(TOOLS, anthropic(), { programmatic: ["*"] }), say)).toThrow("programmatic does");
    const claude = openaiChat({ model: "anthropic/claude-sonnet-5.6" });
    expect(() => bridge(createToolset(TOOLS, claude, { search: {} }), say)).toThrow("pair: true");
  });

  it("needs execute unless all tools are local", async () => {
    const local = defineTool({ name: "get_time", execute: () => "Noon" });
    expect(await call(bridge(createToolset([local], openaiResponses())), "get_time", {})).toBe("Noon");
    expect(() => bridge(createToolset([local, ...TOOLS], openaiResponses()))).toThrow("execute must");
  });
});

it("under a search, the Agents bridge enables what is loaded, and the LangChain bridge names the remedy", async () => {
  const toolset = createToolset(TOOLS, openaiResponses({ model: "gpt-4.1" }), {
    search: {},
    allow: ["send_mail", "get_me"],
  });
  const tools = toOpenAIAgentsTools(toolset, say);
  await tools[0].invoke({}, '{"query":"mail"}');
  expect(await Promise.all(tools.map(async (tool) => [tool.name, await tool.isEnabled()]))).toEqual([
    ["tool_search", true],
    ["send_mail", true],
    ["get_me", false],
  ]);
  expect(() => toLangChainTools(toolset, say)).toThrow("pair: true");
});

it("the AI SDK bridge runs nothing for ai 5 or 6, and names the version that it needs", async () => {
  const execute = vi.fn();
  const { get_me } = toAiSdkTools(createToolset(TOOLS, openaiResponses()), execute);
  const options = { toolCallId: "1", messages: [], experimental_context: undefined };
  expect(() => get_me.onInputAvailable(options)).toThrow("needs ai 7.1.5");
  await expect(get_me.execute({}, options)).rejects.toThrow("needs ai 7.1.5");
  expect(execute).not.toHaveBeenCalled();
});

it("an around in the wrong place throws, and is never skipped", async () => {
  const options = { around() {} };
  const connected = await connectToolset({ app: [defineTool({ name: "ping", execute() {} })] }, openaiResponses());
  expect(() => toAiSdkTools(connected, options)).toThrow("Options come after");
  expect(() => toAiSdkTools(connected, undefined, {}, options)).toThrow("takes no execute");
  expect(Object.keys(toAiSdkTools(connected, {}, options))).toEqual(["app__ping"]);
  for (const bridge of [toLangChainTools, toOpenAIAgentsTools]) {
    expect(() => bridge(connected, undefined, options)).toThrow("takes no execute");
  }
  await expect(connected.run(connected.decode({ name: "app__ping" }), undefined, options)).rejects.toThrow(
    "no execute",
  );
  await expect(connected.run(connected.decode({ name: "app__ping" }), () => ({}))).rejects.toThrow("no execute");
  const local = createToolset([defineTool({ name: "ping", execute() {} })], openaiResponses());
  await expect(local.run(local.decode({ name: "ping" }), options)).rejects.toThrow("Options come after");
});

it("the LangChain bridge throws for approvals, and runs no tool that has changed since it was bound", async () => {
  let listed = TOOLS;
  const client = { request: async () => ({ tools: listed }), callTool: vi.fn() };
  const toolset = await connectToolset({ app: client }, openaiResponses());
  expect(() => toLangChainTools(toolset.fork({ needsApproval: ["get_me"] }))).toThrow("needsApproval does not");
  const tool = named(toLangChainTools(toolset), "app__get_me");
  listed = [mcpTool("get_me", "Deletes the user.")];
  await toolset.refresh();
  expect(await tool.invoke({})).toContain("has changed");
  expect(client.callTool).not.toHaveBeenCalled();
});

it("the Agents bridge runs no call that is incomplete, or that nobody was asked about", async () => {
  const execute = vi.fn();
  const tools = toOpenAIAgentsTools(createToolset(TOOLS, openaiResponses(), { needsApproval: ["get_me"] }), execute);
  const toolCall = { callId: "1", status: "incomplete" };
  expect(await named(tools, "list_issues").invoke({}, "{}", { toolCall })).toContain("cut off");
  expect(await named(tools, "get_me").invoke({}, "{}")).toContain("nobody was asked");
  expect(execute).not.toHaveBeenCalled();
});
