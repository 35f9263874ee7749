import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { inject, onTestFinished } from "vitest";
import { run } from "../../cli/run/run.js";
import { inProject } from "../support/project.js";

export const fixture = (name: string) => inProject(`test/cli/fixtures/${name}`);
export const TOOLS_FILE = fixture("tools.json");
export const TOOLS = JSON.parse(readFileSync(TOOLS_FILE, "utf8"));

/** The command as a process, for what only a process shows. */
export const TOOLWIRE = [process.execPath, inject("cli")];
export const echoServer = (file = TOOLS_FILE, ...manner: string[]) => [
  process.execPath,
  fixture("echo-server.mjs"),
  file,
  ...manner,
];

export const mirrorServer = (file = TOOLS_FILE) => [process.execPath, fixture("mirror-server.mjs"), file];

/** Runs the command in this process. */
export async function toolwire(argv: string[], { input = "" as string | Buffer, isTTY = false } = {}) {
  const [stdout, stderr] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY }));
  const written = Promise.all([text(stdout), text(stderr)]);
  const code = await run(argv, { stdin: new PassThrough().end(input), stdout, stderr });
  stdout.end();
  stderr.end();
  const [out, err] = await written;
  return { code, out, err };
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "toolwire-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function scratchFile(content: unknown, name = "file.json") {
  const path = join(scratchFolder(), name);
  writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return path;
}

async function connect(transport, { sdk = "v2", capabilities = {}, prepare = (_) => {}, versionNegotiation }) {
  const client = new (sdk === "v1" ? ClientV1 : ClientV2)(
    { name: "test", version: "1" },
    { capabilities, versionNegotiation },
  );
  prepare(client);
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

/** A client of a server that it starts as a process. */
export function stdioClient([command, ...args]: string[], options = {}) {
  const Stdio = options.sdk === "v1" ? StdioV1 : StdioV2;
  return connect(new Stdio({ command, args, cwd: inProject(""), stderr: "ignore" }), options);
}

/** A client of a command that serves MCP, which runs in this process. Its stderr goes to `options.log`. */
export function commandClient(argv: string[], options = {}) {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const ended = run(argv, {
    stdin,
    stdout,
    stderr: new PassThrough().on("data", (text) => options.log?.push(String(text))),
  });
  onTestFinished(async () => {
    stdin.end();
    await ended;
  });
  // Despite its name, this transport serves either end of a pair of streams.
  return connect(new StdioServerTransport(stdout, stdin), options);
}

export const linesOf = (output: string) => output.split("\n").filter(Boolean);
export const toLines = (values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const deepSchemaText = (levels: number) =>
  `${'{"type":"object","properties":{"a":'.repeat(levels)}{}${"}}".repeat(levels)}`;
export const deepArgumentsText = (levels: number) => `${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`;
