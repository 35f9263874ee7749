import { describe, expect, it } from "vitest";
import { brokenLinks, parse, readPages } from "../support/markdown.js";

const pages = readPages();

// Their code is compiled with the type tests.
describe("the docs", () => {
  it("open with a README that has TypeScript in it", () => {
    expect(pages[0]?.path).toBe("README.md");
    expect(parse(pages[0].text).blocks.map(({ language }) => language)).toContain("ts");
  });

  it("have only relative links that resolve", () => {
    expect(pages.flatMap(brokenLinks)).toEqual([]);
  });
});

describe("the checks themselves", () => {
  const page = (...lines: string[]) => ({ path: "docs/made-up.md", text: lines.join("\n") });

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
