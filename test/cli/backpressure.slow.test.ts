import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { run } from "../../cli/run/run.js";
import { INFO, tool } from "../mcp/support.js";
import { echoServer, scratchFile, toLines } from "./support.js";

const [LINES, SIZE] = [100, 1e6];
const message = (id) => `${JSON.stringify({ jsonrpc: "2.0", id, result: { text: "x".repeat(SIZE) } })}\n`;

it("the proxy holds up a server while the host does not read, and loses nothing though the input has ended", async () => {
  const script = `
    const SIZE = ${SIZE}, message = ${message};
    for (let id = 1; id <= ${LINES}; id++) process.stdout.write(message(id));`;
  const stdin = new PassThrough().end(`{"jsonrpc":"2.0","id":${LINES},"method":"resources/read"}\n`);
  const stdout = new PassThrough();
  const ended = run(["proxy", "--", process.execPath, "-e", script], { stdin, stdout, stderr: process.stderr });
  await vi.waitFor(() => expect(stdout.writableLength).toBeGreaterThan(0), { timeout: 30_000 });
  // Longer than the proxy waits for a last answer.
  await delay(6_000);
  expect(stdout.writableLength + stdout.readableLength).toBeLessThan(3 * SIZE);

  const written = text(stdout);
  expect(await ended).toBe(0);
  stdout.end();
  expect((await written).match(/(?<="id":)\d+/g).map(Number)).toEqual(Array.from({ length: LINES }, (_, at) => at + 1));
});

it("the proxy holds up a host while the server does not read", async () => {
  let taken = 0;
  function* lines() {
    while (taken < LINES) yield Buffer.from(message(++taken));
  }
  const [stdin, stdout, stderr] = [Readable.from(lines(), { objectMode: false }), new PassThrough(), new PassThrough()];
  const ended = run(["proxy", "--", process.execPath, "-e", "setTimeout(() => {}, 3_000)"], { stdin, stdout, stderr });
  await delay(2_000);
  expect(taken).toBeLessThan(5);
  await ended;
});

it("the gateway holds up a server while the host does not read", async () => {
  const [command, ...args] = echoServer(scratchFile([tool("get")]));
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough().resume()];
  const ended = run(["serve", "--config", scratchFile({ servers: { s: { command, args } } })], {
    stdin,
    stdout,
    stderr,
  });
  const hello = { method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: INFO } };
  const call = { method: "tools/call", params: { name: "s__get", arguments: { text: "x".repeat(SIZE) } } };
  stdin.write(toLines([hello, ...Array(20).fill(call)].map((request, id) => ({ jsonrpc: "2.0", id, ...request }))));
  await vi.waitFor(() => expect(stdout.writableLength).toBeGreaterThan(SIZE), { timeout: 30_000 });
  await delay(3_000);
  expect(stdout.writableLength + stdout.readableLength).toBeLessThan(4 * SIZE);

  let read = 0;
  stdout.on("data", (chunk) => (read += chunk.length));
  await vi.waitFor(() => expect(read).toBeGreaterThan(20 * SIZE), { timeout: 30_000 });
  stdin.end();
  expect(await ended).toBe(0);
});
