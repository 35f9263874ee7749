import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { createToolset, defineTool } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { resultsIn } from "../support/ai-sdk.js";
import { awkwardTools } from "../support/awkward-tools.js";
import { PDF, PNG } from "../support/images.js";
import { fieldsOf, profileNamed } from "../support/profiles.js";
import { endingWith, FRAMEWORKS, talk } from "./frameworks.js";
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

const drain = async (stream) => Readable.from(await stream).toArray();
/** Each joins a stream's chunks in its own way. */
const LANGCHAIN_STREAMS = {
  "streamed as messages": { start: (agent, input) => drain(agent.stream(input, { streamMode: "messages" })) },
  "streamed as events": { start: (agent, input) => drain(agent.streamEvents(input, { version: "v3" })) },
};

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
    const { ran, requests, results } = await run(turns);
    expect(ran).toEqual([{ limit: 4 }]);
    expect(results).toEqual(['"Fine."', expect.stringMatching(/The tool was not run.*\/to/)]);
    expect(JSON.stringify(resultsIn(requests[2])[1])).toMatch(/error/i);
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

  const ways = { whole: {}, streamed: { streaming: true }, ...(name === "LangChain" && LANGCHAIN_STREAMS) };

  describe.each(Object.entries(ways))("with responses %s", (how, way) => {
    const mails = (...list) => ({ calls: list.map((to) => ({ name: "send_mail", arguments: { to } })) });

    /** Some frameworks end the run with an error of their own after such a response. */
    async function mailsSent(turn, edit, pick = (call) => call.arguments.to) {
      const execute = vi.fn(() => say("Sent."));
      const tools = framework.bridge(createToolset(TOOLS, profile), execute);
      await talk(framework, target, tools, [turn], edit, way).catch(() => {});
      return execute.mock.calls.map(([call]) => pick(call));
    }

    it("runs the calls of a sound response, and once a call that it lists twice", async () => {
      expect(await mailsSent(mails("a", "a"))).toEqual(["a", "a"]);
      const sameId = (text) => text.replace(/(call|toolu)_1_1/g, "$1_1_0");
      expect(await mailsSent(mails("a", "a"), sameId, (call) => call.id)).toSatisfy(
        // On Chat the AI SDK gives the second an id of its own.
        (ids) => ids.length > 0 && new Set(ids).size === ids.length,
      );
    });

    const cut = { anthropic: "max_tokens", "openai-chat": "length", "openai-responses": "max_output_tokens" }[target];
    const cuts = [cut, "server_timeout"];
    const blocked = target === "anthropic" ? "refusal" : "content_filter";
    // Here the framework drops the reason before a tool could read it, as the manual says.
    const isHidden = (reason) =>
      (name === "the Agents SDK" && target === "openai-chat") ||
      (how === "streamed as messages" && target === "openai-chat") ||
      (how === "streamed as events" && target === "openai-responses" && !cuts.includes(reason)) ||
      (name === "the AI SDK" && target === "openai-responses" && reason !== cut && reason !== blocked);

    it.for([...cuts, blocked, "schema_enforcement_failed", "error"])(
      "after %s, runs no call that step would not",
      async (reason, { skip }) => {
        skip(isHidden(reason));
        // Only LangChain goes on after a cut, and runs the calls before the last.
        const goesOn = name === "LangChain" && cuts.includes(reason);
        expect(await mailsSent(mails("a", "b"), endingWith(reason))).toEqual(goesOn ? ["a"] : []);
      },
    );

    if (how !== "whole")
      it.each([
        ["in the first call", /(event: .*\n)?data: .*"(arguments|delta|partial_json)":"x+".*/, []],
        ["in the second call", /(event: .*\n)?data: .*"(arguments|delta|partial_json)":"y+".*/, ["x".repeat(40)]],
      ])("runs no unfinished call of a stream that broke off %s", async (_, pattern, whole) => {
        const broken = (text) => (pattern.test(text) ? text.slice(0, text.search(pattern)) : text);
        const sent = await mailsSent(mails("x".repeat(40), "y".repeat(40)), broken);
        expect(sent).toEqual(name === "the Agents SDK" && target === "openai-chat" ? whole : []);
      });

    it("keeps a turn's results within turnCharacters, cuts the longest first, and starts each turn anew", async () => {
      const answer = async ({ arguments: { to } }) => {
        // The short one ends last.
        if (to === "100") await setTimeout(20);
        return say("x".repeat(Number(to)));
      };
      const tools = framework.bridge(createToolset(TOOLS, profile, { limits: { turnCharacters: 3000 } }), answer);
      const turns = [mails("9000", "100", "8000"), mails("2800", "100")];
      const { requests } = await talk(framework, target, tools, turns, undefined, way);
      const lengths = resultsIn(requests[2]).map(({ output, content }) => (output ?? content).length);
      const nearly = (length) => expect.toSatisfy((found) => found <= length && found > length - 10);
      expect(lengths).toEqual([nearly(1450), 100, nearly(1450), 2800, 100]);
    });
  });
});

it("the AI SDK keeps within turnCharacters when it runs one call at a time", async () => {
  const framework = FRAMEWORKS["the AI SDK"];
  const toolset = createToolset(TOOLS, profileNamed("anthropic").profile, { limits: { turnCharacters: 3000 } });
  const tools = framework.bridge(toolset, () => say("x".repeat(9000)));
  const turns = [{ calls: Array(3).fill({ name: "get_me", arguments: {} }) }];
  const { requests } = await talk(framework, "anthropic", tools, turns, undefined, { toolCallConcurrency: 1 });
  const total = resultsIn(requests[1]).reduce((sum, { content }) => sum + content.length, 0);
  expect(total).toSatisfy((length) => length > 2900 && length <= 3000);
});
