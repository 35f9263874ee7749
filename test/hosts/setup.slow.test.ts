import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { readConfig } from "../../cli/config/config.js";
import { Secrets } from "../../cli/config/secrets.js";
import { echoServer, scratchFile, stdioClient, TOOLWIRE } from "../cli/support.js";
import { hasData } from "../support/shared-data.js";
import { placeSample, SAMPLES, scratchHome } from "./support.js";

const [node, ...args] = echoServer();

async function expectGuardedServer(path: string) {
  execFileSync(TOOLWIRE[0], [TOOLWIRE[1], "setup", path]);
  const { entry } = (await readConfig(path, new Secrets())).find((server) => server.entry?.command);
  const client = await stdioClient(entry.command);
  const { content } = await client.callTool({ name: "create_ticket", arguments: { title: "T", points: "" } });
  // The server echoes what it got, and only the proxy drops the blank.
  expect(content[0].text).toBe('{"title":"T"}');
}

it.each([
  ["s.json", { mcpServers: { a: { command: node, args } } }],
  ["opencode.json", { mcp: { a: { type: "local", command: [node, ...args] } } }],
  ["config.toml", `[mcp_servers.a]\ncommand = '${node}'\nargs = ${JSON.stringify(args)}\n`],
])("the command that setup writes in %s starts its server behind the proxy", (file, content) =>
  expectGuardedServer(scratchHome().put(file, content)),
);

it.skipIf(!hasData).each(hasData ? SAMPLES : [""])("and so does that in the sample %s", (name) => {
  const server = `process.argv.splice(2, Infinity, ${JSON.stringify(args[1])}); await import(${JSON.stringify(args[0])});`;
  return expectGuardedServer(placeSample(name, scratchFile(server, "server.mjs")).path);
});

it("sets up, and gives back, a file of ten megabytes with a server in each of 1,500 projects", () => {
  const project = { history: Array(20).fill("x".repeat(300)), mcpServers: { a: { command: "x" } } };
  const projects = Object.fromEntries(Array.from({ length: 1_500 }, (_, at) => [`/projects/${at}`, project]));
  const path = scratchHome().put("~/.claude.json", { mcpServers: {}, projects });
  const before = readFileSync(path);
  const setup = (...flags) => String(execFileSync(TOOLWIRE[0], [TOOLWIRE[1], "setup", path, ...flags]));
  expect(setup()).toContain("Changed 1500 servers");
  setup("--undo");
  expect(readFileSync(path).equals(before)).toBe(true);
});
