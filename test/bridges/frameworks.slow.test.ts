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

  if (name === "the Agents SDK")
    it("offers what a search loads", async () => {
      const turns = [turn("tool_search", { query: "mail" }), turn("send_mail", { to: "a" })];
      const { requests, ran } = await run(turns, { search: { pinned: ["get_me"] } });
      expect(requests.slice(0, 2).map(namesIn)).toEqual([
        ["tool_search", "get_me"],
        ["tool_search", "get_me", "send_mail"],
      ]);
      expect(ran).toEqual([{ to: "a" }]);
    });

  if (name === "LangChain")
    it("does not run a call that was cut off", async () => {
      const execute = vi.fn();
      const tools = framework.bridge(createToolset(TOOLS, profile), execute);
      const cut = (text) =>
        text
          .replace('"finish_reason":"tool_calls"', '"finish_reason":"length"')
          .replace('"stop_reason":"tool_use"', '"stop_reason":"max_tokens"')
          .replace('"status":"completed"', '"status":"incomplete"');
      const { result } = await talk(framework, target, tools, [turn("send_mail", { to: "a" })], cut);
      expect(result.messages[2]).toMatchObject({ status: "error", content: expect.stringContaining("cut off") });
      expect(execute).not.toHaveBeenCalled();
    });
});
