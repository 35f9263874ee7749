import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Plugin } from "esbuild";
import { defineConfig } from "tsup";

function noticeOf(folder: string): string {
  const { name } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return `\n/*! Bundled: ${name}\n\n${texts.join("\n\n").replaceAll("*/", "* /")}\n*/\n`;
}

/** The package that a file is in, and those that the MCP packages have bundled into it, with no notice of their own. */
function packagesIn(input: string): string[] {
  const folder = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0];
  if (!folder) return [];
  const regions = readFileSync(input, "utf8").matchAll(/^\/\/#region .*\/(node_modules\/(?:@[^/]+\/)?[^/]+)\//gm);
  return [folder, ...Array.from(regions, ([, inner]) => inner as string)];
}

/** Ends each file with the licences of the packages that are in it. */
const licences: Plugin = {
  name: "licences",
  setup(build) {
    build.onEnd(({ metafile, outputFiles = [] }) => {
      for (const [path, { inputs }] of Object.entries(metafile?.outputs ?? {})) {
        const folders = Object.entries(inputs)
          .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
          .flatMap(([input]) => packagesIn(input));
        const file = outputFiles.find((candidate) => candidate.path === resolve(path));
        if (file) file.contents = Buffer.from(file.text + [...new Set(folders)].sort().map(noticeOf).join(""));
      }
    });
  },
};

// What is not in `dependencies` gets bundled: `stemmer` and `image-meta`, which CommonJS cannot load,
// and the command's MCP packages.
export default defineConfig([
  {
    entry: {
      index: "src/index.ts",
      providers: "providers/index.ts",
      history: "src/history/index.ts",
      mcp: "src/mcp/index.ts",
      testing: "src/testing/index.ts",
      "openai-agents": "src/bridges/openai-agents/index.ts",
      langchain: "src/bridges/langchain/index.ts",
      "ai-sdk": "src/bridges/ai-sdk/index.ts",
    },
    format: ["esm", "cjs"],
    platform: "neutral",
    dts: true,
    // The entry points share one ToolwireError, or `instanceof` would fail.
    splitting: true,
    // Makes Rollup write the CommonJS. Sucrase, the default, turns every `?.` into a function call.
    treeshake: true,
    // The two builds run at once.
    clean: ["!cli.js"],
    esbuildPlugins: [licences],
  },
  {
    entry: { cli: "cli/main.ts" },
    format: "esm",
    target: "node20",
    splitting: false,
    minify: true,
    removeNodeProtocol: false,
    // For the CommonJS packages in the bundle.
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
    esbuildPlugins: [licences],
  },
]);
