// Responses that lack a stop reason, hold the provider's own items, or are not quite what their API describes.
import { createToolset } from "toolwire";
import { anthropic, gemini, geminiInteractions, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { responseWith } from "../support/profiles.js";
import { apis, readItems } from "./apis.js";
import { page, stepOn } from "./step-support.js";

const optional = [
  { name: "delete_rows", inputSchema: { type: "object", properties: { where: { type: "string" } } } },
  { name: "get_time", inputSchema: { type: "object", properties: {} } },
];
async function ranOn(profile, response) {
  const ran = [];
  const step = await createToolset(optional, profile).step(response, (call) => void ran.push(call.arguments));
  return { ...step, ran };
}
const candidate = (parts, finishReason?) => ({ candidates: [{ finishReason, content: { role: "model", parts } }] });

describe("with no stop reason", () => {
  it.each([
    ["delete_rows", "", []],
    ["delete_rows", "null", []],
    ["delete_rows", '{"where":"a', []],
    ["delete_rows", undefined, []],
    ["delete_rows", "{}", [{}]],
    ["delete_rows", '{"where":"a"}', [{ where: "a" }]],
    ["get_time", "", [{}]],
  ])("Chat's %s with %j", async (name, args, ran) => {
    for (const reason of [null, ""]) {
      const step = await ranOn(openaiChat(), responseWith("openai-chat", [{ name, arguments: args }], reason));
      expect(step).toMatchObject({ status: "continue", ran });
    }
  });

  it("text is an answer, and a Gemini call without its arguments does not run", async () => {
    expect((await ranOn(openaiChat(), responseWith("openai-chat", [], null, "Hi."))).status).toBe("done");
    const bare = [{ functionCall: { name: "delete_rows" } }];
    expect((await ranOn(gemini(), candidate(bare))).ran).toEqual([]);
    expect((await ranOn(gemini(), candidate(bare, "STOP"))).ran).toEqual([{}]);
  });
});

describe("Gemini", () => {
  const opening = { functionCall: { name: "delete_rows", args: {} }, thoughtSignature: "s" };
  const more = (args) => ({ functionCall: { args } });

  it("joins a nameless part to the call before it", async () => {
    const { ran, items } = await ranOn(gemini(), candidate([opening, more({ where: "a" })], "STOP"));
    expect([ran, items[0].parts]).toEqual([
      [{ where: "a" }],
      [{ ...opening, functionCall: { name: "delete_rows", args: ran[0] } }],
    ]);
  });

  it("runs no call whose parts disagree, or go on", async () => {
    for (const rest of [[more({ where: "a" }), more({ where: "b" })], [{ functionCall: { willContinue: true } }]]) {
      const { ran, items } = await ranOn(gemini(), candidate([opening, ...rest], "STOP"));
      expect([ran, JSON.stringify(items).includes("willContinue")]).toEqual([[], false]);
    }
  });

  it("is read as Python dumps it, and the arguments keep their spelling", async () => {
    const parts = [
      {
        text: null,
        thought_signature: "s",
        function_call: { id: null, name: "delete_rows", args: { where: "a", dry_run: true } },
      },
    ];
    const dump = (finish_reason) => ({ prompt_feedback: null, candidates: [{ finish_reason, content: { parts } }] });
    const { ran, items } = await ranOn(gemini(), dump("STOP"));
    expect([ran, items[0].parts[0].thoughtSignature]).toEqual([[{ where: "a", dry_run: true }], "s"]);
    expect((await ranOn(gemini(), dump("MAX_TOKENS"))).ran).toEqual([]);
    expect((await ranOn(gemini(), { prompt_feedback: { block_reason: "SAFETY" } })).status).toBe("blocked");
  });
});

describe("on Responses", () => {
  const step = (output, fields = {}) => stepOn(openaiResponses(), { status: "completed", output, ...fields });
  const call = { type: "function_call", call_id: "a", name: "get_page", arguments: '{"page":1}' };
  const program = { type: "program", call_id: "p", code: "…" };
  const fromProgram = { ...call, status: "in_progress", caller: { type: "program", caller_id: "p" } };

  it("a program's call runs once the response is completed", async () => {
    const { ran, items, outcomes } = await step([program, fromProgram]);
    expect([ran, items.slice(0, 2), outcomes[0].call.programmatic]).toEqual([[1], [program, fromProgram], true]);
    expect((await step([program, fromProgram], { status: "in_progress" })).ran).toEqual([]);
    expect((await step([{ ...call, status: "in_progress" }])).ran).toEqual([]);
  });

  it("the loop goes on after a program's output, until there is a message", async () => {
    const output = { type: "program_output", call_id: "p" };
    expect(await step([output])).toMatchObject({ status: "continue", items: [output], unanswered: [] });
    expect((await step([output, { type: "message", content: [{ type: "output_text", text: "4" }] }])).status).toBe(
      "done",
    );
  });

  it.each([
    { type: "shell_call", call_id: "s" },
    { type: "local_shell_call", call_id: "s" },
    { type: "apply_patch_call", call_id: "s" },
    { type: "computer_call", call_id: "s" },
    { type: "custom_tool_call", call_id: "s", name: "sql", input: "" },
    { type: "mcp_approval_request", id: "mcpr_1" },
    { type: "tool_search_call", execution: "client", call_id: "s", arguments: { goal: "pages" } },
  ])("$type is the application's to answer, unless it was cut off", async (item) => {
    expect(await step([item])).toMatchObject({ status: "continue", items: [item], unanswered: [item] });
    expect(await step([call, item])).toMatchObject({ ran: [1], unanswered: [item] });
    expect(await step([item], { status: "incomplete" })).toMatchObject({
      status: "cut-off",
      items: [],
      unanswered: [],
    });
  });

  it("a shell in OpenAI's container is not", async () => {
    const hosted = { type: "shell_call", call_id: "s", environment: { type: "container_reference" } };
    const output = [hosted, { type: "shell_call_output", call_id: "s" }];
    expect(await step(output)).toMatchObject({ status: "done", items: output, unanswered: [] });
  });

  it("a steered response stops between items, so its calls run", async () => {
    const steered = { status: "incomplete", incomplete_details: { reason: "steered" } };
    expect(await step([call], steered)).toMatchObject({ status: "continue", ran: [1] });
  });
});

it("an interaction in the beta's shape is not taken for an empty one", async () => {
  const old = { status: "completed", outputs: [{ type: "text", text: "4" }] };
  await expect(stepOn(geminiInteractions(), old)).rejects.toMatchObject({ code: "invalid-response" });
});

describe("on Anthropic", () => {
  const sandbox = { type: "server_tool_use", id: "srv", name: "code_execution", input: {} };
  const use = { type: "tool_use", id: "a", name: "get_page", input: { page: 1 } };
  const content = [sandbox, { ...use, caller: { type: "code_execution_20260120", tool_id: "srv" } }];

  it("a program stays open while its call is answered, and names its container", async () => {
    const step = await stepOn(anthropic(), { content, stop_reason: "tool_use", container: { id: "c1" } });
    expect([step.container, step.items[0].content, step.outcomes[0].call.programmatic]).toEqual(["c1", content, true]);
  });

  it("no call is left that names a program which was cut off", async () => {
    expect((await stepOn(anthropic(), { content, stop_reason: "max_tokens" })).items[0].content).toEqual([use]);
  });

  it("a response that failed its schema is left out, and asked for again", async () => {
    const step = await stepOn(anthropic(), { content: [use], stop_reason: "schema_enforcement_failed" });
    expect(step).toMatchObject({ status: "continue", items: [], ran: [] });
  });
});

describe("on Chat", () => {
  const step = (message, finish_reason, fields = {}) =>
    stepOn(openaiChat(), { choices: [{ finish_reason, message, ...fields }] });

  it("the old function_call runs, and is answered in its own form", async () => {
    const message = { role: "assistant", content: null, function_call: { name: "get_page", arguments: '{"page":1}' } };
    const reply = { role: "function", name: "get_page", content: "page 1, run 1" };
    expect(await step(message, "function_call")).toMatchObject({ status: "continue", items: [message, reply] });
    expect((await step({ content: "4", function_call: { name: "", arguments: "" } }, "stop")).status).toBe("done");
  });

  it("a custom call is unanswered, and an entry that is no call is left out", async () => {
    const custom = { id: "a", type: "custom", custom: { name: "sql", input: "" } };
    const { items, unanswered } = await step({ tool_calls: [custom, { id: "b", type: "function" }] }, "tool_calls");
    expect([items, unanswered]).toEqual([[{ role: "assistant", tool_calls: [custom] }], [custom]]);
  });

  it("no call runs that a router calls finished, though its model met a limit", async () => {
    const { message } = responseWith("openai-chat", [page(1)]).choices[0];
    expect((await step(message, "tool_calls", { native_finish_reason: "max_output_tokens" })).ran).toEqual([]);
    expect((await step(message, null, { error: { message: "Lost" } })).ran).toEqual([]);
  });

  it.each(["｜", "｜｜", "‖", " | "])("a DSML call between the bars %j is noticed in text", async (bar) => {
    const tag = (name) => `${bar}DSML${bar}${name}`;
    const content = `<${tag("function_calls")}>\n<${tag("invoke")} name="get_page">\n<${tag("parameter")} name="page">1</${tag("parameter")}>\n</${tag("invoke")}>\n</${tag("function_calls")}>`;
    expect((await step({ content }, "stop")).items.at(-1).content).toMatch(/get_page arrived as text/);
  });

  it("Groq's failed generation may run on in whitespace", async () => {
    const failed = (end) => ({
      error: {
        code: "tool_use_failed",
        failed_generation: `<function=get_page>{"page":1}${"\n".repeat(500_000)}${end}`,
      },
    });
    expect(await stepOn(openaiChat(), failed("x"))).toMatchObject({ status: "continue", ran: [] });
    expect((await stepOn(openaiChat(), failed("</function>"))).ran).toEqual([1]);
  });
});

describe.each(apis)("on $label", ({ profile, target, lacks }) => {
  it("an error in place of a response throws with its cause", async () => {
    await expect(stepOn(profile, { error: { message: "No credit left" } })).rejects.toMatchObject({
      code: "invalid-response",
      message: expect.stringContaining("No credit left"),
    });
  });

  it.skipIf(lacks.history)("the turn holds nothing that fails the next request", async () => {
    const deep = `{"where":${"[".repeat(20_000)}${"]".repeat(20_000)}}`;
    const calls = [/^openai/.test(target) ? deep : JSON.parse(deep), { where: "\ud83d" }].map((args, at) => ({
      id: `call|${"x".repeat(70)}${at}`,
      name: "delete_rows",
      arguments: args,
    }));
    const { items } = await ranOn(profile, responseWith(target, calls, undefined, "Half \ud83d"));
    const kept = readItems(items);
    expect(JSON.stringify(items)).not.toContain("ud83d");
    expect(kept.calls.map((call) => call.arguments)).toEqual([{}, { where: "\ufffd" }]);
    expect(kept.replies.map(({ id }) => id)).toEqual(kept.calls.map(({ id }) => id));
    if (!/gemini|ollama/.test(target)) expect(kept.calls[0].id).toMatch(/^\w{9}$/);
  });
});
