// Runs the manual's programs, taken from the pages themselves.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { defineTool } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { bedrockConverse, gemini, geminiInteractions, ollamaChat, openaiChat } from "toolwire/providers";
import { describe, expect, it, onTestFinished } from "vitest";
import { clientOptionsFor } from "../../examples/support/model.js";
import { startStandIn } from "../../examples/support/stand-in.js";
import { stdioClient } from "../cli/support.js";
import { blocksIn, readPages } from "../support/markdown.js";
import { inProject } from "../support/project.js";

const blocks = blocksIn(readPages());
const programsOn = (path) => blocks.filter((block) => block.path === path && block.language === "ts");
const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] });

/** A reader's folder, with the packages installed. Its `npx -y NAME` starts the installed package, and fetches nothing. */
function createFolder(files) {
  const folder = mkdtempSync(join(tmpdir(), "toolwire-manual-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(inProject("node_modules"), join(folder, "node_modules"), "junction");
  mkdirSync(join(folder, "bin"));
  const npx = '#!/bin/sh\nname=$2\nshift 2\nexec node "node_modules/$name/dist/index.js" "$@"\n';
  writeFileSync(join(folder, "bin/npx"), npx, { mode: 0o755 });
  const tsconfig = JSON.stringify({ extends: inProject("tsconfig.json"), include: ["*"] });
  for (const [name, text] of Object.entries({ ...files, "tsconfig.json": tsconfig }))
    writeFileSync(join(folder, name), text);
  return folder;
}

async function standIn(script) {
  const model = await startStandIn(script);
  onTestFinished(() => model.close());
  return model;
}

/** Runs `agent.mts`. An SDK that it makes without options finds the stand-in, and a dummy key. */
async function run(folder, { url }, input = "") {
  const PATH = [join(folder, "bin"), dirname(process.execPath), "/bin"].join(delimiter);
  const env = { PATH, OPENAI_BASE_URL: url, OPENAI_API_KEY: "no", ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "no" };
  const running = promisify(execFile)(process.execPath, ["--import", "tsx", "agent.mts"], { cwd: folder, env });
  running.child.stdin.end(input);
  return (await running).stdout;
}

describe("the tutorial", () => {
  const page = blocks.filter(({ path }) => path === "docs/tutorial.md");
  const stages = page.filter(({ file }) => file === "agent.mts");
  const filesAt = (stage) =>
    Object.fromEntries(
      page.filter(({ file, line }) => file && line <= stage.line).map(({ file, text }) => [file, text]),
    );

  it("has six stages", () => expect(stages).toHaveLength(6));

  it.each(stages)("prints what it shows for the stage at line $line, and asks no server", async (stage) => {
    const model = await standIn([]);
    const output = await run(createFolder(filesAt(stage)), model, "y\n");
    const shown = page[page.indexOf(stage) + 1];
    expect(shown.language).toBe("text");
    const parts = shown.text.split(/[…\n]/).map((part) => part.replace(/[^\w ]/g, "\\$&"));
    expect(output).toMatch(new RegExp(parts.join("[^]*")));
    expect(model.requests).toEqual([]);
  });

  it.each([
    ["y\n", "Done"],
    ["n\n", "Water the ferns"],
  ])("writes only after a yes: %j", async (input, left) => {
    const folder = createFolder(filesAt(stages[3]));
    await run(folder, await standIn([]), input);
    expect(readFileSync(join(folder, "notes/todo.md"), "utf8")).toBe(left);
  });

  it("takes a real client as it says", async () => {
    const files = filesAt(stages[2]);
    files["agent.mts"] = files["agent.mts"].replace(/fakeClaude\(.*?\]\);/s, "new Anthropic();");
    const model = await standIn([{ text: "From the server." }]);
    expect(await run(createFolder(files), model)).toContain("From the server.");
  });
});

it("the README's agent searches, cuts long results, and trims its history", async () => {
  const reads = Array(20).fill(call("files__read_text_file", { path: "long.txt", head: null }));
  const model = await standIn([call("tool_search", { query: "read a file" }), ...reads, { text: "One long file." }]);
  const folder = createFolder({ "agent.mts": programsOn("README.md")[0].text, "long.txt": "word ".repeat(40_000) });
  expect(await run(folder, model)).toBe("One long file.");

  const sizes = model.requests.map(({ messages }) => JSON.stringify(messages).length);
  expect(Math.max(...sizes)).toBeLessThan(4 * 150_000);
  expect(sizes.some((size, at) => size < sizes[at - 1])).toBe(true);
  expect(new Set(model.requests.map(({ tools }) => JSON.stringify(tools))).size).toBe(1);
  for (const part of ["tool_reference", "word word", "read_result"])
    expect(JSON.stringify(model.requests.at(-1).messages)).toContain(part);
});

describe("the program that opens a guide", () => {
  /** The others assert for themselves. */
  const PRINTING = {
    "loop.md": [[call("get_time", { zone: "Asia/Tokyo" }), { text: "Noon." }], "Noon."],
    "frameworks.md": [[call("get_time"), { text: "Monday." }], "Monday."],
    "output.md": [[{ text: '{"value":[{"title":"Fix login","owner":null}]}' }], "[ { title: 'Fix login' } ]"],
    "mcp.md": [[], "[FILE] agent.mts"],
  };
  const guides = readPages().flatMap(({ path }) => /^docs\/guides\/(.+)/.exec(path)?.[1] ?? []);

  it.each(guides.filter((name) => name !== "no-code.md" && name !== "servers.md"))("runs: %s", async (name) => {
    const [{ text }] = programsOn(`docs/guides/${name}`);
    const [script = [], printed] = PRINTING[name] ?? [];
    const model = await standIn(script);
    const output = await run(createFolder({ "agent.mts": text }), model);
    if (printed) expect(output).toContain(printed);
    else expect(text).toContain("assert.");
    expect(model.requests).toHaveLength(script.length);
  });

  it("is a server that mends one call and refuses the other: servers.md", async () => {
    const folder = createFolder({ "server.mts": programsOn("docs/guides/servers.md")[0].text });
    const tsx = [process.execPath, inProject("node_modules/.bin/tsx"), "--tsconfig", join(folder, "tsconfig.json")];
    const client = await stdioClient([...tsx, join(folder, "server.mts")]);
    const update = (args) => client.callTool({ name: "update_ticket", arguments: args });
    expect((await update({ id: "7" })).content[0].text).toBe('Saved {"id":7}');
    expect(await update({ id: 7, labels: [] })).toMatchObject({ isError: true });
  });
});

describe("the streaming loop", () => {
  const google = (url) => new GoogleGenAI(clientOptionsFor(url).gemini);
  const aws = { region: "us-east-1", credentials: { accessKeyId: "unused", secretAccessKey: "unused" } };
  const CLIENTS = {
    openaiChat: (url) => new OpenAI(clientOptionsFor(url).openai),
    gemini: google,
    geminiInteractions: google,
    bedrockConverse: (endpoint) =>
      new BedrockRuntimeClient({ ...aws, endpoint, requestHandler: new NodeHttpHandler() }),
    ollamaChat: (host) => new Ollama({ host }),
  };

  const PROFILES = { openaiChat, gemini, geminiInteractions, bedrockConverse, ollamaChat };

  it.each(Object.keys(CLIENTS).map((name, at) => [name, at]))("runs on %s", async (name, at) => {
    const folder = createFolder({ "loop.mts": programsOn("docs/reference/loops.md")[at].text });
    const { loop } = await import(join(folder, "loop.mts"));
    const app = [defineTool({ name: "list", execute: () => "todo.md" })];
    const { url } = await standIn([call("app__list"), { text: "One file." }]);
    const history = await loop(CLIENTS[name](url), "stand-in", await connectToolset({ app }, PROFILES[name]()));
    expect(JSON.stringify(history)).toMatch(/app__list.*todo\.md.*One file\./);
  });
});
