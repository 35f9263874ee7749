import { describe, expect, it } from "vitest";
import { linesOf, TOOLS_FILE, toLines, toolwire } from "./support.js";

const replay = (input, ...flags) => toolwire(["replay", "-", "--tools", TOOLS_FILE, ...flags], { input });
const name = "create_ticket";
const [SENT, NORMAL] = [{ title: "Café", points: "" }, { title: "Café" }];
const plain = (args) => ({ name, arguments: args });
const request = (args) => ({ jsonrpc: "2.0", id: 2, method: "tools/call", params: { ...plain(args), _meta: {} } });
const chat = (args) => ({ id: "c", type: "function", function: plain(JSON.stringify(args)) });
const toolUse = (input) => ({ type: "tool_use", id: "t", name, input });
const gemini = (args) => ({ functionCall: { name, args }, thoughtSignature: "s" });
const geminiInPython = (args) => ({ text: null, function_call: { id: null, name, args } });
const converse = (input) => ({ toolUse: { toolUseId: "t", name, input } });

describe("the logs that replay reads", () => {
  it.each([request, chat, toolUse, gemini, geminiInPython, converse])(
    "have calls such as %o, which keep their shape",
    async (shape) => {
      expect(await replay(toLines([shape(SENT)]))).toEqual({
        code: 0,
        out: toLines([shape(NORMAL)]),
        err: "1 call, accepted\n",
      });
    },
  );

  it("may hold whole responses and histories", async () => {
    const log = [
      { choices: [{ message: { role: "assistant", content: null, tool_calls: [chat(SENT), chat(SENT)] } }] },
      { role: "tool", name, content: "Done" },
      { role: "assistant", content: [{ type: "text", text: "On it." }, toolUse(SENT)] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: "Done" }] },
      { candidates: [{ content: { parts: [gemini(SENT)] } }] },
    ];
    expect(await replay(toLines(log))).toEqual({
      code: 0,
      out: toLines([chat, chat, toolUse, gemini].map((shape) => shape(NORMAL))),
      err: "4 calls, all accepted; 2 other messages skipped\n",
    });
  });

  it.each([
    [{ choices: [{ finish_reason: "length", message: { tool_calls: [chat(SENT), chat(SENT)] } }] }, chat],
    [{ type: "message", stop_reason: "max_tokens", content: [toolUse(SENT), toolUse(SENT)] }, toolUse],
    [
      { stopReason: "max_tokens", output: { message: { role: "assistant", content: [SENT, SENT].map(converse) } } },
      converse,
    ],
  ])("may hold a response that was cut off, whose last call a toolset would not run: %#", async (response, shape) => {
    expect(await replay(toLines([response]))).toEqual({
      code: 1,
      out: toLines([shape(NORMAL)]),
      err: expect.stringContaining("line 1, call 2: create_ticket: incomplete: the response was cut off"),
    });
  });

  it("may hold the rest of a JSON-RPC session, but not that alone", async () => {
    const others = [
      { jsonrpc: "2.0", id: 1, method: "initialize", params: {} },
      { jsonrpc: "2.0", id: 1, result: { content: [] } },
    ];
    expect(await replay(toLines([...others, [request(SENT)]]))).toMatchObject({
      code: 0,
      out: toLines([request(NORMAL)]),
    });
    expect(await replay(toLines(others))).toEqual({ code: 1, out: "", err: "no calls; 2 other messages skipped\n" });
  });

  const calls = [plain(SENT), plain({}), plain(SENT)];
  const indented = JSON.stringify(calls, null, 2);
  const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  it.each([
    ["an array on one line", JSON.stringify(calls), "line 1, call 2"],
    ["an indented array", indented, "line 9, call 2"],
    [
      "an array with a call on each line",
      `[${calls.map((call) => JSON.stringify(call)).join(",\n")}]`,
      "line 2, call 2",
    ],
    [
      "an array with comments and trailing commas",
      `// mine\n${indented.replaceAll('""', '"", /* ] */')}`,
      "line 10, call 2",
    ],
    ["an array from PowerShell", utf16(indented), "line 9, call 2"],
    ["lines from PowerShell", utf16(toLines(calls)), "line 2"],
    ["lines with a comment", `// mine\n${toLines(calls)}`, "line 3"],
  ])("may be %s", async (_label, input, where) => {
    const { code, out, err } = await replay(input);
    expect([code, out]).toEqual([1, toLines([plain(NORMAL), plain(NORMAL)])]);
    expect(linesOf(err)).toEqual([
      expect.stringContaining(`${where}: create_ticket`),
      "3 calls, 2 accepted, 1 refused",
    ]);
  });

  it("keep every digit of an id, in an array too", async () => {
    const line = JSON.stringify(request(NORMAL)).replace(":2,", ":9007199254740993,");
    expect((await replay(`[\n  ${line},\n]`)).out).toBe(`${line}\n`);
  });

  it.each([
    ["YAML", "- name: create_ticket\n  arguments: {}\n"],
    ["an event stream", `event: message\ndata: ${JSON.stringify(request(SENT))}\n\n`],
    ["Markdown", `\`\`\`json\n${indented}\n\`\`\`\n`],
    ["CSV", "name,arguments\ncreate_ticket,{}\n"],
    ["a text log", `2026-01-31T09:30:00Z [info] ${JSON.stringify(request(SENT))}\n`],
    ["on line 3: a comma is missing", "[\n{}\n{}]"],
  ])("are refused as a whole, with the cause: %s", async (cause, input) => {
    expect(await replay(input)).toEqual({ code: 2, out: "", err: expect.stringContaining(cause) });
  });

  it.each(['{"name":', "server: started"])("go on after a first line of %s", async (first) => {
    expect((await replay(`${first}\n${toLines([plain(SENT)])}`)).out).toBe(toLines([plain(NORMAL)]));
  });

  it("may hold what a model wrote against a toolset", async () => {
    const wire = { name: "tracker__update_ticket", arguments: { id: 1, assignee: { set_null: true }, estimate: null } };
    const { out } = await replay(toLines([wire]), "--server-name", "tracker", "--provider", "openai-chat", "--strict");
    expect(out).toBe(toLines([{ name: "update_ticket", arguments: { id: 1, assignee: null } }]));
  });
});
