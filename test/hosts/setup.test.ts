// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the hosts' variables
import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { beforeEach, describe, expect, it } from "vitest";
import { readConfig } from "../../cli/config/config.js";
import { Secrets } from "../../cli/config/secrets.js";
import { TOOLWIRE, toolwire } from "../cli/support.js";
import { hasData } from "../support/shared-data.js";
import { placeSample, SAMPLES, scratchHome } from "./support.js";

const WRAPPER = [...TOOLWIRE, "proxy", "--"];
const [NODE, CLI] = TOOLWIRE.map((word) => JSON.stringify(word));
const setup = (...argv: string[]) => toolwire(["setup", ...argv]);
const textOf = (path: string) => readFileSync(path, "utf8");
const commandsIn = async (path: string) =>
  (await readConfig(path, new Secrets())).flatMap(({ entry }) => (entry?.command ? [entry.command] : []));

beforeEach(() => {
  const own = process.argv[1];
  process.argv[1] = TOOLWIRE[1];
  return () => {
    process.argv[1] = own;
  };
});

async function expectRoundTrip(path: string) {
  const [original, commands] = [readFileSync(path), await commandsIn(path)];
  expect(commands.length).toBeGreaterThan(0);
  expect((await setup(path, "--dry-run")).out).toContain("Would change");
  expect(readFileSync(path)).toEqual(original);

  expect(await setup(path)).toMatchObject({ code: 0, err: "" });
  expect(await commandsIn(path)).toEqual(commands.map((words) => [...WRAPPER, ...words]));
  const wrapped = readFileSync(path);
  expect((await setup(path)).out).toContain("Nothing to change");
  expect([readFileSync(path), readFileSync(`${path}.toolwire.bak`)]).toEqual([wrapped, original]);

  expect(await setup(path, "--undo")).toMatchObject({ code: 0, err: "" });
  expect(readFileSync(path)).toEqual(original);
}

const JSONC = `// Mine
{
  "big": 12345678901234567890, "servers": {
    "lines": {
      "command": "caf\\u00e9", // why
      "args": [
        // first
        "a", 8080,
      ],
    },
    "bare": {
      "command": "x" /* alone */
    },
    "empty": { "command": "x", "args": [] },
    "spaced": { "args": [ ], "command": "x" },
    "dashes": {"command":"x","args":["--","proxy"]},
  },
}`;
const TOML = `# Mine
mcp_servers.dotted.command = 'C:\\x'
mcp_servers.inline = { command = "x" }
[mcp_servers."a b"] # why
  command = """x""" # alone
[mcp_servers.lines]
args = [ # first
  'a',
]
command = "x"
[mcp_servers.last]
"command"="x"`;

describe("setup, twice, and then undo give the file back byte for byte", () => {
  it.skipIf(!hasData).each(hasData ? SAMPLES : [""])("for the sample %s", (name) =>
    expectRoundTrip(placeSample(name).path),
  );

  it.each([
    ["JSONC", JSONC],
    ["a mark and CRLF", `\ufeff${JSONC.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${JSONC}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\ufeff${JSONC}`, "utf16le").swap16()],
    ["TOML", TOML],
    ["TOML with CRLF", TOML.replaceAll("\n", "\r\n")],
    ["opencode's form", { mcp: { a: { type: "local", command: ["x"] } } }],
    ["Cline's nested form", { mcpServers: { a: { transport: { type: "stdio", command: "x" } } } }],
    ["Zed's older form", { context_servers: { a: { command: { path: "x" } } } }],
  ])("for %s", (_form, content) => expectRoundTrip(scratchHome().put("servers", content)));
});

