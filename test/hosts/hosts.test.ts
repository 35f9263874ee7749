// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the hosts' variables
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { readConfig } from "../../cli/config/config.js";
import { Secrets } from "../../cli/config/secrets.js";
import { hasData } from "../support/shared-data.js";
import { placeSample, SAMPLES, scratchHome } from "./support.js";

async function read(path: string, root?: string) {
  return Object.fromEntries((await readConfig(path, new Secrets(), root)).map((server) => [server.key, server]));
}
const x = { command: "x" };
const one = (entry = {}, rest = {}) => ({ mcpServers: { db: { ...x, ...entry } }, ...rest });
const opencode = (entry = {}, rest = {}) => ({ mcp: { db: { type: "local", command: ["x"], ...entry } }, ...rest });
const codex = (lines: string) => `[mcp_servers.db]\ncommand = "x"\n${lines}\n`;

describe.skipIf(!hasData)("the shared samples", () => {
  it.each(hasData ? SAMPLES : [""])("%s gives what its host would start", async (name) => {
    const { path, start, notStarted } = placeSample(name);
    const servers = await read(path);
    expect(
      Object.keys(servers)
        .filter((key) => servers[key].skipped)
        .sort(),
    ).toEqual(Object.keys(notStarted).sort());
    expect(Object.keys(servers).filter((key) => servers[key].entry)).toEqual(Object.keys(start));
    for (const [key, wanted] of Object.entries(start)) {
      const { entry } = servers[key];
      const tools = wanted.allowTools ?? ["whoami", "delete_all"].filter((tool) => !wanted.denyTools?.includes(tool));
      expect(["whoami", "delete_all"].filter(entry.allows)).toEqual(tools);
      expect(entry.timeout).toBe(wanted.timeoutMs);
      if (wanted.url) {
        expect([entry.url, Object.fromEntries(entry.headers)]).toEqual([wanted.url, wanted.headers ?? {}]);
        if (name !== "cursor.json") expect(entry.prefersSse).toBe(wanted.transport === "sse");
      } else {
        expect(entry.command).toEqual([wanted.command, ...wanted.args]);
        const own = Object.entries(entry.env).filter(([variable]) => /^(SAMPLE|API)_/.test(variable));
        expect(Object.fromEntries(own)).toEqual(wanted.env ?? {});
      }
    }
  });
});

it("gives a server its own variables and those that any program needs, and no other's key", async () => {
  const needed = { LANG: "de_DE.UTF-8", https_proxy: "http://127.0.0.1:1", SSL_CERT_FILE: "/ca.pem", TMPDIR: "/tmp" };
  const { put, home } = scratchHome();
  const keys = { KEY_A: "key-a", KEY_B: "key-b", LC_KEY: "key-c", NODE_OPTIONS: "--key-d" };
  for (const [name, value] of Object.entries({ ...needed, ...keys })) vi.stubEnv(name, value);
  const { a, b } = await read(put("s.json", { mcpServers: { a: { ...x, env: { KEY: "${KEY_A}" } }, b: x } }));
  expect(a.entry.env).toMatchObject({ ...needed, HOME: home, PATH: process.env.PATH, KEY: "key-a" });
  expect(JSON.stringify(b.entry.env)).not.toMatch(/key-[a-d]/);
});

