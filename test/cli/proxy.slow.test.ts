// With real servers, very large messages, and deadlines that take seconds to pass.
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { echoed, tool } from "../mcp/support.js";
import { inProject } from "../support/project.js";
import { expectGone, rawProxy } from "./raw-proxy.js";
import {
  deepArgumentsText,
  deepSchemaText,
  echoServer,
  scratchFile,
  stdioClient,
  TOOLS_FILE,
  TOOLWIRE,
  toolwire,
} from "./support.js";

const proxied = (server) => [...TOOLWIRE, "proxy", "--", ...server];
const installed = (name, ...args) => [
  process.execPath,
  inProject(`node_modules/@modelcontextprotocol/${name}/dist/index.js`),
  ...args,
];

describe("toolwire proxy", () => {
  it.each(["v1", "v2"])("reads a file through the filesystem server, for a %s client", async (sdk) => {
    const path = scratchFile("one\ntwo\n", "notes.txt");
    const client = await stdioClient(proxied(installed("server-filesystem", dirname(path))), { sdk });
    const result = await client.callTool({ name: "read_text_file", arguments: { path, head: "", tail: null } });
    expect(result.content).toEqual([{ type: "text", text: "one\ntwo\n" }]);
  });

  it("changes nothing about the everything server, but the dialect that an output schema names", async () => {
    async function exercise(command) {
      const sampled = [];
      const prepare = (client) =>
        client.setRequestHandler("sampling/createMessage", ({ params }) => {
          sampled.push(params);
          return { model: "none", role: "assistant", content: { type: "text", text: "sampled" } };
        });
      const client = await stdioClient(command, { capabilities: { sampling: {} }, prepare });
      const call = (name, args, options?) => client.callTool({ name, arguments: args }, options);
      const progress = [];
      const controller = new AbortController();
      const cancelling = { signal: controller.signal, onprogress: () => controller.abort("enough") };
      const { resources } = await client.listResources();
      return {
        server: [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()],
        resources: [resources, await client.readResource({ uri: resources[0].uri })],
        prompts: [await client.listPrompts(), await client.getPrompt({ name: "simple-prompt" })],
        results: [
          await call("get-sum", { a: 1, b: 2 }),
          await call("get-tiny-image", {}),
          await call("nope", { a: "" }),
        ],
        sampling: [await call("trigger-sampling-request", { prompt: "hi" }), sampled],
        // The SDK may drop the last report, when it comes in one chunk with the result.
        progress: [
          await call(
            "trigger-long-running-operation",
            { duration: 1, steps: 2 },
            { onprogress: (step) => progress.push(step) },
          ),
          progress[0],
        ],
        cancelled: await call("trigger-long-running-operation", { duration: 1, steps: 5 }, cancelling).catch(String),
        tools: await client.listTools(),
      };
    }
    const direct = await exercise(installed("server-everything"));
    expect([direct.sampling[1].length, direct.progress[1], direct.cancelled]).toEqual([
      1,
      { progress: 1, total: 2 },
      expect.stringContaining("enough"),
    ]);
    for (const { outputSchema } of direct.tools.tools) delete outputSchema?.$schema;
    expect(await exercise(proxied(installed("server-everything")))).toEqual(direct);
  });

  it("outlives bad input, and keeps its stdout for the protocol", async () => {
    const file = scratchFile(
      `[{"name":"deep","inputSchema":${deepSchemaText(20_000)}}, ${JSON.stringify(tool("get"))}]`,
    );
    const { child, ask, call, stderr, serverInfo } = await rawProxy(echoServer(file, "noisy"));
    expect(serverInfo.title).toBe("from the host");
    expect((await ask("tools/list")).result.tools.map(({ name }) => name)).toEqual(["deep", "get"]);
    expect(echoed((await call("get", `{"a":"${"x".repeat(20e6)}"}`)).result)).toContain("larger than");
    expect(echoed((await call("get", deepArgumentsText(50_000))).result)).toContain("levels deep");
    expect(echoed((await call("get", '{"a":9007199254740993}')).result)).toContain("too large a number");
    expect(echoed((await call("get", `{"a":"${"x".repeat(5e6)}"}`)).result).a).toHaveLength(5e6);
    child.stdin.end();
    expect(await stderr).toContain("\\u001b[2Jwiped");
  });

  it("answers the last call, then ends with its input, and takes a stubborn server along", async () => {
    const { child, call, lines, exitCode, serverInfo } = await rawProxy(echoServer(TOOLS_FILE, "stubborn"));
    const last = call("create_ticket", '{"title":"T","points":""}');
    child.stdin.end();
    expect(echoed((await last).result)).toEqual({ title: "T" });
    expect([await exitCode(), (await lines.next()).done]).toEqual([0, true]);
    await expectGone(serverInfo);
  });

  it("says so when its input ends and a call is never answered", async () => {
    const { child, exitCode, stderr } = await rawProxy(echoServer());
    child.stdin.end('{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"hang"}}\n');
    expect([await exitCode(), await stderr]).toEqual([1, expect.stringContaining("1 request unanswered")]);
  });

  it("waits for a server that is slow to fail", async () => {
    const ended = await toolwire(["proxy", "--", process.execPath, "-e", "setTimeout(() => process.exit(3), 2_500)"]);
    expect(ended).toMatchObject({ code: 2, err: expect.stringContaining("exited with code 3 before it answered") });
  });
});
