import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { inProject } from "./project.js";

/** Runs once before a suite. As one file, the command starts in a tenth of the time that it takes through tsx. */
export default async function bundleCli({ provide }) {
  const folder = mkdtempSync(join(tmpdir(), "toolwire-"));
  const outfile = join(folder, "cli.mjs");
  provide("cli", outfile);
  await build({
    entryPoints: [inProject("cli/main.ts")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    // As in the real build: some packages' CommonJS cannot be bundled.
    mainFields: ["module", "main"],
    banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
    // A command that does not build fails its own tests, and no others.
  }).catch(() => {});
  return () => rmSync(folder, { recursive: true });
}
