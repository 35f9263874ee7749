// No server outlives the command, however either of them ends.
import { describe, expect, it, onTestFinished } from "vitest";
import { echoed } from "../mcp/support.js";
import { behindLauncher, expectEnded, HAS_PS, isRunning } from "./processes.js";
import { rawProxy } from "./raw-proxy.js";
import { echoServer, fixture, TOOLS_FILE, toolwire } from "./support.js";

const PING = '{"jsonrpc":"2.0","id":9,"method":"tools/list"}\n';

describe.skipIf(!HAS_PS)("a stubborn server behind a launcher", () => {
  it.each([
    ["the input ends", (child) => child.stdin.end(), 0],
    ["SIGINT comes", (child) => child.kill("SIGINT"), 130],
    ["SIGKILL comes", (child) => child.kill("SIGKILL"), null],
    ["the host closes the output", (child) => child.stdout.destroy() && child.stdin.write(PING), 141],
  ])("ends when %s", async (_how, end, code) => {
    const { child, exitCode, serverInfo } = await rawProxy(behindLauncher(echoServer(TOOLS_FILE, "stubborn")));
    expect(isRunning(serverInfo.version)).toBe(true);
    end(child);
    expect(await exitCode()).toBe(code);
    await expectEnded(serverInfo.version);
  });
});

describe.skipIf(!HAS_PS)("a server that dies while its own child holds stdout", () => {
  async function crash(detached: boolean) {
    const script = `
      const helper = require("node:child_process").spawn(
        process.execPath, ["-e", "setTimeout(() => {}, 60_000)"], { stdio: "inherit", detached: ${detached} });
      console.log(JSON.stringify({ jsonrpc: "2.0", id: 1, result: helper.pid }));
      process.exit(3);`;
    const { code, out, err } = await toolwire(["proxy", "--", process.execPath, "-e", script]);
    expect([code, err]).toEqual([1, expect.stringContaining("exited with code 3")]);
    return JSON.parse(out).result;
  }

  it("takes that child along", async () => expectEnded(await crash(false)));

  it("is not waited for if that child left the group", async () => {
    const pid = await crash(true);
    onTestFinished(() => void process.kill(pid));
    expect(isRunning(pid)).toBe(true);
  });
});

it("calls a stdio server that speaks only 2026-07-28", async () => {
  const server = [process.execPath, fixture("modern-server.mjs")];
  const { code, out, err } = await toolwire(["call", "get", "--limit", "3", "--", ...server]);
  expect([code, err, echoed(JSON.parse(out))]).toEqual([0, "", { limit: 3 }]);
});
