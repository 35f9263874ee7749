import { createToolset } from "toolwire";
import { toAiSdkTools } from "toolwire/ai-sdk";
import { describe, expect, it, vi } from "vitest";
import { argumentsIn, converse, resultsIn } from "../support/ai-sdk.js";
import { PNG } from "../support/images.js";
import { definitionsIn, profileNamed } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { bySuite } from "../support/sweep.js";
import { errorsIn, namesIn, say, TOOLS, turn, weather } from "./support.js";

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
].map((api, at) => {
  // Each suite has every API, streamed in the one and whole in the other.
  const streamed = at % 2 === bySuite({ quick: 0, slow: 1 });
  return { ...api, streamed, how: streamed ? "stream" : "generate" };
});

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
    const { requests, ran, results } = await run(turns, {
      search: { pinned: ["get_me"], native: false },
      own: { weather },
    });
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
    const { requests, ran, toolset, steps } = await run(turns, { search: { native: false } });
    expect(errorsIn(steps).map(({ toolName }) => toolName)).toEqual(["app__send_mail", "app__no_such_tool"]);
    expect(ran).toMatchObject([{ name: "get_me" }]);
    expect(namesIn(requests[3])).toEqual(["tool_search", "app__get_me"]);
    expect(toolset.loaded).toEqual(["app__get_me"]);
  });
});
