import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { createToolset } from "toolwire";
import { anthropic, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { INFO, listen, SDKS, ticketServer, tool } from "../mcp/support.js";
import { inProject } from "../support/project.js";
import { deepSchemaText, echoServer, scratchFile, TOOLS, TOOLS_FILE, toolwire } from "./support.js";

const FROM_FILE = ["--tools", TOOLS_FILE];
const convert = (...rest) => toolwire(["convert", "--provider", "anthropic", ...rest]);
const CONTROL = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

describe("toolwire convert", () => {
  it.each([
    [["openai-responses"], openaiResponses()],
    [["openai-chat", "--strict"], openaiChat({ strict: true })],
    [["openai-chat", "--model", "google/gemini-3-pro"], openaiChat({ model: "google/gemini-3-pro" })],
    [["anthropic"], anthropic()],
    [["gemini", "--dialect", "openapi"], gemini({ dialect: "openapi" })],
  ])("prints what the library gives for %j, and its notes on stderr", async (flags, profile) => {
    const toolset = createToolset(TOOLS, profile);
    const { code, out, err } = await toolwire(["convert", "--provider", ...flags, ...FROM_FILE]);
    expect([code, JSON.parse(out)]).toEqual([0, toolset.tools]);
    expect(err.match(/(?<=\[)[a-z-]+(?=\]$)/gm) ?? []).toEqual(toolset.notes.map((note) => note.code));
  });

  it("leaves out a bad tool, and keeps the one beside it", async () => {
    const file = scratchFile(
      `[null, {"name":"deep","inputSchema":${deepSchemaText(20_000)}}, ${JSON.stringify(TOOLS[0])}]`,
    );
    const { out, err } = await convert("--tools", file);
    expect(JSON.parse(out).map(({ name }) => name)).toEqual(["create_ticket"]);
    expect(err).toMatch(/tool-unreadable.*\ndeep: .*tool-too-large/);
  });
});

describe("where tools come from", () => {
  const [first] = TOOLS;

  it.each([
    ["a list", [first]],
    ["a tools/list result", { tools: [first] }],
    ["a JSON-RPC reply", { jsonrpc: "2.0", id: 1, result: { tools: [first] } }],
    ["one tool", first],
    ["a file from Windows", `\ufeff\r\n${JSON.stringify([first], null, 2).replaceAll("\n", "\r\n\r\n")}\r\n`],
  ])("reads %s", async (_label, content) => {
    const { out, err } = await convert("--tools", scratchFile(content));
    expect([JSON.parse(out), err]).toEqual([createToolset([first], anthropic()).tools, ""]);
  });

  it("says when a file is one page of several", async () => {
    expect((await convert("--tools", scratchFile({ tools: [first], nextCursor: "" }))).err).toContain("one page");
  });

  it("reads a stdio server", async () => {
    expect(await convert("--", ...echoServer())).toEqual(await convert(...FROM_FILE));
  });

  it.each(["v1", "v2"])("calls a %s Streamable HTTP server, with headers", async (version) => {
    // Such a transport has one session, and each run of the command starts its own.
    let transport: { handleRequest(request: Request): Promise<Response> };
    async function v1(request) {
      if (!request.headers.has("mcp-session-id")) {
        transport = new SDKS[0].Http({ sessionIdGenerator: () => "session" });
        await ticketServer(SDKS[0].Server).connect(transport);
      }
      return transport.handleRequest(request);
    }
    const handle = version === "v1" ? v1 : createMcpHandler(() => ticketServer(McpServer)).fetch;
    const url = await listen(async (request) =>
      request.headers.get("authorization") === "Bearer a:b" ? handle(request) : new Response("who?", { status: 403 }),
    );
    const argv = ["call", "--url", url, "create_ticket", "--title", "T", "--points", ""];
    expect(await toolwire(argv)).toMatchObject({
      code: 2,
      err: expect.stringContaining("Cannot connect to 127.0.0.1"),
    });
    const { out } = await toolwire([...argv, "--header", "Authorization: Bearer a:b"]);
    expect(JSON.parse(out).content[0].text).toBe('{"title":"T"}');
    vi.stubEnv("KEY", "a:b");
    expect((await toolwire([...argv, "--bearer-env", "KEY"])).out).toBe(out);
  });
});

describe("a server that fails", () => {
  /** Speaks the 2025 protocol until it is sent `failing`. */
  const failingAt = (failing, respond) =>
    listen(async (request) => {
      if (request.method !== "POST") return new Response(null, { status: 405 });
      const { id, method, params } = await request.json();
      if (method === failing) return respond();
      const result = {
        initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: INFO },
        "tools/list": { tools: [tool("get")] },
      }[method];
      return result ? Response.json({ jsonrpc: "2.0", id, result }) : new Response(null, { status: id ? 400 : 202 });
    });

  it.each([
    ["initialize", 404, "", 2, "HTTP 404\n"],
    ["initialize", 429, "Slow down", 2, "HTTP 429: Slow down\n"],
    ["tools/list", 401, "Expired", 2, "/mcp (HTTP 401: Expired)\n"],
    ["tools/call", 502, "", 1, "get failed: HTTP 502\n"],
  ])("at %s is named by its HTTP status, %d", async (method, status, body, code, cause) => {
    const url = await failingAt(method, () => new Response(body, { status }));
    expect(await toolwire(["call", "get", "--url", url])).toEqual({
      code,
      out: "",
      err: expect.stringContaining(cause),
    });
  });

  it("leaves no call waiting on a stream that has ended", async () => {
    const url = await failingAt(
      "tools/call",
      () => new Response("", { headers: { "content-type": "text/event-stream" } }),
    );
    const err =
      "get failed: the connection ended before the answer came, though the server may have done what was asked.\n";
    expect(await toolwire(["call", "get", "--url", url])).toEqual({ code: 1, out: "", err });
  });

  it.each([{ content: [], _meta: null }, { content: [{ type: "video" }] }])(
    "with the result %j leaves no call waiting, and may have done its work",
    async (result) => {
      const server = echoServer(scratchFile([tool("sloppy")]));
      const ended = await toolwire(["call", "sloppy", "--arguments", JSON.stringify({ result }), "--", ...server]);
      const err = "sloppy failed: its answer is not valid MCP, though it may have done what was asked.\n";
      expect(ended).toEqual({ code: 1, out: "", err });
    },
  );

  it("under a call is named by its exit code", async () => {
    const { code, err } = await toolwire(["call", "quit", "--", ...echoServer(scratchFile([tool("quit")]))]);
    expect([code, err]).toEqual([1, "quit failed: the process exited with code 0.\n"]);
  });
});

