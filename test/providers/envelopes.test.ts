import { createToolset } from "toolwire";
import { describe, expect, it } from "vitest";
import { PDF, PNG } from "../support/images.js";
import { eightProfiles, profileNamed, responseWith } from "../support/profiles.js";

const tool = { name: "get_page", inputSchema: { type: "object" } };
const call = { name: "get_page", arguments: {} };
const toolsetFor = (label) => createToolset([tool], profileNamed(label).profile);
const verdicts = (label, response) =>
  toolsetFor(label)
    .calls(response)
    .map((found) => found.error?.code ?? "ok")
    .join(" ");
const replyOn = (label, result) =>
  toolsetFor(label).dispatch(responseWith(profileNamed(label).target, [call]), () => result);

describe("calls", () => {
  it.each([
    ["openaiResponses", ["completed"], ["incomplete"], ["failed", "cancelled", "in_progress"]],
    [
      "openaiChat",
      ["tool_calls", "stop", "tool_use"],
      ["length", "model_length", "MAX_TOKENS"],
      ["error", "malformed_function_call", "content_filter", "refusal", "aborted", "insufficient_system_resource"],
    ],
    [
      "anthropic",
      ["tool_use", "pause_turn"],
      ["max_tokens", "model_context_window_exceeded", "server_timeout"],
      ["refusal"],
    ],
    [
      "gemini",
      ["STOP"],
      ["MAX_TOKENS", "CONTINUATION"],
      ["SAFETY", "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS", "MISSING_THOUGHT_SIGNATURE"],
    ],
  ])(
    "on %s: the last of a cut-off response, and all of a failed one, are incomplete",
    (label, finished, cutOff, failed) => {
      const after = (endings) =>
        new Set(
          endings.map((ending) => verdicts(label, responseWith(profileNamed(label).target, [call, call], ending))),
        );
      expect([finished, cutOff, failed].map(after)).toEqual([
        new Set(["ok ok"]),
        new Set(["ok incomplete"]),
        new Set(["incomplete incomplete"]),
      ]);
    },
  );

  it("heeds what a single item says", () => {
    const item = { type: "function_call", call_id: "c", name: "get_page", arguments: "{}" };
    const output = [
      { ...item, status: "incomplete" },
      { ...item, call_id: "d", namespace: "get_page" },
      { ...item, namespace: "app" },
      { type: "reasoning" },
    ];
    expect(verdicts("openaiResponses", { output })).toBe("incomplete ok unknown-tool");
    const use = { type: "tool_use", id: "c", name: "get_page", input: {} };
    const content = [
      use,
      { type: "fallback" },
      use,
      { ...use, toolset_name: "browser" },
      { ...use, type: "server_tool_use" },
    ];
    expect(verdicts("anthropic", { content })).toBe("ok unknown-tool");
    expect(verdicts("anthropic", { content: [use], stop_reason: null })).toBe("incomplete");
    const parts = [{ functionCall: { name: "get_page" } }, { functionCall: { name: "get_page", willContinue: true } }];
    expect(verdicts("gemini", { candidates: [{ content: { parts } }] })).toBe("ok incomplete");
    expect(verdicts("gemini", { promptFeedback: { blockReason: "SAFETY" } })).toBe("");
  });

  it("reads Chat's other choices only where the first promises calls and holds none", () => {
    const [calling] = responseWith("openai-chat", [call]).choices;
    const [{ message }] = responseWith("openai-chat", [call, call]).choices;
    const second = { ...calling, message: { tool_calls: message.tool_calls.slice(1) } };
    const speaking = (finish_reason) => ({ message: { content: "Let me look." }, finish_reason });
    expect(verdicts("openaiChat", { choices: [speaking("tool_calls"), calling, second] })).toBe("ok ok");
    expect(verdicts("openaiChat", { choices: [speaking("stop"), calling] })).toBe("");
    expect(verdicts("openaiChat", { choices: [calling, calling] })).toBe("ok");
  });

  it.each(eightProfiles)("none give no reply on $label", async ({ label, target }) => {
    expect(await toolsetFor(label).dispatch(responseWith(target, []), () => expect.unreachable())).toEqual([]);
  });
});

