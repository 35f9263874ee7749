import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { jsonSchema, tool } from "ai";
import { createToolset, ToolwireError } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { connectToolset } from "toolwire/mcp";
import { anthropic, openaiChat } from "toolwire/providers";
import { describe, expect, it, vi } from "vitest";
import { argumentsIn, converse, resultsIn } from "../support/ai-sdk.js";
import { definitionsIn, fieldsOf, profileNamed } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";

const mcpTool = (name, description, properties = {}, required = []) => ({
  name,
  description,
  inputSchema: { type: "object", properties, required },
});
const TOOLS = [
  mcpTool("list_issues", "Lists issues.", { assignee: { type: ["string", "null"] }, limit: { type: "integer" } }),
  mcpTool("send_mail", "Sends mail.", { to: { type: "string" } }, ["to"]),
  mcpTool("take_screenshot", "Takes a screenshot."),
  mcpTool("get_me", "Gives the user."),
];
const weather = tool({
  inputSchema: jsonSchema({ type: "object", properties: {} }),
  strict: false,
  execute: () => "Sunny.",
});

const say = (text, more = {}) => ({ content: [{ type: "text", text }], ...more });
const turn = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
const namesIn = (body) => definitionsIn(body.tools).map((definition) => fieldsOf(definition).name);
const errorsIn = (steps) => steps.flatMap(({ content }) => content.filter(({ type }) => type === "tool-error"));

const PNG = "iVBORw0KGgoAAAANSUhEUg==";
const APIS = [
  {
    label: "openaiResponses",
    text: (output) => ({ output }),
    error: (error) => ({ output: JSON.stringify({ error }) }),
    image: { output: [{ text: "Here." }, { type: "input_image", image_url: `data:image/png;base64,${PNG}` }] },
    cut: (text) =>
      text
        .replaceAll('"incomplete_details":null', '"incomplete_details":{"reason":"max_output_tokens"}')
        .replaceAll("response.completed", "response.incomplete"),
  },
  {
    label: "openaiChat",
    text: (content) => ({ content }),
    error: (error) => ({ content: JSON.stringify({ error }) }),
    image: { content: "Here.\n[image (image/png) left out: it cannot be shown here]" },
    cut: (text) => text.replace('"finish_reason":"tool_calls"', '"finish_reason":"length"'),
  },
  {
    label: "anthropic",
    text: (content) => ({ content }),
    error: (content) => ({ content, is_error: true }),
    image: { content: [{ text: "Here." }, { type: "image", source: { media_type: "image/png", data: PNG } }] },
    cut: (text) => text.replace('"stop_reason":"tool_use"', '"stop_reason":"max_tokens"'),
  },
  {
    label: "gemini",
    text: (content) => ({ response: { content } }),
    error: (error) => ({ response: { error } }),
    image: { response: { content: "Here." }, parts: [{ inlineData: { mimeType: "image/png", data: PNG } }] },
    cut: (text) => text.replace('"STOP"', '"MAX_TOKENS"'),
  },
].flatMap((api) => [false, true].map((streamed) => ({ ...api, streamed, how: streamed ? "stream" : "generate" })));

