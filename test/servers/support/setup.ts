// Starts llama.cpp and Ollama on loopback for the whole suite, and ends them after it.
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createModel } from "./model.js";
import { execute, freePort, hasMicromamba, install, serve } from "./programs.js";
import { MODEL, UTTERANCES } from "./tracker.js";

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));

/** Nothing of the user's environment: no key, no proxy, no models of theirs. */
const isolatedIn = (home, env = {}) => ({
  cwd: home,
  env: { HOME: home, OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1", ...env },
});

async function startLlama(home, stops) {
  const command = join(await install("llama.cpp"), "llama-server");
  writeFileSync(join(home, "llama.gguf"), createModel());
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const flags = [
    ...["--model", "llama.gguf", "--alias", MODEL, "--jinja", "--chat-template-file", beside("llama.jinja")],
    ...["--host", "127.0.0.1", "--port", String(port), "--offline", "--no-webui"],
    ...["--threads", "1", "--threads-batch", "1", "--parallel", "1", "--ctx-size", "32768", "--cache-ram", "0"],
  ];
  stops.push(await serve(command, flags, isolatedIn(home), `${url}/health`));
  return url;
}

async function startOllama(home, stops) {
  const command = join(await install("ollama"), "ollama");
  writeFileSync(join(home, "ollama.gguf"), createModel(Object.values(UTTERANCES)));
  copyFileSync(beside("Modelfile"), join(home, "Modelfile"));
  const url = `http://127.0.0.1:${await freePort()}`;
  const options = isolatedIn(home, { OLLAMA_HOST: url, OLLAMA_NO_CLOUD: "1", OLLAMA_MODELS: join(home, "models") });
  stops.push(await serve(command, ["serve"], options, url));
  await execute(command, ["create", MODEL, "-f", "Modelfile"], options);
  return url;
}

export default async function setup(project) {
  if (!hasMicromamba()) {
    console.warn("Skipping the tests on llama.cpp and Ollama: micromamba, which installs them, is not on the PATH.");
    return;
  }
  const home = mkdtempSync(join(tmpdir(), "toolwire-"));
  const stops = [];
  const teardown = async () => {
    await Promise.all(stops.map((stop) => stop()));
    rmSync(home, { recursive: true });
  };
  try {
    const llama = await startLlama(home, stops);
    project.provide("servers", { "llama.cpp": llama, ollama: await startOllama(home, stops) });
  } catch (error) {
    await teardown();
    throw error;
  }
  return teardown;
}