describe("setup", () => {
  const one = (entry: unknown) => ({ mcpServers: { a: entry } });

  it("writes in the file's own layout", async () => {
    const file = (command, args) => `{"servers": {"a": {\n\t"command": ${command},\n\t"args": [\n\t\t${args}\n\t]\n}}}`;
    const path = scratchHome().put("s.json", file('"x"', '"${HOME}"'));
    await setup(path);
    expect(textOf(path)).toBe(file(NODE, [CLI, '"proxy"', '"--"', '"x"', '"${HOME}"'].join(",\n\t\t")));
  });

  it.each([".npm/_npx/1f", ".cache/pnpm/dlx/1f", "tmp/bunx-1-toolwire@latest"])(
    "names the version where it runs from %s, which may be emptied",
    async (cache) => {
      const { put } = scratchHome();
      process.argv[1] = put(`~/${cache}/node_modules/toolwire/dist/cli.js`, "");
      const path = put("s.json", one({ command: "x" }));
      await setup(path);
      expect((await commandsIn(path))[0].join(" ")).toMatch(/^npx -y toolwire@\d[\w.-]+ proxy -- x$/);
      process.argv[1] = TOOLWIRE[1];
      await setup(path, "--undo");
      expect(JSON.parse(textOf(path))).toEqual(one({ command: "x" }));
    },
  );

  it("keeps later edits when it is undone", async () => {
    const path = scratchHome().put("s.json", JSONC);
    const edit = (text) =>
      text.replace("8080", '9090, "new"').replace('"empty"', '"late": { "command": "y" },\n"renamed"');
    await setup(path);
    writeFileSync(path, edit(textOf(path)).replaceAll('"proxy", "--"', '"proxy", "--provider", "gemini", "--"'));
    await setup(path, "--undo");
    expect(textOf(path)).toBe(edit(JSONC));
  });

  it("is undone after the host has written the file anew", async () => {
    const path = scratchHome().put("s.json", JSONC);
    const commands = await commandsIn(path);
    await setup(path);
    writeFileSync(path, JSON.stringify(parse(textOf(path)), null, 2));
    await setup(path, "--undo");
    expect(await commandsIn(path)).toEqual(commands);
  });

  it("keeps a link and the permissions, and lets no one more read the backup", async () => {
    const { put, project } = scratchHome();
    const [target, link] = [put("~/dotfiles/s.json", JSONC), join(project, "s.json")];
    chmodSync(target, 0o640);
    symlinkSync(target, link);
    await setup(link);
    expect([lstatSync(link).isSymbolicLink(), textOf(target)]).toEqual([true, expect.stringContaining(CLI)]);
    expect([target, `${link}.toolwire.bak`].map((path) => statSync(path).mode & 0o777)).toEqual([0o640, 0o640]);
    expect(readdirSync(dirname(target))).toEqual(["s.json"]);
  });

  it.each([
    ["a comma is missing", (path) => writeFileSync(path, '{"servers": {"a": {"command": "x"} "b": {}}}')],
    ["not valid utf-8", (path) => writeFileSync(path, Buffer.from(JSONC.replace("Mine", "é"), "latin1"))],
    ['expected "mcpServers"', (path) => writeFileSync(path, '{"name": "a package"}')],
    ["read-only", (path) => chmodSync(path, 0o444)],
    ["hard links", (path) => linkSync(path, join(dirname(path), "../other"))],
  ])("changes nothing, and says: %s", async (cause, spoil) => {
    const path = scratchHome().put("s.json", JSONC);
    spoil(path);
    const before = readFileSync(path);
    expect(await setup(path)).toEqual({ code: 2, out: "", err: expect.stringContaining(cause) });
    expect([readFileSync(path), readdirSync(dirname(path))]).toEqual([before, ["s.json"]]);
  });

  it.each([
    [one({ command: "npx -y server" }), "a shell's reading"],
    [one({ command: "/bin/x --flag" }), "a shell's reading"],
    [one({ command: "x", args: "-y" }), "a list of texts"],
    [one({ command: "x", url: "http://127.0.0.1/" }), "both"],
    [one({ command: "npx", args: ["toolwire", "serve", "--config", "x"] }), "runs toolwire already"],
    [one({ command: "npx", args: ["-y", "toolwire", "proxy", "--", "x"] }), "runs toolwire already"],
    ['{"servers": {"a": {"command": "x"}, "a": {"command": "y"}}}', "twice"],
    ['{"servers": {"a": {"command": "x", "command": "y"}}}', "twice"],
  ])("leaves %j alone, both ways", async (content, cause) => {
    const path = scratchHome().put("s.json", content);
    const before = textOf(path);
    expect((await setup(path)).out).toContain(cause);
    await setup(path, "--undo");
    expect(textOf(path)).toBe(before);
  });

  it("prints the entry that would replace a remote one, with no secret in it", async () => {
    const headers = { Authorization: "Bearer ${env:KEY}", "X-Key": "hunter2" };
    const entry = {
      type: "http",
      url: "http://127.0.0.1/mcp?key=hunter2",
      headers,
      oauth: { s: "hunter2" },
      disabled: true,
    };
    const { out } = await setup(scratchHome().put(".vscode/mcp.json", one(entry)));
    expect(out).not.toContain("hunter2");
    expect(out).toContain('It lacks "oauth", which');
    const flags = "--url-env MCP_URL --header-env Authorization=MCP_AUTHORIZATION --header-env X-Key=MCP_X_KEY";
    expect(JSON.parse(`{${out.split("\n")[1]}}`).a).toEqual({
      type: "stdio",
      command: TOOLWIRE[0],
      args: [TOOLWIRE[1], "proxy", ...flags.split(" ")],
      env: { MCP_URL: expect.any(String), MCP_AUTHORIZATION: "Bearer ${env:KEY}", MCP_X_KEY: expect.any(String) },
      disabled: true,
    });
  });

  it("prints it in TOML for Codex, which passes variables by name", async () => {
    const { put } = scratchHome();
    const { out } = await setup(
      put("a.toml", '[mcp_servers.a]\nurl = "http://127.0.0.1/mcp"\nbearer_token_env_var = "KEY"'),
    );
    const printed = out.split("\n").filter((line) => line.startsWith(" "));
    expect(printed).toContain('    env_vars = ["KEY"]');
    expect(await commandsIn(put("b.toml", printed.join("\n")))).toEqual([
      [...TOOLWIRE, "proxy", "--url", "http://127.0.0.1/mcp", "--bearer-env", "KEY"],
    ]);
  });

  it("lists the files that it finds, and changes none", async () => {
    const { put } = scratchHome();
    const paths = ["~/.claude.json", ".vscode/mcp.json", "~/.codex/config.toml"].map((file) => put(file, JSONC));
    const { out } = await setup();
    expect(
      out
        .split("\n")
        .slice(0, 3)
        .map((line) => line.split(/ {2,}/)),
    ).toEqual(["Claude Code", "VS Code", "Codex"].map((name, at) => [name, paths[at]]));
    expect(paths.map(textOf)).toEqual([JSONC, JSONC, JSONC]);
  });
});
