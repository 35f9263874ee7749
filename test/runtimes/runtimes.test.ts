// The installed package's main job beyond Node 20. It needs `node24`, `bun` and `chromium` on the PATH: npm run test:runtimes
import { execFile } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { bundle, createWorkshop, INSTALL_TIMEOUT, run, type Workshop } from "../package/install.js";

const CHROMIUM_FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Chromium does not start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

const BANNED = "converted and decoded, with code generation banned";

let workshop: Workshop;
let app: string;

beforeAll(async () => {
  workshop = createWorkshop();
  app = await workshop.install("app", await workshop.pack());
}, INSTALL_TIMEOUT);
afterAll(() => workshop?.remove());

/** The text of a page that runs the bundled job. */
async function inChromium(headers = {}): Promise<string> {
  const script = await bundle(app, 'import "./job.mjs";');
  const page = '<!doctype html><script type="module" src="/job.js"></script><body>did not finish';
  const server = createServer(({ url }, response) => {
    const [type, body] = url === "/job.js" ? ["text/javascript", script] : ["text/html", page];
    response.writeHead(200, { "content-type": `${type}; charset=utf-8`, ...headers }).end(body);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");

  const profile = `--user-data-dir=${mkdtempSync(join(app, "profile-"))}`;
  const url = `http://127.0.0.1:${server.address().port}/`;
  const html = await run(app, "chromium", ...CHROMIUM_FLAGS, profile, "--dump-dom", url);
  return /<body>(.*)<\/body>/s.exec(html)?.[1] ?? html;
}

it.each(["job.mjs", "job.cjs"])("Bun does the main job in %s", async (job) => {
  expect(await run(app, "bun", "--no-install", job)).toBe("converted and decoded\n");
});

it.each(["job.mjs", "job.cjs"])("Node 24 does the main job in %s", async (job) => {
  expect(await run(app, "node24", "--version")).toMatch(/^v24\./);
  expect(await run(app, "node24", job)).toBe("converted and decoded\n");
});

it("Chromium does the main job", async () => {
  expect(await inChromium()).toBe("converted and decoded");
});

it("Chromium does the main job under a strict CSP", async () => {
  expect(await inChromium({ "content-security-policy": "default-src 'self'" })).toBe(BANNED);
});

it("workerd does the main job", async () => {
  writeFileSync(join(app, "worker.js"), await bundle(app, 'export { default } from "./worker.mjs";'));
  copyFileSync(new URL("workerd.capnp", import.meta.url), join(app, "workerd.capnp"));
  const { default: workerd } = createRequire(import.meta.url)("workerd");
  // Only environment variables would switch its telemetry on, so it gets none.
  const { stdout } = await promisify(execFile)(workerd, ["test", "workerd.capnp"], { cwd: app, env: {} });
  expect(stdout).toBe(`${BANNED}\n`);
});
