import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { stdioClient, TOOLWIRE } from "../cli/support.js";
import { inProject } from "../support/project.js";
import { login, service } from "./mock-oauth.js";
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

it("proxies in processes of their own refresh a token once between them, and print none", async () => {
  scratchHome();
  const { url, state, issuer } = await service();
  await login(url);
  const proxies = [1, 2, 3].map(() => {
    const child = spawn(TOOLWIRE[0], [TOOLWIRE[1], "proxy", "--url", url]);
    onTestFinished(() => child.kill());
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    const ping = async (id) => {
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method: "ping", params: {} })}\n`);
      return JSON.parse((await lines.next()).value);
    };
    return { child, ping, log: text(child.stderr) };
  });
  const pingAll = (id) => Promise.all(proxies.map(({ ping }) => ping(id)));
  await pingAll(1);
  state.access = "expired";
  expect(await pingAll(2)).toEqual(Array(3).fill({ jsonrpc: "2.0", id: 2, result: {} }));
  expect(issuer.seen.filter(({ body }) => body.includes("grant_type=refresh"))).toHaveLength(1);

  Object.assign(state, { access: "revoked", refresh: "revoked" });
  const refused = JSON.stringify(await pingAll(3));
  for (const { child } of proxies) child.stdin.end();
  expect(refused + (await Promise.all(proxies.map(({ log }) => log)))).not.toMatch(/(?:access|refresh)-\d/);
  expect(refused).toContain("toolwire login");
});
