import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, vi } from "vitest";
import { INFO } from "../mcp/support.js";
import { TOOLWIRE } from "./support.js";

/** Starts the proxy as a process, and speaks to it line by line, as no SDK would. */
export async function rawProxy(server) {
  const [command, ...args] = [...TOOLWIRE, "proxy", "--", ...server];
  const child = spawn(command, args, { env: { ...process.env, ECHO_TITLE: "from the host" } });
  onTestFinished(() => void child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const [closed, stderr] = [once(child, "close"), text(child.stderr)];
  const next = async () => JSON.parse((await lines.next()).value);
  const ask = (method, params = "{}") => {
    child.stdin.write(`{"jsonrpc":"2.0","id":1,"method":"${method}","params":${params}}\n`);
    return next();
  };
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: INFO };
  const { serverInfo } = (await ask("initialize", JSON.stringify(hello))).result;
  const call = (name, args = "{}") => ask("tools/call", `{"name":"${name}","arguments":${args}}`);
  return { child, ask, call, lines, stderr, serverInfo, exitCode: async () => (await closed)[0] };
}

/** The echo server gives its process id as its version. */
export const expectGone = ({ version: pid }) =>
  vi.waitFor(() => expect(() => process.kill(Number(pid), 0)).toThrow("ESRCH"), { timeout: 30_000 });
