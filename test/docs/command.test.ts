import { transformSync } from "esbuild";
import { describe, expect, it } from "vitest";
import { RULES } from "../../cli/check/rules.js";
import { PROVIDERS } from "../../cli/command/providers.js";
import { parseJson } from "../../cli/config/jsonc.js";
import { linesOf, scratchFile, TOOLS_FILE, toolwire } from "../cli/support.js";
import { tool } from "../mcp/support.js";
import { parse, readPages } from "../support/markdown.js";

const pages = readPages();
const blocks = pages.flatMap(({ path, text }) =>
  parse(text).blocks.map(({ language, line, code }) => ({ path, line, language, text: code.join("\n") })),
);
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
      expect.arrayContaining(["docs/cli.md", "docs/overrides.md", "docs/servers.md"]),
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
    const [_command, ...shown] = linesOf(blocksOn("docs/servers.md", "sh")[0].text);
    const { out } = await toolwire(["audit", "--tools", scratchFile(tools)]);
    expect(linesOf(out).slice(0, -1)).toEqual(shown.map((line) => line.slice("# ".length)));
  });

  it("has a CI recipe that passes with its overrides, and fails on a new faulty tool", async () => {
    const overrides = scratchFile(blocksOn("docs/servers.md", "jsonc")[0].text);
    const steps = [...blocksOn("docs/servers.md", "yaml")[0].text.matchAll(/npx toolwire (.*) -- /g)].map(([, step]) =>
      step.split(" ").map((word) => (word === "overrides.json" ? overrides : word)),
    );
    const codesFor = (listed) =>
      Promise.all(steps.map(async (step) => (await toolwire([...step, "--tools", scratchFile(listed)])).code));
    expect(await codesFor(tools)).toEqual([0, 0]);
    expect(await codesFor([...tools, tool("user.update", { age: NUMBER })])).toEqual([1, 1]);
  });
});

it("the page on the command names every provider and every rule", () => {
  const { text } = pages.find(({ path }) => path === "docs/cli.md");
  expect([...PROVIDERS, ...Object.keys(RULES)].filter((name) => !text.includes(`\`${name}\``))).toEqual([]);
});
