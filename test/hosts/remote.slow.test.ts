import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { stdioClient, TOOLWIRE } from "../cli/support.js";
import { inProject } from "../support/project.js";
import { scratchHome } from "./support.js";

const EVERYTHING = inProject("node_modules/@modelcontextprotocol/server-everything/dist/index.js");

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function start(mode: string, port: number) {
  const server = spawn(process.execPath, [EVERYTHING, mode], {
    env: { PORT: port },
    stdio: ["ignore", "ignore", "pipe"],
  });
  onTestFinished(() => server.kill());
  await new Promise((resolve) =>
    server.stderr.on("data", (text) => String(text).includes(`port ${port}`) && resolve()),
  );
  return server;
}

it.each([
  ["streamableHttp", "mcp"],
  ["sse", "sse"],
])("the proxy reaches the official example server over %s, and again after its restart", async (mode, path) => {
  scratchHome();
  const port = await freePort();
  const server = await start(mode, port);
  const client = await stdioClient([...TOOLWIRE, "proxy", "--url", `http://127.0.0.1:${port}/${path}`]);
  const sum = async () => (await client.callTool({ name: "get-sum", arguments: { a: "1", b: 2 } })).content[0].text;
  expect(await sum()).toContain("is 3");

  server.kill();
  await once(server, "close");
  expect(await sum()).toMatch(/ECONNREFUSED|ended before the answer/);
  await start(mode, port);
  expect(await sum()).toContain("is 3");
});