describe("every command", () => {
  it.each([[[]], ...["convert", "check", "call", "replay", "audit", "proxy"].map((name) => [[name]])])(
    "has help with an example: %j",
    async (argv) => {
      const out = expect.stringMatching(new RegExp(`^Usage: toolwire [^]*Example:\\n  toolwire ${argv[0] ?? ""}`));
      expect(await toolwire([...argv, "--help"])).toEqual({ code: 0, out, err: "" });
    },
  );

  const checking = (content) => () => ["check", "--tools", scratchFile(content)];
  it.each([
    ["Name a command", () => []],
    ['no command "constructor"', () => ["constructor"]],
    ["Unknown option '--jsno'", () => ["check", "--jsno"]],
    ["--tools is given twice", () => ["check", ...FROM_FILE, ...FROM_FILE]],
    ['Unexpected argument "node"', () => ["proxy", "node", "server.js"]],
    ["Unexpected argument. Put each", () => ["check", "--header", "X-Key:", "hunter2"]],
    ['after "--"', () => ["proxy"]],
    ["where the tools come from", () => ["check"]],
    ["--provider is missing", () => ["convert", ...FROM_FILE]],
    ['no provider "openai"', () => ["check", "--provider", "openai", ...FROM_FILE]],
    ["gemini has no --strict", () => ["convert", "--provider", "gemini", "--strict", ...FROM_FILE]],
    ["http or https", () => ["check", "--url", "mcp"]],
    ["no such file", () => ["check", "--tools", inProject("missing.json")]],
    ["no such file", () => ["replay", inProject("missing.ndjson"), ...FROM_FILE]],
    ["EISDIR", () => ["replay", inProject("cli"), ...FROM_FILE]],
    ["it is empty", checking("")],
    ["not valid JSON on line 2", checking('[\n{"name" "a"}]')],
    ["utf-8", checking(Buffer.from('["é"]', "latin1"))],
    ["expected a list of tools", checking({ name: "a package", type: "module", version: "1.0.0" })],
    ["expected a list of tools", checking({ type: "object", properties: {} })],
    ["a list of servers", checking({ mcpServers: { a: { command: "a" } } })],
    ["expected a list of tools", checking([{ name: "a", schema: {} }])],
    ["JSON-RPC error, and no tools: denied", checking({ error: { message: "denied" } })],
    ['has no field "kidn"', () => ["audit", ...FROM_FILE, "--overrides", scratchFile({ a: { kidn: "read" } })]],
    ["no default export", () => ["audit", ...FROM_FILE, "--overrides", scratchFile("export const a = 1;", "a.mjs")]],
    ["The tools are: create_ticket", () => ["call", "--dry-run", "nope", ...FROM_FILE]],
    ["or --dry-run", () => ["call", "create_ticket", ...FROM_FILE]],
    ["--dryrun", () => ["call", "--tools", TOOLS_FILE, "--dryrun", "create_ticket"]],
    ["no credentials", () => ["check", "--url", "http://user:secret@127.0.0.1/mcp"]],
    [
      "must return an array",
      () => [
        "audit",
        "--tools",
        TOOLS_FILE,
        "--overrides",
        scratchFile('export default { "*": { check() {} } };', "overrides.mjs"),
      ],
    ],
    ["ENOENT", () => ["check", "--", inProject("missing-server")]],
    ["ENOENT", () => ["proxy", "--", inProject("missing-server")]],
    ["the process exited with code 3", () => ["check", "--", process.execPath, "-e", "process.exit(3)"]],
  ])("exits 2 with one line: %s", async (cause, argv) => {
    const { code, out, err } = await toolwire(argv());
    expect([code, out, err]).toEqual([2, "", expect.stringMatching(/^toolwire: .*\n$/)]);
    expect(err).toContain(cause);
  });

  it("keeps a tool's control characters from the terminal", async () => {
    const name = "a\u001b[2J\u009b\u202e\nb";
    const tools = [{ ...tool(name, { [name]: { type: "string", description: name } }), description: name }];
    const file = ["--tools", scratchFile(tools)];
    const commands = [
      ["convert", "--provider", "gemini"],
      ["check"],
      ["audit"],
      ["audit", "--suggest"],
      ["call", name, "--help"],
      ["call", "--dry-run", "x"],
    ];
    for (const argv of commands) {
      const { out, err } = await toolwire([...argv, ...file]);
      expect(out + err).not.toMatch(CONTROL);
      expect(out + err).toContain("[2J");
    }
    expect(JSON.parse((await convert(...file)).out)[0].description).toBe(name);
  });

  it("keeps those in a server's log from it too", async () => {
    const { err } = await convert("--", ...echoServer(TOOLS_FILE, "noisy"));
    expect([CONTROL.test(err), err]).toEqual([false, expect.stringContaining("\\u001b[2Jwiped")]);
  });

  it("uses colour only on a terminal", async () => {
    vi.stubEnv("NO_COLOR", "");
    onTestFinished(() => void vi.unstubAllEnvs());
    expect((await toolwire(["nope"], { isTTY: true })).err).toContain("\u001b[31m");
    expect((await toolwire(["nope"])).err).not.toMatch(CONTROL);
  });
});