describe("replies", () => {
  const failure = { isError: true, content: [{ type: "text", text: "No such page." }] };
  const media = {
    content: [
      { type: "image", mimeType: "image/png", data: PNG },
      { type: "audio", mimeType: "audio/wav", data: "V0FW" },
    ],
  };
  const leftOut = "[audio (audio/wav) left out: it cannot be shown here]";
  const named = `[image (image/png) attached]\n${leftOut}`;

  it("on OpenAI Responses", async () => {
    const item = (output) => [{ type: "function_call_output", call_id: "call_0", output }];
    expect(await replyOn("openaiResponses", failure)).toStrictEqual(item("Error: No such page."));
    expect(await replyOn("openaiResponses", media)).toStrictEqual(
      item([
        { type: "input_image", image_url: `data:image/png;base64,${PNG}` },
        { type: "input_text", text: leftOut },
      ]),
    );
    const uncut = createToolset([], profileNamed("openaiResponses").profile, { limits: { turnCharacters: Infinity } });
    const [{ output }] = uncut.reply([
      { call: uncut.decode({ name: "a" }), result: { content: [{ type: "text", text: "x".repeat(11e6) }] } },
    ]);
    expect([output.length, output.endsWith("more than this API takes]")]).toEqual([10_485_760, true]);
  });

  it("on OpenAI Chat, with images in a message after all the tool messages", async () => {
    expect(await replyOn("openaiChat", failure)).toStrictEqual([
      { role: "tool", tool_call_id: "call_0", content: "Error: No such page." },
    ]);
    const replies = await toolsetFor("openaiChat").dispatch(responseWith("openai-chat", [call, call]), () => media);
    expect(replies.map(({ role }) => role)).toEqual(["tool", "tool", "user"]);
    expect([replies[0].content, replies[2].content[1]]).toEqual([
      named,
      { type: "image_url", image_url: { url: `data:image/png;base64,${PNG}` } },
    ]);
  });

  it("on Anthropic", async () => {
    const message = (fields) => [
      { role: "user", content: [{ type: "tool_result", tool_use_id: "call_0", ...fields }] },
    ];
    expect(await replyOn("anthropic", failure)).toStrictEqual(message({ content: failure.content, is_error: true }));
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } };
    expect(await replyOn("anthropic", media)).toStrictEqual(
      message({ content: [image, { type: "text", text: leftOut }] }),
    );
    const [{ content }] = await replyOn("anthropic", { ...media, isError: true });
    expect(content[0].content.map(({ text }) => text)).toEqual([expect.stringMatching(/image.*left out/), leftOut]);
  });

  it("on Gemini, always as a string", async () => {
    const turn = (fields) => [
      { role: "user", parts: [{ functionResponse: { id: "call_0", name: "get_page", ...fields } }] },
    ];
    expect(await replyOn("gemini", failure)).toStrictEqual(turn({ response: { error: "No such page." } }));
    expect(await replyOn("gemini", media)).toStrictEqual(
      turn({ response: { output: named }, parts: [{ inlineData: { mimeType: "image/png", data: PNG } }] }),
    );
    expect(await replyOn("gemini", { structuredContent: { $ref: "#/a" } })).toStrictEqual(
      turn({ response: { output: '{"$ref":"#/a"}' } }),
    );
  });

  it.each(["openaiResponses", "anthropic", "gemini"])("carry a PDF on %s", async (label) => {
    const content = [{ type: "resource", resource: { uri: "file:///a.pdf", mimeType: "application/pdf", blob: PDF } }];
    expect(JSON.stringify(await replyOn(label, { content }))).toContain(PDF);
  });

  const words = (value) => ({ type: "text", text: value });

  it.each([
    [{ content: [words("a"), words(" "), words("b")] }, "a\nb"],
    [{ content: [] }, "(no output)"],
    [{ content: [words('{\n "n": 1\n}')], structuredContent: { n: 1 } }, '{\n "n": 1\n}'],
    [{ content: [words("hello")], structuredContent: { result: "hello" } }, "hello"],
    [{ content: [words("1 row")], structuredContent: { rows: [7] } }, '1 row\n{"rows":[7]}'],
    [{ content: [], structuredContent: 0 }, "0"],
    [{ content: [{ type: "resource", resource: { uri: "file:///a", text: "body" } }] }, '[resource "file:///a"]\nbody'],
    [
      { content: [{ type: "resource", resource: { uri: "file:///a", mimeType: "application/zip", blob: "UEs=" } }] },
      '[resource "file:///a" (application/zip) left out: it cannot be shown here]',
    ],
    [
      { content: [{ type: "resource_link", uri: "file:///a", name: "a" }] },
      '[resource link] {"uri":"file:///a","name":"a"}',
    ],
    [{ content: [{ type: "hologram" }] }, '[content of an unknown kind] {"type":"hologram"}'],
    [{ content: [words("cut \ud83d")] }, "cut \ufffd"],
    [{ toolResult: { n: 1 } }, '{"n":1}'],
    [
      { resultType: "input_required" },
      "Error: The tool did not finish: its server asked the application for more input.",
    ],
    [{ temperature: 21 }, '{"temperature":21}'],
    ["plain text", "plain text"],
  ])("word %j as %j", async (result, expected) =>
    expect((await replyOn("openaiChat", result))[0].content).toBe(expected),
  );
});
