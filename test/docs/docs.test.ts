import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { root } from "../support/compile.js";
import { brokenLinks, codeErrors, parse } from "../support/markdown.js";

const pages = ["README.md", "CONTRIBUTING.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith(".md") && existsSync(join(root, path)))
  .map((path) => ({ path, text: readFileSync(join(root, path), "utf8") }));

describe("the docs", () => {
  it("open with a README that has TypeScript in it", () => {
    expect(pages[0]?.path).toBe("README.md");
    expect(parse(pages[0].text).blocks.map(({ language }) => language)).toContain("ts");
  });

  it("have only TypeScript blocks that compile", { timeout: 300_000 }, () => {
    expect(codeErrors(pages)).toEqual([]);
  });

  it("have only assertions that hold", () => {
    const blocks = pages.flatMap(({ text }) => parse(text).blocks).map(({ code }) => code.join("\n"));
    const runnable = blocks.filter((code) => code.includes("assert.") && !code.includes("declare "));
    expect(runnable.length).toBeGreaterThan(1);
    for (const input of runnable)
      execFileSync(process.execPath, ["--import", "tsx", "--input-type=module"], { cwd: root, input });
  });

  it("have only relative links that resolve", () => {
    expect(pages.flatMap(brokenLinks)).toEqual([]);
  });
});

describe("the checks themselves", () => {
  const page = (...lines: string[]) => ({ path: "docs/made-up.md", text: lines.join("\n") });

  it("name the page and line of each error, and keep blocks apart", () => {
    const errors = codeErrors([
      page(
        "```ts",
        "const earlier = 1;",
        "```",
        "- In a list:",
        "  ```ts",
        '  import { createToolset } from "toolwire";',
        '  createToolset([], "anthropic");',
        "  ```",
        "```typescript",
        "earlier;",
        "const loose = (value) => value;",
        "```",
        "````md",
        "```ts",
        "only shown, not compiled",
        "```",
        "````",
        "```ts",
        "const unfinished = ;",
        "```",
      ),
    ]);
    expect(errors).toEqual([
      expect.stringMatching(/^docs\/made-up.md:7: Argument of type 'string' is not assignable/),
      "docs/made-up.md:10: Cannot find name 'earlier'.",
      "docs/made-up.md:11: Parameter 'value' implicitly has an 'any' type.",
      "docs/made-up.md:19: Expression expected.",
    ]);
  });

  it("find links to a missing file or heading", () => {
    const links = brokenLinks(
      page(
        "## The `tools` field, again",
        "[file](../package.json) [folder](../examples) [heading](#the-tools-field-again) [web](https://example.com/x)",
        "[file](missing.md) [heading](#missing) `clients[name](call)` [outside](../..)",
        "[defined]: ../missing.ts",
      ),
    );
    expect(links).toEqual([
      "docs/made-up.md:3: missing.md",
      "docs/made-up.md:3: #missing",
      "docs/made-up.md:3: ../..",
      "docs/made-up.md:4: ../missing.ts",
    ]);
  });
});
