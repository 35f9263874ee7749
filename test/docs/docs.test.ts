import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { brokenLinks, parse, readPages } from "../support/markdown.js";
import { inProject } from "../support/project.js";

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

  it("are all in the README's table", () => {
    expect(pages.slice(1).filter(({ path }) => !pages[0].text.includes(`](${path})`))).toEqual([]);
  });

  it("stay short, and have few stubs", () => {
    const manual = pages.flatMap(({ path, text }) => (path.startsWith("docs/") ? text : [])).join("\n");
    expect(manual.match(/\S+/g).length).toBeLessThanOrEqual(26_400);
    expect(manual.split(/^declare /m).length - 1).toBeLessThanOrEqual(25);
  });

  it.each([
    ["src/base/notes.ts", "NoteCode"],
    ["src/base/diagnostics.ts", "ChangeCode"],
    ["src/base/errors.ts", "ToolwireErrorCode"],
    ["src/arguments/refusal.ts", "ErrorCode"],
    ["src/messages/message.ts", "HistoryNoteCode"],
  ])("name every code in %s", (file, type) => {
    const [union] = new RegExp(`type ${type} =[^;]+`).exec(readFileSync(inProject(file), "utf8"));
    const reference = pages.filter(({ path }) => path.startsWith("docs/reference/"));
    const codes = union.match(/"[\w-]+"/g).map((code) => code.replaceAll('"', "`"));
    expect(codes.filter((code) => !reference.some(({ text }) => text.includes(code)))).toEqual([]);
  });

  it("have a changelog that opens with this version", () => {
    const { version } = JSON.parse(readFileSync(inProject("package.json"), "utf8"));
    const { text } = pages.find(({ path }) => path === "CHANGELOG.md");
    expect(/^## \[(\d.*?)\] - \d{4}-\d\d-\d\d$/m.exec(text)[1]).toBe(version);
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
