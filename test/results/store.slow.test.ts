import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createClient } from "redis";
import { describe, expect, it, onTestFinished } from "vitest";
import { execute, freePort, hasMicromamba, install } from "../servers/support/programs.js";
import { conversation, idIn, readAll } from "./support.js";

describe("the default store", () => {
  it("gives every character of 50 MB on one line", async () => {
    const text = JSON.stringify(Array.from({ length: 1_500_000 }, (_, id) => ({ id, title: `Row${id}` })));
    expect(text.length).toBeGreaterThan(50e6);
    const { get, read } = conversation([text]);
    const id = idIn(await get());
    expect((await readAll(read, { id })) === text).toBe(true);
    expect(await read({ id, pointer: "/1499999" })).toBe('{"id":1499999,"title":"Row1499999"}');
    expect(await read({ id, query: "row1234567" })).toContain('{"id":1234567,"title":"Row1234567"}');
  });

  it("forgets what was read longest ago, and gives no id for what it cannot hold", async () => {
    const { get, read, turn } = conversation([..."abc"].map((letter) => letter.repeat(25e6)).concat("d".repeat(65e6)));
    const opening = async (id) => (await read({ id })).slice(0, 5);
    const [a, b] = [idIn(await get(0)), idIn(await get(1))];
    await opening(a);
    const c = idIn(await get(2));
    expect(await get(3)).toMatch(/of 65000000 characters left out …]/);
    expect([await opening(a), await opening(b), await opening(c)]).toEqual(["aaaaa", "Error", "ccccc"]);
    const together = await turn(...[0, 1, 2].map((index) => ["get", { index }]));
    expect(together.map(idIn)).toEqual([undefined, b, c]);
  });
});

async function startRedis() {
  const [cwd, port] = [mkdtempSync(join(tmpdir(), "toolwire-")), await freePort()];
  const command = join(await install("redis-server"), "redis-server");
  const server = spawn(command, ["--bind", "127.0.0.1", "--port", String(port), "--save", ""], { cwd, env: {} });
  const exited = once(server, "exit");
  const stop = () => {
    server.kill();
    return exited;
  };
  onTestFinished(() => stop().then(() => rmSync(cwd, { recursive: true })));
  let log = "";
  await new Promise((resolve, reject) => {
    server.stdout.on("data", (chunk) => {
      log += chunk;
      if (log.includes("Ready to accept connections")) resolve();
    });
    exited.then(() => reject(new Error(`Redis did not start:\n${log}`)), reject);
  });
  return { url: `redis://127.0.0.1:${port}`, stop };
}

it.skipIf(!hasMicromamba())("a real Redis gives one process what another has cut", async () => {
  const { url, stop } = await startRedis();
  const text = Array.from({ length: 20_000 }, (_, at) => `Zeile ${at}: Grüße 😀`).join("\n");
  const writer = execute(process.execPath, [
    "--import",
    "tsx",
    fileURLToPath(new URL("redis-writer.ts", import.meta.url)),
    url,
  ]);
  writer.child.stdin.end(text);
  const id = idIn((await writer).stdout);

  const store = await createClient({ url, socket: { reconnectStrategy: false } })
    .on("error", () => {})
    .connect();
  const { get, read } = conversation([text], { readResult: { store } });
  expect(await store.keys("*")).toEqual([`toolwire:result:${id}`]);
  expect(await readAll(read, { id })).toBe(text);
  expect(await read({ id, query: "19999 grüße" })).toMatch(/^\d+: Zeile 19999: Grüße 😀$/);

  await stop();
  expect(await read({ id })).toMatch(/^Error: The store of results did not answer/);
  expect(await get()).toMatch(/characters left out …]/);
});