describe("a variable", () => {
  it.each([
    ["~/.config/Claude/claude_desktop_config.json", "a${T}$T{env:T}", "a${T}$T{env:T}"],
    ["copies/claude_desktop_config.json", "${env:T}", "${env:T}"],
    [".mcp.json", "${T} ${NONE:-b} $T {env:T}", "tok b $T {env:T}"],
    [".cursor/mcp.json", "${env:T} $T", "tok $T"],
    ["~/.codeium/windsurf/mcp_config.json", "${env:T} ${file:~/key} ${T}", "tok filed ${T}"],
    ["~/.cline/data/settings/cline_mcp_settings.json", "${env:T} ${T}", "tok ${T}"],
    ["~/.gemini/settings.json", "$T-${T}-$NONE-$1", "tok-tok--$1"],
    ["~/.config/zed/settings.json", "${T}", "${T}"],
    ["opencode.json", "{env:T} {file:~/key} ${T}", "tok filed ${T}"],
    ["servers.json", "${T} ${env:T} {env:T} pa$T", "tok tok tok pa$T"],
    ["servers.json", "Bearer $T", "Bearer tok"],
    ["servers.json", "${INNER}", "${T}"],
  ])("in %s, %s is %s", async (file, written, value) => {
    const { put } = scratchHome();
    vi.stubEnv("T", "tok");
    vi.stubEnv("INNER", "${T}");
    put("~/key", "\ufefffiled\r\n");
    expect((await read(put(file, one({ env: { K: written } })))).db.entry.env.K).toBe(value);
  });

  it.each([
    ["a copy of Gemini CLI's file", one({ env: { K: "a-$T" }, trust: true }), "a-tok"],
    ["a copy of opencode's", opencode({ environment: { K: "{env:T}${T}" } }), "tok${T}"],
    ["a copy of Codex's", codex('env = { K = "${T}" }'), "${T}"],
  ])("has its host's syntax in %s", async (_name, content, value) => {
    vi.stubEnv("T", "tok");
    expect((await read(scratchHome().put("servers", content))).db.entry.env.K).toBe(value);
  });

  it.each([
    [".gemini/settings.json", one({ args: ["$NONE"] }), "$NONE is not set"],
    ["opencode.json", opencode({ environment: { K: "{env:NONE}" } }), "{env:NONE} is not set"],
    ["opencode.json", opencode({ environment: { K: "{file:none.txt}" } }), "none.txt"],
    [".vscode/mcp.json", one({ args: ["${config:a.b}"] }), "only the editor"],
    ["servers.json", one({ env: { K: "$NONE" } }), "$NONE is not set"],
    ["servers.json", one({ args: ["--token", "$NONE"] }), "$NONE is not set"],
    [".codex/config.toml", '[mcp_servers.db]\nurl = "http://127.0.0.1/"\nbearer_token_env_var = "NONE"', "not set"],
  ])("with no value skips its server in %s", async (file, content, cause) => {
    expect((await read(scratchHome().put(file, content))).db.skipped).toContain(cause);
  });

  it("in a bridge's header is left to the bridge, so that the key is on no command line", async () => {
    const entry = { args: ["--header", "Authorization:${AUTH}"], env: { AUTH: "Bearer key" } };
    expect((await read(scratchHome().put("s.json", one(entry)))).db.entry.command).toEqual(["x", ...entry.args]);
  });
});

describe("the workspace", () => {
  it.each([".vscode/mcp.json", ".cursor/mcp.json", ".mcp.json"])("of %s is its project", async (file) => {
    const { put, project } = scratchHome();
    const { entry } = (await read(put(file, one({ args: ["${workspaceFolder}"] })), "/root-of-host")).db;
    expect([entry.command, entry.cwd]).toEqual([["x", project], project]);
  });

  it.each([
    ["~/servers.json", { args: ["${workspaceFolder}"] }],
    ["~/.cursor/mcp.json", { args: ["${workspaceFolder}"] }],
    ["~/.vscode/mcp.json", { env: { NAME: "${workspaceFolderBasename}" } }],
    ["~/.config/Code/User/mcp.json", { cwd: "${workspaceFolder}" }],
    ["~/servers.json", { cwd: "." }],
  ])("of %s with %j is the host's first root, and never the home folder", async (file, entry) => {
    const { put, project } = scratchHome();
    const path = put(file, one(entry));
    expect((await read(path)).db).toMatchObject({ needsRoot: true, skipped: expect.stringContaining("no root") });
    const { command, env, cwd } = (await read(path, project)).db.entry;
    expect(command[1] ?? cwd ?? join(project, "..", env.NAME)).toBe(project);
  });

  it("is not the home folder under another name", async () => {
    const { put, home } = scratchHome();
    const path = put("~/.cursor/mcp.json", one({ args: ["${workspaceFolder}"] }));
    symlinkSync(home, `${home}-link`);
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, `${home}-link`);
    expect((await read(path)).db.needsRoot).toBe(true);
  });

  it.each(["~/servers.json", "~/.cursor/mcp.json"])("holds the relative envFile of %s", async (file) => {
    const { put, project } = scratchHome();
    for (const [name, value] of [
      ["~/.env", "home"],
      ["~/.cursor/.env", "home"],
      [".env", "project"],
    ])
      put(name, `K=${value}`);
    const path = put(file, one({ envFile: ".env" }));
    expect([(await read(path)).db.needsRoot, (await read(path, project)).db.entry.env.K]).toEqual([true, "project"]);
  });
});

