// What only processes show: their streams, their signals and their exit codes.
import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { echoed, tool } from "../mcp/support.js";
import { expectGone, rawProxy } from "./raw-proxy.js";
import { echoServer, mirrorServer, scratchFile, TOOLS_FILE, TOOLWIRE, toolwire } from "./support.js";

const ANSWER = '{"jsonrpc":"2.0","id":1,"result":{}}';

describe("toolwire proxy", () => {
  it("passes on its environment, answers the last call, then ends with its input", async () => {
    const { child, call, exitCode, serverInfo } = await rawProxy(echoServer());
    const last = call("create_ticket", '{"title":"T","points":""}');
    child.stdin.end();
    expect([serverInfo.title, echoed((await last).result), await exitCode()]).toEqual([
      "from the host",
      { title: "T" },
      0,
    ]);
  });

  it("takes a stubborn server along on SIGTERM", async () => {
    const { child, exitCode, serverInfo } = await rawProxy(echoServer(TOOLS_FILE, "stubborn"));
    child.kill("SIGTERM");
    expect(await exitCode()).toBe(143);
    await expectGone(serverInfo);
  });

  it("ends when the server does", async () => {
    const { child, exitCode, stderr } = await rawProxy(echoServer());
    child.stdin.write('{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"quit"}}\n');
    expect([await exitCode(), await stderr]).toEqual([1, expect.stringContaining("exited with code 0")]);
  });

  it("keeps bytes that are not UTF-8", () => {
    const input = Buffer.from('{"jsonrpc":"2.0","id":1,"result":"caf\xe9"}\n', "latin1");
    const [command, ...args] = [...TOOLWIRE, "proxy", "--", ...mirrorServer()];
    expect(spawnSync(command, args, { input }).stdout).toEqual(input);
  });

  it("keeps what an overrides module logs out of the protocol", () => {
    const overrides = scratchFile('console.log("loaded"); export default {};', "overrides.mjs");
    const [command, ...args] = [...TOOLWIRE, "proxy", "--overrides", overrides, "--", ...mirrorServer()];
    const { stdout, stderr } = spawnSync(command, args, { input: ANSWER, encoding: "utf8" });
    expect([stdout, stderr]).toEqual([`${ANSWER}\n`, "loaded\n"]);
  });
});

describe("toolwire check", () => {
  it("writes all of a long result, and its exit code, as a process", () => {
    const tools = Array.from({ length: 2_000 }, (_, at) => tool(`${at}`));
    const [command, ...args] = [...TOOLWIRE, "check", "--json", "--provider", "gemini", "--tools", scratchFile(tools)];
    const { status, stdout } = spawnSync(command, args, { encoding: "utf8" });
    expect([status, JSON.parse(stdout).length]).toEqual([1, 2_001]);
  });
});

describe("how the proxy ends, with no input", () => {
  it.each([
    ["process.exit(3)", 2, "exited with code 3 before it answered"],
    ["process.kill(process.pid, 'SIGKILL')", 2, "was ended by SIGKILL before it answered"],
    [`console.log('${ANSWER}'); process.exitCode = 3`, 1, "exited with code 3."],
  ])("for a server that does %s", async (script, code, cause) => {
    const ended = await toolwire(["proxy", "--", process.execPath, "-e", script]);
    expect(ended).toMatchObject({ code, err: expect.stringContaining(cause) });
  });

  it("exits 0 for a sound server", async () => {
    expect(await toolwire(["proxy", "--", ...mirrorServer()])).toEqual({ code: 0, out: "", err: "" });
  });
});
