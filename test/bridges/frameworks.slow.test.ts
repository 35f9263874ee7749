import { createHash } from "node:crypto";
import { createToolset, defineTool } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { resultsIn } from "../support/ai-sdk.js";
import { awkwardTools } from "../support/awkward-tools.js";
import { PDF, PNG } from "../support/images.js";
import { fieldsOf, profileNamed } from "../support/profiles.js";
import { FRAMEWORKS, talk } from "./frameworks.js";
import { mcpTool, namesIn, say, TOOLS, turn } from "./support.js";

// Null clears `team`, so it is not offered for `due`, and the model is told where it is dropped.
const saveIssue = mcpTool("save-issue", "Saves an issue.", {
  owner: { type: "string" },
  due: { type: "string" },
  team: { type: ["string", "null"] },
});
const getTime = defineTool({
  name: "get_time",
  input: z.object({ zone: z.string().default("UTC") }),
  execute: ({ zone }) => `Noon in ${zone}`,
});

const pairs = Object.entries(FRAMEWORKS).flatMap(([name, framework]) =>
  framework.apis.map((label) => [name, label, framework]),
);

describe.each(pairs)("%s on %s", (name, label, framework) => {
  const { profile, target } = profileNamed(label);

  async function run(turns, { answer = () => say("Fine."), around, ...options } = {}) {
    const toolset = createToolset([...TOOLS, saveIssue, getTime], profile, options);
    const execute = vi.fn(answer);
    const { requests } = await talk(framework, target, framework.bridge(toolset, execute, { around }), turns);
    const results = resultsIn(requests.at(-1)).map(({ output, content }) => JSON.stringify(output ?? content));
    return { requests, results, ran: execute.mock.calls.map(([call]) => call.arguments) };
  }

  // The AI SDK's own laws are in ai-sdk-laws.sweep.test.ts.
  if (name !== "the AI SDK")
    it.each([label, `${label} strict`])("sends the schemas of %s byte for byte", async (of) => {
      const toolset = createToolset([...awkwardTools(), saveIssue], profileNamed(of).profile);
      const { requests } = await talk(framework, target, framework.bridge(toolset, say), []);
      const essence = (definition) => {
        const { name, description, strict, parameters, input_schema } = fieldsOf(definition);
        return JSON.stringify([name, description ?? "", strict, parameters ?? input_schema]);
      };
      expect(requests[0].tools.map(essence)).toEqual(toolset.tools.map(essence));
    });

  it("gives the server a padded call clean, and the model a refusal", async () => {
    const turns = [turn("list_issues", { assignee: null, limit: "4" }), turn("send_mail")];
    const { ran, results } = await run(turns);
    expect(ran).toEqual([{ limit: 4 }]);
    expect(results).toEqual(['"Fine."', expect.stringMatching(/error.*The tool was not run.*\/to/i)]);
  });

  it("sends an image and a PDF where the API takes them, and never as text", async () => {
    const resource = { uri: "file:///a.pdf", mimeType: "application/pdf", blob: PDF };
    const content = [
      { type: "image", mimeType: "image/jpeg", data: PNG },
      { type: "resource", resource },
    ];
    const { results } = await run([turn("take_screenshot")], { answer: () => ({ content }) });
    const expected = {
      "openai-responses": [
        { type: "input_image", image_url: `data:image/png;base64,${PNG}` },
        { type: "input_file", file_data: `data:application/pdf;base64,${PDF}` },
      ],
      anthropic: [
        { type: "image", source: { media_type: "image/png", data: PNG } },
        { type: "document", source: { data: PDF } },
      ],
    }[target];
    if (expected) expect(JSON.parse(results[0])).toMatchObject(expected);
    else expect(results[0]).toMatch(/^"\[image \(image\/png\) left out.*pdf\) left out[^"]*"$/);
  });

  it("keeps allow and fixed, and runs a local tool", async () => {
    const options = { allow: ["save-issue", "get_time"], fixed: { "save-issue": { owner: "acme" } } };
    const { requests, ran, results } = await run([turn("save-issue", { owner: "other" }), turn("get_time")], options);
    expect(namesIn(requests[0])).toEqual(["save-issue", "get_time"]);
    expect(JSON.stringify(requests[0].tools)).not.toMatch(/owner|acme/);
    expect([ran, results[1]]).toEqual([[{ owner: "acme" }], '"Noon in UTC"']);
  });

  it("caps a result and an error, and adds the notice after the cap", async () => {
    const answer = ({ name }) => say("x".repeat(1000), { isError: name === "get_me" });
    const turns = [turn("save-issue", { due: null }), turn("get_me")];
    const { results } = await run(turns, { answer, limits: { resultCharacters: 100 } });
    for (const result of results) expect(result).toMatch(/[^x]x{30}\\+n\[… 941 of 1000 characters left out/);
    expect(results[0]).toMatch(/x{29}\\n.*due/);
  });

  it("lets around decline a call, and a connected toolset route one", async () => {
    const { ran, results } = await run([turn("get_me")], { around: () => undefined });
    expect([ran, results]).toEqual([[], [expect.stringContaining("declined")]]);
    const client = { request: async () => ({ tools: TOOLS }), callTool: vi.fn(() => say("Fine.")) };
    const tools = framework.bridge(await connectToolset({ app: client }, profile));
    await talk(framework, target, tools, [turn("app__list_issues", { limit: "4" })]);
    expect(client.callTool.mock.calls[0][0]).toEqual({ name: "list_issues", arguments: { limit: 4 } });
  });

  it("keeps a search's tools the same through the pair, and reads a result that was cut", async () => {
    const whole = Array.from({ length: 200 }, (_, index) => `row ${index}`).join("\n");
    const id = createHash("sha256").update(whole).digest("hex").slice(0, 32);
    const turns = [
      turn("tool_search", { query: "issues" }),
      turn("tool_call", { name: "list_issues", arguments: { assignee: null, limit: 4 } }),
      turn("read_result", { id, query: "row 100" }),
    ];
    const options = { search: { pair: true }, readResult: true, limits: { resultCharacters: 400 } };
    const { requests, ran, results } = await run(turns, { ...options, answer: () => say(whole) });
    expect(requests.map(namesIn)).toEqual(Array(4).fill(["tool_search", "tool_call", "read_result"]));
    expect(ran).toEqual([{ limit: 4 }]);
    expect(results[1]).toContain(id);
    expect(results.map((text) => text.includes("row 100"))).toEqual([false, false, true]);
    expect(resultsIn(requests[3]).slice(0, 2)).toEqual(resultsIn(requests[2]));
  });

  it("tells the model of an edit, and onOutcome of every call", async () => {
    const outcomes = [];
    const error = new Error("Down");
    const { results } = await run([turn("send_mail", { to: "a" }), turn("send_mail"), turn("get_me")], {
      answer: ({ name }) => (name === "get_me" ? Promise.reject(error) : say("Sent.")),
      around: (call, next) => next(call.arguments.to ? { ...call, arguments: { to: "b" } } : call),
      onOutcome: (outcome) => outcomes.push(outcome),
    });
    expect(results[0]).toMatch(/Sent.*edited before it ran.*to.*b/);
    expect(outcomes).toMatchObject([{ call: { arguments: { to: "b" } } }, { call: { ok: false } }, { error }]);
  });

  if (name === "the Agents SDK" && target === "openai-chat")
    it("offers what a search loads", async () => {
      const turns = [turn("tool_search", { query: "mail" }), turn("send_mail", { to: "a" })];
      const { requests, ran } = await run(turns, { search: { pinned: ["get_me"] } });
      expect(requests.slice(0, 2).map(namesIn)).toEqual([
        ["tool_search", "get_me"],
        ["tool_search", "get_me", "send_mail"],
      ]);
      expect(ran).toEqual([{ to: "a" }]);
    });

  if (name !== "LangChain") return;
  const twoCalls = [{ calls: ["a", "b"].map((to) => ({ name: "send_mail", arguments: { to } })) }];
  const ending = (reason) => (text) =>
    text
      .replace('"finish_reason":"tool_calls"', `"finish_reason":"${reason}"`)
      .replace('"stop_reason":"tool_use"', `"stop_reason":"${reason}"`)
      .replaceAll(
        '"status":"completed","error":null,"incomplete_details":null',
        `"status":"incomplete","error":null,"incomplete_details":{"reason":"${reason}"}`,
      );

  it.each([
    ["max_tokens", ["a"]],
    ["server_timeout", ["a"]],
    ["refusal", []],
    ["content_filter", []],
    ["schema_enforcement_failed", []],
    ["error", []],
  ])("after %s, runs the calls that step would: %j", async (reason, expected) => {
    for (const streaming of target === "openai-responses" ? [false] : [false, true]) {
      const execute = vi.fn(() => say("Sent."));
      const tools = framework.bridge(createToolset(TOOLS, profile), execute);
      const { result } = await talk(framework, target, tools, twoCalls, ending(reason), { streaming });
      expect(execute.mock.calls.map(([call]) => call.arguments.to)).toEqual(expected);
      expect(result.messages[3]).toMatchObject({ status: "error", content: expect.stringContaining(reason) });
    }
  });

  if (target === "openai-chat")
    it("does not run what LangChain completed of a stream that broke off", async () => {
      const execute = vi.fn(() => say("Sent."));
      const tools = framework.bridge(createToolset(TOOLS, profile), execute);
      const broken = (text) => text.replace(/data: [^\n]*"arguments":"cd.*/s, "");
      const turns = [turn("send_mail", { to: "bcd" })];
      const { result } = await talk(framework, target, tools, turns, broken, { streaming: true });
      expect(result.messages[1].tool_calls[0].args).toEqual({ to: "b" });
      expect(execute).not.toHaveBeenCalled();
    });
});
