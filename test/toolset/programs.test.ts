import { createToolset } from "toolwire";
import { anthropic, gemini, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { PNG } from "../support/images.js";
import { integer, object } from "../support/tools.js";

const plain = (name) => ({ name, inputSchema: object({ page: integer }) });
const tree = { name: "get_tree", inputSchema: object({ child: { $ref: "#" } }) };
const tools = [plain("get_rows"), plain("delete_rows"), tree];
const programmatic = ["get_*"];
const callersIn = (toolset) => toolset.tools.map(({ name, type, allowed_callers }) => [name ?? type, allowed_callers]);
const direct = (toolset) => toolset.notes.filter(({ code }) => code === "not-programmatic").map(({ tool }) => tool);

it("adds each provider's sandbox, and lets it call the named tools", () => {
  const claude = createToolset(tools, anthropic(), { programmatic });
  expect(claude.tools[0]).toEqual({ type: "code_execution_20260120", name: "code_execution" });
  expect(callersIn(claude).slice(1)).toEqual([
    ["get_rows", ["direct", "code_execution_20260120"]],
    ["delete_rows", undefined],
    ["get_tree", undefined],
  ]);
  expect(direct(claude)).toEqual(["get_tree"]);
  expect(callersIn(createToolset(tools.slice(0, 2), openaiResponses({ strict: true }), { programmatic }))).toEqual([
    ["programmatic_tool_calling", undefined],
    ["get_rows", ["direct", "programmatic"]],
    ["delete_rows", undefined],
  ]);
});

it.each([
  ["another API", gemini(), [plain("get_rows")], {}],
  ["a strict tool on Anthropic", anthropic({ strict: true }), [plain("get_rows")], {}],
  ["a tool with the sandbox's name", anthropic(), [plain("get_rows"), plain("code_execution")], {}],
  ["the pair", anthropic(), [plain("get_rows")], { search: { pair: true } }],
])("leaves a tool direct, with a note, for %s", (_, profile, list, options) => {
  const toolset = createToolset(list, profile, { ...options, programmatic });
  expect([toolset.tools, direct(toolset)]).toEqual([createToolset(list, profile, options).tools, ["get_rows"]]);
});

describe("a program's call", () => {
  const rows = { rows: Array.from({ length: 500 }, (_, id) => ({ id })) };
  const result = {
    content: [
      { type: "text", text: "500 rows" },
      { type: "image", mimeType: "image/png", data: PNG },
    ],
    structuredContent: rows,
  };
  const options = { programmatic, limits: { resultCharacters: 100, turnCharacters: 100 } };
  const around = (call, next) => next({ ...call, arguments: { page: 2 } });

  it("on Anthropic gets its data whole, with no remark, and the step gives the container", async () => {
    const caller = { type: "code_execution_20260120", tool_id: "srvtoolu_1" };
    const content = [
      { type: "server_tool_use", id: "srvtoolu_1", name: "code_execution", input: { code: "await get_rows()" } },
      { type: "tool_use", id: "toolu_1", name: "get_rows", input: { page: "1" }, caller },
    ];
    const response = { stop_reason: "tool_use", content, container: { id: "container_1" } };
    const { items, container } = await createToolset(tools, anthropic(), options).step(response, () => result, {
      around,
    });
    expect([container, items[0].content]).toEqual(["container_1", content]);
    expect(items[1].content).toEqual([
      { type: "tool_result", tool_use_id: "toolu_1", content: [{ type: "text", text: JSON.stringify(rows) }] },
    ]);
  });

  it.each([
    [result, JSON.stringify(rows)],
    [{ content: result.content }, "500 rows"],
    [{ content: [] }, ""],
  ])("on Responses repeats its caller", async (given, output) => {
    const caller = { type: "program", caller_id: "call_0" };
    const call = {
      type: "function_call",
      call_id: "call_1",
      name: "get_rows",
      arguments: "{}",
      status: "in_progress",
      caller,
    };
    const { items } = await createToolset(tools, openaiResponses(), options).step(
      { status: "completed", output: [call] },
      () => given,
    );
    expect(items.at(-1)).toEqual({ type: "function_call_output", call_id: "call_1", caller, output });
  });
});
