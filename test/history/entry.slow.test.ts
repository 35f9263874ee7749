import { build } from "esbuild";
import { expect, it } from "vitest";
import { root } from "../support/project.js";

async function historyFilesIn(...entryPoints) {
  const options = { bundle: true, packages: "external", write: false, metafile: true, outdir: "unused" } as const;
  const { metafile } = await build({ entryPoints, absWorkingDir: root, ...options });
  return Object.keys(metafile.inputs).filter((file) => file.includes("history"));
}

it("a program that does not import toolwire/history has none of its code", async () => {
  expect(await historyFilesIn("src/index.ts", "providers/index.ts", "src/mcp/index.ts")).toEqual([]);
  expect(await historyFilesIn("src/history/index.ts")).toContain("src/history/move.ts");
});
