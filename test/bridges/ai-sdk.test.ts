import { createToolset, ToolwireError } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { connectToolset } from "toolwire/mcp";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { converse, resultsIn } from "../support/ai-sdk.js";
import { PDF } from "../support/images.js";
import { profileNamed } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { errorsIn, mcpTool, namesIn, say, TOOLS, turn, weather } from "./support.js";

describe("toAiSdkTools", () => {
  const fine = () => say("Fine.");

  it("keeps Anthropic's strict budget as tools are loaded", async () => {
    const many = Array.from({ length: 30 }, (_, index) =>
      mcpTool(`${index < 15 ? "red" : "blue"}_${index}`, "Paints.", { coats: { type: "integer", minimum: 1 } }),
    );
    const toolset = createToolset(many, anthropic({ strict: true }), { search: { native: false } });
    const tools = toAiSdkTools(toolset, fine);
    // Looked at before it has had its turn at the budget.
    expect(many.every(({ name }) => tools[name].strict)).toBe(true);
    const turns = ["red", "blue"].map((query) => turn("tool_search", { query, limit: 20 }));
    const sent = (await converse("anthropic", turns, { tools })).requests[2].tools;
    expect(sent.map(({ strict }) => strict)).toEqual(Array.from({ length: 31 }, (_, index) => index < 20));
    expect(sent.map((entry) => entry.input_schema)).toEqual(toolset.tools.map((entry) => entry.input_schema));
    expect(violations("anthropic", sent)).toEqual([]);
  });

  it("lets a connected toolset route its calls, and follows a refresh", async () => {
    let listed = TOOLS.slice(0, 2);
    const client = { request: async () => ({ tools: listed }), callTool: vi.fn(fine) };
    const toolset = await connectToolset({ app: client }, anthropic());
    const tools = toAiSdkTools(toolset, { weather });
    const onStepEnd = () => {
      listed = TOOLS.slice(1, 3);
      return toolset.refresh();
    };
    const { requests } = await converse("anthropic", [turn("app__list_issues", { limit: "4" })], { tools, onStepEnd });
    expect(client.callTool.mock.calls[0][0]).toEqual({ name: "list_issues", arguments: { limit: 4 } });
    expect(requests.map(namesIn)).toEqual([
      ["weather", "app__list_issues", "app__send_mail"],
      ["weather", "app__send_mail", "app__take_screenshot"],
    ]);
    expect(() => toAiSdkTools(toolset, fine)).toThrow("takes no execute");
  });

  it("sends a PDF as a file", async () => {
    const resource = { uri: "file:///a.pdf", mimeType: "application/pdf", blob: PDF };
    const toolset = createToolset(TOOLS, profileNamed("openaiResponses").profile);
    const tools = toAiSdkTools(toolset, () => ({ content: [{ type: "resource", resource }] }));
    const { requests } = await converse("openai-responses", [turn("get_me")], { tools });
    expect(resultsIn(requests[1])[0].output).toEqual([
      { type: "input_file", filename: "result.pdf", file_data: `data:application/pdf;base64,${PDF}` },
    ]);
  });

  it("refuses arguments that are a string, as decode does", async () => {
    const execute = vi.fn(fine);
    const tools = toAiSdkTools(createToolset(TOOLS, openaiChat()), execute);
    const { steps } = await converse("openai-chat", [turn("send_mail", "to a")], { tools });
    expect(errorsIn(steps)[0].error.message).toContain("must be one JSON object");
    expect(execute).not.toHaveBeenCalled();
  });

  it("resumes with the tools that were loaded", () => {
    const toolset = createToolset(TOOLS, openaiChat(), { search: {} }).fork({ loaded: ["get_me", "send_mail"] });
    expect(Object.keys(toAiSdkTools(toolset, fine))).toEqual(["tool_search", "get_me", "send_mail"]);
  });

  it("can be spread without a search, and says why not with one", () => {
    const spread = (options) => ({ ...toAiSdkTools(createToolset(TOOLS, openaiChat(), options), fine), weather });
    expect(Object.keys(spread())).toEqual([...TOOLS.map(({ name }) => name), "weather"]);
    expect(() => spread({ search: {} })).toThrow(/last argument/);
  });

  it("lets a tool be changed or replaced, but not deleted in vain", () => {
    const tools = toAiSdkTools(createToolset(TOOLS, anthropic()), fine);
    tools.send_mail.title = "Mail";
    tools.get_me = weather;
    expect([tools.send_mail.title, tools.get_me, Object.keys(tools).length]).toEqual(["Mail", weather, 4]);
    expect(() => delete tools.send_mail).toThrow(TypeError);
  });

  it.each([
    ["search.native", () => toAiSdkTools(createToolset(TOOLS, anthropic(), { search: { native: true } }), fine)],
    ["a toolset", () => toAiSdkTools(TOOLS, fine)],
    ["execute must", () => toAiSdkTools(createToolset(TOOLS, anthropic()))],
    ["own tools must", () => toAiSdkTools(createToolset(TOOLS, anthropic()), fine, [weather])],
    [
      'named "get_me"',
      () => toAiSdkTools(createToolset(TOOLS, anthropic(), { search: {} }), fine, { get_me: weather }),
    ],
  ])("throws on a mistake, naming %s", (words, mistake) => {
    expect(mistake).toThrow(ToolwireError);
    expect(mistake).toThrow(words);
  });
});