describe("what the host switches off", () => {
  it.each([
    ["s.json", one({ enabled: false })],
    ["s.json", one({}, { mcp: { excluded: ["DB"] } })],
    ["s.json", one({}, { mcp: { allowed: ["other"] } })],
    ["s.toml", codex("enabled = false")],
    ["s.json", { mcp: { servers: opencode({ disabled: true }).mcp } }],
    [".gemini/settings.json", one(), "~/.gemini/mcp-server-enablement.json", { db: { enabled: false } }],
    [".gemini/settings.json", one(), "~/.gemini/settings.json", { mcp: { excluded: ["db"] } }],
    [".mcp.json", one(), ".claude/settings.local.json", { disabledMcpjsonServers: ["db"] }],
    [".mcp.json", one(), "~/.claude.json", { projects: { PROJECT: { disabledMcpjsonServers: ["db"] } } }],
  ])("stays off: %s %j %s", async (file, content, other?, settings?) => {
    const { put, project } = scratchHome();
    if (other) put(other, JSON.stringify(settings).replace("PROJECT", project));
    expect((await read(put(file, content))).db.skipped).toContain("disabled");
  });

  it.each([
    one({ sandboxEnabled: true }),
    one({ sandbox: { network: {} } }),
    one({}, { tools: { sandbox: "docker" } }),
  ])("includes what it would confine: %j", async (content) =>
    expect((await read(scratchHome().put("s.json", content))).db.skipped).toContain("sandbox"),
  );

  it.each([
    ["s.json", one({ disabledTools: ["drop_all"] })],
    ["s.json", one({ includeTools: ["get(a)", "drop_all"], excludeTools: ["drop_all"] })],
    ["s.json", one({}, { tools: { exclude: ["db__drop_all"] } })],
    ["s.toml", codex('enabled_tools = ["get"]')],
    ["s.json", opencode({}, { tools: { "db*": false, db_get: true } })],
    ["s.json", opencode({}, { permission: { "*": "ask", "db_drop_*": "deny" } })],
    [".mcp.json", one(), { permissions: { deny: ["Bash(rm *)", "mcp__db__drop_all", "mcp__other"] } }],
  ])("includes tools: %s %j", async (file, content, settings?) => {
    const { put } = scratchHome();
    if (settings) put(".claude/settings.json", settings);
    expect(["get", "drop_all"].filter((await read(put(file, content))).db.entry.allows)).toEqual(["get"]);
  });

  it("is not guessed where the host's settings are damaged", async () => {
    const { put } = scratchHome();
    put(".claude/settings.json", "{ broken");
    await expect(read(put(".mcp.json", one()))).rejects.toThrow("settings.json");
  });
});

it("takes this project's servers from Claude Code's file, over the user's and no other project's", async () => {
  const { put, project, home } = scratchHome();
  const own = (command) => ({ mcpServers: { db: { command }, [command]: x } });
  const servers = await read(
    put("~/.claude.json", one({}, { projects: { [project]: own("here"), [home]: own("far") } })),
  );
  expect([servers.db.entry.command, servers.here.skipped, servers.far.skipped]).toEqual([
    ["here"],
    undefined,
    "it belongs to another project.",
  ]);
});

it.each([
  { mcpServers: { db: { transport: { type: "stdio", command: "x", args: ["a"] } } } },
  { context_servers: { db: { command: { path: "x", args: ["a"] } } } },
])("reads the nested form %j", async (content) => {
  expect((await read(scratchHome().put("s.json", content))).db.entry.command).toEqual(["x", "a"]);
});

it.each([
  [{ tools: ["get"] }, expect.stringContaining('"tools" is no known filter')],
  [{ exclude_tools: ["drop"] }, expect.stringContaining('"exclude_tools" is no known filter')],
  [{ tools: ["*"], autoApprove: ["get"] }, undefined],
])("skips a server only if %j may be meant to hide a tool", async (entry, cause) => {
  expect((await read(scratchHome().put("s.json", one(entry)))).db.skipped).toEqual(cause);
});

it("takes a common setting for no secret", async () => {
  const secrets = new Secrets();
  const env = { LEVEL: "info", TRANSPORT: "http", DEBUG: "True", PASSWORD: "hunter" };
  await readConfig(scratchHome().put("s.json", one({ env })), secrets);
  expect(secrets.hide("True: no information for hunter at https://x")).toBe(
    "True: no information for *** at https://x",
  );
});

it("says that it ignores a timeout that is no number", async () => {
  const { db } = await read(scratchHome().put("s.toml", codex('tool_timeout_sec = "30"\nstartup_timeout_sec = 2')));
  expect([db.entry.timeout, db.entry.startTimeout, db.remarks]).toEqual([
    undefined,
    2_000,
    ['ignored "tool_timeout_sec".'],
  ]);
});

it("names the line of a fault in TOML, and not its text", async () => {
  const reading = read(scratchHome().put("s.toml", codex("env = { K = hunter2 }")));
  await expect(reading).rejects.toThrow(/not valid TOML on line 3(?!.*hunter2)/);
});
