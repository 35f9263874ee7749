import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { readConfig } from "../../cli/config/config.js";
import { Secrets } from "../../cli/config/secrets.js";
import { scratchFile, scratchFolder, toolwire } from "../cli/support.js";

const GOOD = { command: "node" };
const variable = (name: string) => `\${${name}}`;

async function read(path: string) {
  const secrets = new Secrets();
  const servers = await readConfig(path, secrets);
  const entries = Object.fromEntries(servers.filter(({ entry }) => entry).map(({ name, entry }) => [name, entry]));
  const warnings = servers.flatMap(({ key, where, remarks, skipped }) =>
    [...remarks, ...(skipped ? [`skipped: ${skipped}`] : [])].map((line) => `${key} (${where}): ${line}`),
  );
  return { entries, warnings, secrets };
}

describe("the gateway's config file", () => {
  const text = `{
    // Mine
    "mcpServers": {
      "café": { "command": "npx", "args": ["-y", 8080,], "env": { "DEBUG": true } },
      "off": { "command": "x", "args": ["${variable("input:key")}"], "disabled": true },
    },
  }`;

  it.each([
    ["UTF-8", Buffer.from(text)],
    ["UTF-8 with a mark and CRLF", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["VS Code's mcp.json", text.replace("mcpServers", "servers")],
    ["VS Code's settings.json", `{ "editor.tabSize": 2, "mcp": ${text.replace("mcpServers", "servers")} }`],
  ])("is read as %s", async (_form, content) => {
    const { entries, warnings } = await read(scratchFile(content));
    expect([Object.keys(entries), warnings]).toEqual([["café"], [expect.stringMatching(/^off .*it is disabled/)]]);
    expect(entries.café).toMatchObject({ command: ["npx", "-y", "8080"], env: { DEBUG: "true" } });
  });

  it("fills in variables, the editor's own and an envFile", async () => {
    vi.stubEnv("GATEWAY_TOKEN", "t$&ken");
    vi.stubEnv("GATEWAY_EMPTY", "");
    const folder = scratchFolder();
    mkdirSync(join(folder, ".vscode"));
    writeFileSync(join(folder, ".env"), '# Mine\r\nSAVED="from a file"\r\nA=loses\r\n');
    const names = ["workspaceFolder", "userHome", "A", "GATEWAY_EMPTY", "GATEWAY_EMPTY:-b", "GATEWAY_UNSET:-c"];
    const env = { A: variable("env:GATEWAY_TOKEN"), GONE: null };
    const servers = {
      local: {
        type: "stdio",
        command: "node",
        args: [...names.map(variable), "$HOME"],
        env,
        envFile: ".env",
        cwd: ".",
      },
      remote: { type: "http", url: "http://127.0.0.1/", headers: { Key: `Bearer ${variable("GATEWAY_TOKEN")}` } },
    };
    writeFileSync(join(folder, ".vscode/mcp.json"), JSON.stringify({ servers }));
    const { entries, secrets } = await read(join(folder, ".vscode/mcp.json"));
    expect(entries).toMatchObject({
      local: {
        command: ["node", folder, homedir(), "t$&ken", "", "b", "c", "$HOME"],
        env: { A: "t$&ken", SAVED: "from a file", GONE: undefined },
        cwd: folder,
      },
      remote: { headers: [["Key", "Bearer t$&ken"]] },
    });
    expect(secrets.hide(`t$&ken, from a file, ${folder}`)).toBe(`***, ***, ${folder}`);
  });

  it.each(["\n", "\r\n", "\r"])(
    "reads an envFile with stray spaces and comments, whose lines end in %j",
    async (end) => {
      const envFile = scratchFile(["K1=a", "  # why", "K2=b", "  ", "\texport K3 = c", "# K4=old"].join(end), ".env");
      const { env } = (await read(scratchFile({ mcpServers: { s: { ...GOOD, envFile } } }))).entries.s;
      expect(Object.entries(env).filter(([name]) => /K\d/.test(name))).toEqual([
        ["K1", "a"],
        ["K2", "b"],
        ["K3", "c"],
      ]);
    },
  );

  it.each([
    [{ command: "x", env: { A: variable("GATEWAY_UNSET") } }, `${variable("GATEWAY_UNSET")} is not set`],
    [{ command: variable("constructor") }, "is not set"],
    [{ url: "http://127.0.0.1/", headers: { A: variable("input:key") } }, `fill in ${variable("input:key")}`],
    [{ url: "http://127.0.0.1/", headers: { A: "hunter2\n" } }, "no line break"],
    [{ url: "http://me:hunter2@127.0.0.1/" }, "no credentials"],
    [{ uri: "http://127.0.0.1/" }, 'either "command" or "url"'],
    [{ command: "x", disabledTools: "drop" }, "an array of names"],
    [{ command: "x", args: "-y" }, '"args" must be an array'],
    [{ command: [["x"]] }, '"command" must be a string'],
    [{ command: "x", env: ["A=hunter2"] }, '"env" must be an object'],
    [{ command: "x", cwd: "nowhere" }, "does not exist"],
    [{ command: "x", envFile: "none.env" }, "none.env"],
    [{ command: "x", disabled: "false" }, "true or false"],
    [null, "must be an object"],
    [{ command: "npx", args: ["-y", "toolwire@latest", "serve", "--config", "mcp.json"] }, "the gateway itself"],
    [{ command: "cmd", args: ["/c", "C:\\npm\\toolwire.cmd serve"] }, "the gateway itself"],
    [{ command: "node", args: ["node_modules/toolwire/dist/cli.js", "serve"] }, "the gateway itself"],
  ])("loses only the server %j", async (bad, cause) => {
    const path = scratchFile(`{"mcpServers": {\n"good": ${JSON.stringify(GOOD)},\n"bad": ${JSON.stringify(bad)}}}`);
    const { entries, warnings } = await read(path);
    expect([Object.keys(entries), warnings]).toEqual([["good"], [expect.stringContaining(cause)]]);
    expect(warnings[0]).toMatch(/^bad \(.*, line 3\): skipped: (?!.*hunter2)/);
  });

  it.each([
    ["npx -y a@1 --dir \"my notes\" --key='a b'", ["npx", "-y", "a@1", "--dir", "my notes", "--key=a b"]],
    [`node ${variable("DIR")}/a.js`, ["node", "my notes/a.js"]],
    ['"/opt/My App/run" -q', ["/opt/My App/run", "-q"]],
    ["/opt/My App/run", ["/opt/My App/run"]],
    ["C:\\Program Files\\nodejs\\npx", ["C:\\Program Files\\nodejs\\npx"]],
  ])("reads the command %s", async (command, words) => {
    const s = { command, args: ["a b"], env: { DIR: "my notes" } };
    expect((await read(scratchFile({ mcpServers: { s } }))).entries.s.command).toEqual([...words, "a b"]);
  });

  it.each([
    ["--api-key hunter2 --keyboard dvorak", "--api-key *** --keyboard dvorak"],
    ["--access-token=hunter2 key notes", "--access-token=*** key notes"],
    ["run -e GITHUB_TOKEN=hunter2 -e MODE=fast", "run -e GITHUB_TOKEN=*** -e MODE=fast"],
    ["--db=postgres://me:hunter2@db/shop?ssl=true", "--db=postgres://me:***@db/shop?ssl=true"],
    ["http://127.0.0.1/mcp?k=hunter2 --header X-Key:hunter3", "http://127.0.0.1/mcp?k=*** --header X-Key:***"],
  ])("knows the keys among the arguments %s", async (line, shown) => {
    const { secrets } = await read(scratchFile({ mcpServers: { s: { ...GOOD, args: line.split(" ") } } }));
    expect(secrets.hide(line)).toBe(shown);
  });

  it("gives servers names that a tool's name can hold, unless two would be one", async () => {
    const keys = ["My Notes", "io.github.acme/docs", "@acme/mail", "a b", "a_b"];
    const { entries, warnings } = await read(
      scratchFile({ servers: Object.fromEntries(keys.map((key) => [key, GOOD])) }),
    );
    expect(Object.keys(entries)).toEqual(["My_Notes", "io_github_acme_docs", "acme_mail", "a b", "a_b"]);
    expect(warnings[0]).toContain('it is served as "My_Notes"');
  });

  it("starts a proxy, and names the keys that it ignores", async () => {
    const guarded = { command: "npx", args: ["toolwire", "proxy", "--", "claude", "mcp", "serve"], autoApprove: [] };
    const { entries, warnings } = await read(scratchFile({ mcpServers: { guarded } }));
    expect([Object.keys(entries), warnings]).toEqual([["guarded"], [expect.stringContaining('ignored "autoApprove"')]]);
  });

  it("is refused by a gateway that one of its own servers started", async () => {
    const path = scratchFile({ mcpServers: { script: GOOD } });
    for (const [name, value] of Object.entries((await read(path)).entries.script.env)) vi.stubEnv(name, value);
    await expect(read(path)).rejects.toThrow("serves it already");
  });

  it.each([
    ['{\n"mcpServers": {\n"a": {} "b": {}}}', [], "line 3: a comma is missing"],
    ["", [], "it is empty"],
    ['{"mcpServers": []}', [], 'expected "mcpServers" or "servers"'],
    ['{"servers": {}}', [], "no server that can be started"],
    ["{}", ["--search", "--search-pair"], "only one of"],
    ["{}", ["--result-characters", "1k"], "a whole number"],
    ["{}", ["--strict"], "--provider is missing"],
  ])("exits 2 for %j %j", async (content, flags, cause) => {
    const ended = await toolwire(["serve", "--config", scratchFile(content), ...flags]);
    expect(ended).toEqual({ code: 2, out: "", err: expect.stringContaining(cause) });
  });
});

it("hides a secret however a server spells it", () => {
  const secrets = new Secrets();
  for (const value of ["Bearer abcd/ef", "abcd", 'quo"ted', "first line\nsecond line"]) secrets.add(value);
  expect(secrets.hide('abcd/ef abcd%2Fef "quo\\"ted" second line')).toBe('*** *** "***" ***');
});

it("hides a short secret where it stands as a word", () => {
  const secrets = new Secrets();
  for (const value of ["1", "on", "a+b", ""]) secrets.add(value);
  expect(secrets.hide("pin:1, 'on', a+b a%2Bb 1.")).toBe("pin:***, '***', *** *** ***.");
  expect(secrets.hide("only 127.0.0.1, v1 and 1.5")).toBe("only 127.0.0.1, v1 and 1.5");
});
