// The gateway with servers that are processes: the real ones, and ones that are slow, die or will not end.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { behindLauncher, expectEnded, HAS_PS, isRunning } from "../cli/processes.js";
import { echoServer, fixture, scratchFile, scratchFolder, stdioClient, TOOLWIRE } from "../cli/support.js";
import { echoed, INFO, tool } from "../mcp/support.js";
import { inProject } from "../support/project.js";
import { gateway, textOf } from "./support.js";

const entry = ([command, ...args]: string[]) => ({ command, args });
const real = (name, ...args) =>
  entry([process.execPath, inProject(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args]);
const echoing = (...names) => echoServer(scratchFile(names.map((name) => tool(name))));
/** Runs `script` in the server's process, before the server. */
const after = (script, [node, ...args]: string[]) => [
  node,
  "--import",
  `data:text/javascript,${encodeURIComponent(script)}`,
  ...args,
];
const PATIENCE = { timeout: 60_000, interval: 200 };
const WORKSPACE = "$".concat("{workspaceFolder}");

function servers(folder: string, extra = {}) {
  return {
    files: { ...extra, ...real("filesystem", folder) },
    memory: { ...extra, ...real("memory"), env: { MEMORY_FILE_PATH: `${folder}/memory.jsonl` } },
    everything: { ...extra, ...real("everything") },
    toolwire: { ...extra, command: TOOLWIRE[0], args: [TOOLWIRE[1], "serve", "--config", "mcp.json"] },
  };
}

const asks = { type: "stdio", ...real("memory"), env: { KEY: "$".concat("{input:key}") } };
const HOSTS = {
  "claude_desktop_config.json": (folder) => JSON.stringify({ mcpServers: servers(folder), preferences: {} }, null, 2),
  ".cursor/mcp.json": () => JSON.stringify({ mcpServers: servers(WORKSPACE) }, null, 2),
  ".vscode/mcp.json": () => `{\r
\t// Asked for at the first start\r
\t"inputs": [{ "type": "promptString", "id": "key", "password": true }],\r
\t"servers": ${JSON.stringify({ ...servers(WORKSPACE, { type: "stdio" }), asks }, null, "\t")},\r
}`,
};

describe("toolwire serve, with the real filesystem, memory and everything servers", () => {
  it.each([
    ["claude_desktop_config.json", "v1", []],
    [".cursor/mcp.json", "v1", ["--provider", "gemini"]],
    [".vscode/mcp.json", "v2", ["--provider", "openai-responses"]],
  ])("works from %s", async (name, sdk, flags) => {
    const folder = scratchFolder();
    const [config, path] = [join(folder, name), join(folder, "notes.txt")];
    mkdirSync(dirname(config), { recursive: true });
    writeFileSync(config, HOSTS[name](folder));
    const client = await stdioClient([...TOOLWIRE, "serve", "--config", config, ...flags], { sdk });
    const call = (toolName, args, options?) =>
      client.callTool({ name: toolName, arguments: args }, ...(sdk === "v1" ? [undefined, options] : [options]));
    const owners = async () => [...new Set((await client.listTools()).tools.map((each) => each.name.split("__")[0]))];
    await vi.waitFor(async () => expect(await owners()).toEqual(["files", "memory", "everything"]), PATIENCE);

    await call("files__write_file", { path, content: "one\ntwo\n" });
    expect(textOf(await call("files__read_text_file", { path, head: "", tail: null }))).toBe("one\ntwo\n");
    const entities = [{ name: "Ada", entityType: "person", observations: [] }];
    await call("memory__create_entities", { entities: JSON.stringify(entities) });
    expect((await call("memory__read_graph", {})).structuredContent).toEqual({ entities, relations: [] });
    expect(existsSync(join(folder, "memory.jsonl"))).toBe(true);
    expect((await call("everything__get-tiny-image", {})).content.map(({ type }) => type)).toContain("image");
    const progress = [];
    const onprogress = (step) => progress.push(step);
    await call("everything__trigger-long-running-operation", { duration: 1, steps: 2 }, { onprogress });
    expect(progress[0]).toEqual({ progress: 1, total: 2 });
  });
});

describe("toolwire serve, with stdio servers", () => {
  it("lists without a slow one, announces it later, and holds its calls until then", async () => {
    const go = join(scratchFolder(), "go");
    const wait = `import fs from "node:fs"; while (!fs.existsSync(${JSON.stringify(go)})) await new Promise((done) => setTimeout(done, 50));`;
    const { names, call, announced, log } = await gateway(
      {
        slow: entry(after(wait, echoing("get"))),
        quick: entry(echoing("get")),
        missing: { command: inProject("missing-server") },
      },
      ["--wait", "0.5"],
    );
    await call("quick__get");
    expect([await names(), log()]).toEqual([["quick__get"], expect.stringMatching(/missing: cannot start: .*ENOENT/)]);
    const held = call("slow__get", { a: 1 });
    writeFileSync(go, "");
    expect([echoed(await held), announced.length, await names()]).toEqual([{ a: 1 }, 1, ["slow__get", "quick__get"]]);
  });

  it("answers with an error when one dies under a call, and starts it once for the next calls", async () => {
    const noisy = after('console.error("Up, with " + process.env.KEY)', echoing("get", "quit"));
    const { call, log } = await gateway({ s: { ...entry(noisy), env: { KEY: "hunter2" } } });
    const died = await call("s__quit");
    expect([died.isError, textOf(died)]).toEqual([true, expect.stringContaining("exited with code 0")]);
    const results = await Promise.all([1, 2, 3].map((n) => call("s__get", { n })));
    expect(results.map(echoed)).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
    expect(log().match(/.*Up, with.*/g)).toEqual(["[s] Up, with ***", "[s] Up, with ***"]);
  });

  it("hears of a change from one that speaks only 2026-07-28, and tells a host that listens", async () => {
    const modern = entry([process.execPath, fixture("modern-server.mjs")]);
    const host = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
    const { client, names, call, announced } = await gateway({ s: modern }, [], host);
    await client.listen({ toolsListChanged: true });
    expect([echoed(await call("s__get", { limit: "2" })), await names()]).toEqual([
      { limit: 2 },
      ["s__get", "s__grow"],
    ]);
    await call("s__grow");
    await vi.waitFor(() => expect(announced).toContain("notifications/tools/list_changed"), PATIENCE);
    expect(await names()).toContain("s__grown");
  });

  it.skipIf(!HAS_PS).each([
    ["its input ends", (child) => child.stdin.end(), 0],
    ["SIGTERM comes", (child) => child.kill("SIGTERM"), 143],
    ["SIGKILL comes", (child) => child.kill("SIGKILL"), null],
  ])("leaves none behind when %s, even one that is still starting", async (_how, end, code) => {
    const file = scratchFile("");
    const tell = `import fs from "node:fs"; fs.appendFileSync(${JSON.stringify(file)}, process.pid + " ");`;
    const mcpServers = {
      stubborn: entry(behindLauncher(after(tell, [...echoing("get"), "stubborn"]))),
      silent: entry(after(tell, [process.execPath, "-e", "setInterval(() => {}, 1_000)"])),
    };
    const child = spawn(TOOLWIRE[0], [TOOLWIRE[1], "serve", "--config", scratchFile({ mcpServers })]);
    onTestFinished(() => void child.kill());
    await new Client(INFO).connect(new StdioServerTransport(child.stdout, child.stdin));
    const pids = () => readFileSync(file, "utf8").match(/\d+/g) ?? [];
    await vi.waitFor(() => expect(pids().map(isRunning)).toEqual([true, true]), PATIENCE);
    end(child);
    expect((await once(child, "exit"))[0]).toBe(code);
    await Promise.all(pids().map(expectEnded));
  });
});
