import { transformSync } from "esbuild";
import { describe, expect, it } from "vitest";
import { RULES } from "../../cli/check/rules.js";
import { PROVIDERS } from "../../cli/command/providers.js";
import { parseJson } from "../../cli/input/jsonc.js";
import { linesOf, scratchFile, TOOLS_FILE, toolwire } from "../cli/support.js";
import { tool } from "../mcp/support.js";
import { blocksIn, readPages } from "../support/markdown.js";

const pages = readPages();
const blocks = blocksIn(pages);
const blocksOn = (path, language) => blocks.filter((block) => block.path === path && block.language === language);

/** It says so, or each entry is an object and one has an override's field. */
function isOverrides({ language, text }) {
  if (/^\/\/ overrides\.|^export const overrides\b/m.test(text)) return true;
  if (!/^jsonc?$/.test(language) || !/"(?:kind|properties|reject\w+|repair|wireName|keywords)":/.test(text))
    return false;
  return Object.values(parseJson(text)).every((entry) => typeof entry === "object" && !Array.isArray(entry));
}

describe("the overrides files in the docs", () => {
  const files = blocks.filter(isOverrides);

  it("are found", () => {
    expect(files.map(({ path }) => path)).toEqual(
      expect.arrayContaining(["docs/reference/cli.md", "docs/reference/overrides.md", "docs/guides/servers.md"]),
    );
  });

  it.each(files)("load with --overrides: $path:$line", async ({ language, text }) => {
    // Node strips types by itself only from version 22.18.
    const file = language.startsWith("json")
      ? scratchFile(text)
      : scratchFile(transformSync(text, { loader: "ts" }).code, "overrides.mjs");
    const loaded = await toolwire(["convert", "--provider", "anthropic", "--tools", TOOLS_FILE, "--overrides", file]);
    expect(loaded).toMatchObject({ code: 0 });
  });
});

describe("the page for server authors", () => {
  const NUMBER = { type: "integer" };
  const tools = [
    tool("update_ticket", { labels: { type: "array", items: { type: "string" } }, points: NUMBER }),
    tool("list_tickets", { priority: NUMBER }),
  ];

  it("shows what the audit prints", async () => {
    const [_command, ...shown] = linesOf(blocksOn("docs/guides/servers.md", "sh")[0].text);
    const { out } = await toolwire(["audit", "--tools", scratchFile(tools)]);
    expect(linesOf(out).slice(0, -1)).toEqual(shown.map((line) => line.slice("# ".length)));
  });

  it("has a CI recipe that passes with its overrides, and fails on a new faulty tool", async () => {
    const overrides = scratchFile(blocksOn("docs/guides/servers.md", "jsonc")[0].text);
    const steps = [...blocksOn("docs/guides/servers.md", "yaml")[0].text.matchAll(/npx toolwire (.*) -- /g)].map(
      ([, step]) => step.split(" ").map((word) => (word === "overrides.json" ? overrides : word)),
    );
    const codesFor = (listed) =>
      Promise.all(steps.map(async (step) => (await toolwire([...step, "--tools", scratchFile(listed)])).code));
    expect(await codesFor(tools)).toEqual([0, 0]);
    expect(await codesFor([...tools, tool("user.update", { age: NUMBER })])).toEqual([1, 1]);
  });
});

it("the page on the command names every provider and every rule", () => {
  const { text } = pages.find(({ path }) => path === "docs/reference/cli.md");
  expect([...PROVIDERS, ...RULES].filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});

it("the docs' command lines use only commands and flags that there are", async () => {
  const lines = blocks.flatMap(({ language, text }) => {
    if (language === "json") return Object.values(JSON.parse(text).mcpServers).map(({ args }) => args.join(" "));
    return language === "sh" || language === "yaml" ? linesOf(text) : [];
  });
  // What follows a tool's name in `call`, or `--`, is not the command's.
  const commands = lines.flatMap(
    (line) => /(?:^|npx |-y )toolwire ([a-z].*?)(?: -- | create_|$)/.exec(line)?.[1] ?? [],
  );
  expect(commands.length).toBeGreaterThan(8);
  for (const [name, ...words] of commands.map((command) => command.split(" "))) {
    const { code, out } = await toolwire([name, "--help"]);
    expect(code).toBe(0);
    for (const flag of words.filter((word) => word.startsWith("--"))) expect(out).toContain(`${flag} `);
  }
});
