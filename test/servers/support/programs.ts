import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

/** The builds that the two hosts' rules, and the store of results, were checked on. */
const VERSIONS = { "llama.cpp": "9222", ollama: "0.24.0", "redis-server": "8.8.0" };
const START_TIMEOUT = 90_000;

export const execute = promisify(execFile);
export const hasMicromamba = () => spawnSync("micromamba", ["--version"]).status === 0;

/**
 * Gives the folder of a package's programs. They take 1 GB, so they stay in the user's cache for the next run.
 * Each package has its own: beside llama.cpp, Ollama loads the wrong ggml and crashes.
 */
export async function install(name: keyof typeof VERSIONS): Promise<string> {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const prefix = join(cache, "toolwire", `${name}-${VERSIONS[name]}`);
  const finished = join(prefix, "finished");
  if (!existsSync(finished)) {
    const build = name === "redis-server" ? "*" : "cpu*";
    const source = ["--override-channels", "--channel", "conda-forge", `${name}=${VERSIONS[name]}=${build}`];
    await execute("micromamba", ["create", "--quiet", "--yes", "--prefix", prefix, ...source]);
    writeFileSync(finished, "");
  }
  return join(prefix, "bin");
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Resolves once `readyUrl` answers, to a function that ends the server. If it never does, the error holds its log. */
export async function serve(command: string, args: string[], options, readyUrl: string) {
  const log = join(options.cwd, `${basename(command)}.log`);
  const child = spawn(command, args, { ...options, stdio: ["ignore", "ignore", openSync(log, "w")] });
  await once(child, "spawn");
  const exited = once(child, "exit");
  // Asked politely, since only then does Ollama end the process that runs its model.
  const end = () => child.kill("SIGTERM");
  process.once("exit", end);
  const stop = async () => {
    end();
    await exited;
  };

  const isReady = () =>
    fetch(readyUrl).then(
      ({ ok }) => ok,
      () => false,
    );
  for (const deadline = Date.now() + START_TIMEOUT; !(await isReady()); await sleep(100)) {
    if (child.exitCode === null && child.signalCode === null && Date.now() < deadline) continue;
    await stop();
    throw new Error(`${command} did not start:\n${readFileSync(log, "utf8")}`);
  }
  return stop;
}