describe.each(APIS)("$how with $label", ({ label, streamed, ...api }) => {
  const { profile, target } = profileNamed(label);

  async function run(turns, { answer = () => say("Fine."), search, own, ...options } = {}) {
    const toolset = createToolset({ app: TOOLS }, profile, { search });
    const execute = vi.fn(answer);
    const tools = toAiSdkTools(toolset, execute, own);
    const { requests, steps } = await converse(target, turns, { tools, streamed, ...options });
    for (const request of requests) expect(violations(target, request.tools)).toEqual([]);
    return { toolset, requests, steps, results: resultsIn(requests.at(-1)), ran: execute.mock.calls.map(([c]) => c) };
  }

  it("gives the server decoded arguments, and keeps the wire's in the history", async () => {
    const padded = { assignee: null, limit: "4" };
    const { ran, requests, results, steps } = await run([turn("app__list_issues", padded)]);
    const { toolCallId: id, output } = steps[0].toolResults[0];
    expect(ran).toMatchObject([{ id, server: "app", name: "list_issues" }]);
    expect(ran[0].arguments).toEqual({ limit: 4 });
    expect(argumentsIn(requests[1])).toEqual([padded]);
    expect(output).toEqual(say("Fine."));
    expect(results).toMatchObject([api.text("Fine.")]);
  });

  it("sends a refusal back as a tool error, and runs the retry", async () => {
    const { ran, results, steps, toolset } = await run([turn("app__send_mail"), turn("app__send_mail", { to: "a" })]);
    const { error } = toolset.decode({ name: "app__send_mail", arguments: {} });
    expect(results).toMatchObject([api.error(error.message), api.text("Fine.")]);
    expect(errorsIn(steps)[0].error.cause.call.error).toEqual(error);
    expect(ran.map((call) => call.arguments)).toEqual([{ to: "a" }]);
  });

  it("sends isError and a throw as tool errors", async () => {
    const answer = ({ name }) =>
      name === "get_me" ? say("No.", { isError: true }) : Promise.reject(new Error("Down"));
    const { results } = await run([turn("app__get_me"), turn("app__list_issues")], { answer });
    expect(results).toMatchObject([api.error("No."), api.error("The tool failed: Down")]);
  });

  it("sends media where the API takes it, and names it elsewhere", async () => {
    const image = { content: [...say("Here.").content, { type: "image", mimeType: "image/png", data: PNG }] };
    const drawing = { content: [{ type: "image", mimeType: "image/svg+xml", data: "PHN2Zy8+" }] };
    const answer = ({ name }) => (name === "get_me" ? drawing : image);
    const { results } = await run([turn("app__take_screenshot"), turn("app__get_me")], { answer });
    expect(results).toMatchObject([api.image, api.text("[image (image/svg+xml) left out: it cannot be shown here]")]);
  });

  it("never runs a call from a response that was cut off", async () => {
    const { ran, steps } = await run([turn("app__send_mail", { to: "a" })], { edit: api.cut });
    expect(steps).toMatchObject([{ finishReason: "length", toolCalls: [{ input: { to: "a" } }] }]);
    expect(ran).toEqual([]);
  });

  it("hands the abort signal to execute, and starts no call after it", async () => {
    const controller = new AbortController();
    const seen = [];
    const answer = (_call, { signal }) => {
      seen.push(signal.aborted);
      controller.abort();
      seen.push(signal.aborted);
      return say("Late.");
    };
    const calls = [...turn("app__get_me").calls, ...turn("app__list_issues").calls];
    await run([{ calls }], { answer, abortSignal: controller.signal }).catch((error) => {
      if (error.name !== "AbortError") throw error;
    });
    expect(seen).toEqual([false, true]);
  });

  it("appends what tool_search finds, and keeps earlier entries as they were", async () => {
    const turns = [
      turn("tool_search", { query: "screenshot" }),
      turn("tool_search", { query: "mail" }),
      turn("app__send_mail", { to: "a" }),
      turn("weather"),
    ];
    const { requests, ran, results } = await run(turns, { search: { pinned: ["get_me"] }, own: { weather } });
    const all = ["weather", "tool_search", "app__get_me", "app__take_screenshot", "app__send_mail"];
    expect(requests.map(namesIn)).toEqual([3, 4, 5, 5, 5].map((count) => all.slice(0, count)));
    const entries = requests.map((request) => definitionsIn(request.tools).map((entry) => JSON.stringify(entry)));
    for (const earlier of entries) expect(entries.at(-1).slice(0, earlier.length)).toEqual(earlier);
    expect(JSON.stringify(results[0])).toContain("app__take_screenshot");
    expect(results[3]).toMatchObject(api.text("Sunny."));
    expect(ran).toMatchObject([{ name: "send_mail" }]);
  });

  it("runs and loads a tool that is called before any search, if the call is valid", async () => {
    const turns = [turn("app__send_mail"), turn("app__no_such_tool"), turn("app__get_me")];
    const { requests, ran, toolset, steps } = await run(turns, { search: {} });
    expect(errorsIn(steps).map(({ toolName }) => toolName)).toEqual(["app__send_mail", "app__no_such_tool"]);
    expect(ran).toMatchObject([{ name: "get_me" }]);
    expect(namesIn(requests[3])).toEqual(["tool_search", "app__get_me"]);
    expect(toolset.loaded).toEqual(["app__get_me"]);
  });
});

describe("toAiSdkTools", () => {
  const fine = () => say("Fine.");

  it("keeps Anthropic's strict budget as tools are loaded", async () => {
    const many = Array.from({ length: 30 }, (_, index) =>
      mcpTool(`${index < 15 ? "red" : "blue"}_${index}`, "Paints.", { coats: { type: "integer", minimum: 1 } }),
    );
    const toolset = createToolset(many, anthropic({ strict: true }), { search: {} });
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
    const resource = { uri: "file:///a.pdf", mimeType: "application/pdf", blob: "JVBERi0=" };
    const toolset = createToolset(TOOLS, profileNamed("openaiResponses").profile);
    const tools = toAiSdkTools(toolset, () => ({ content: [{ type: "resource", resource }] }));
    const { requests } = await converse("openai-responses", [turn("get_me")], { tools });
    expect(resultsIn(requests[1])[0].output).toEqual([
      { type: "input_file", filename: "result.pdf", file_data: "data:application/pdf;base64,JVBERi0=" },
    ]);
  });

  it("refuses arguments that are a string of JSON, as decode does", async () => {
    const execute = vi.fn(fine);
    const tools = toAiSdkTools(createToolset(TOOLS, openaiChat()), execute);
    const { steps } = await converse("openai-chat", [turn("send_mail", '{"to":"a"}')], { tools });
    expect(errorsIn(steps)[0].error.message).toContain("must be one JSON object");
    expect(execute).not.toHaveBeenCalled();
  });

  it("resumes with the tools that were loaded", () => {
    const toolset = createToolset(TOOLS, anthropic(), { search: {} }).fork({ loaded: ["get_me", "send_mail"] });
    expect(Object.keys(toAiSdkTools(toolset, fine))).toEqual(["tool_search", "get_me", "send_mail"]);
  });

  it("can be spread without a search, and says why not with one", () => {
    const spread = (options) => ({ ...toAiSdkTools(createToolset(TOOLS, anthropic(), options), fine), weather });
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

it("the example searches, is refused, and retries", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "examples/ai-sdk.ts"]);
  expect(stdout).toMatch(/tool_search.*model reads .*\/limit.*server gets {2}list_issues \{"release":"2\.0"\}\n/s);
  expect(stdout).toContain("4 steps. Loaded: tracker__list_issues");
});
