// What an application ships: `createToolset` and one profile, bundled for a browser from the built package.
// Further arguments are other built checkouts, to compare with.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const PROFILES = ["openaiResponses", "openaiChat", "anthropic", "gemini"];

function bundle(checkout: string, profile: string, packages: "bundle" | "external"): Uint8Array {
  const contents = `export { createToolset } from "./dist/index.js"; export { ${profile} } from "./dist/providers.js";`;
  const stdin = { contents, resolveDir: resolve(checkout) };
  const { outputFiles } = buildSync({ stdin, packages, bundle: true, minify: true, format: "esm", write: false });
  return outputFiles[0]?.contents ?? new Uint8Array();
}

for (const checkout of [fileURLToPath(new URL("..", import.meta.url)), ...process.argv.slice(2)]) {
  console.log(`A minified bundle of createToolset and one profile, in bytes, from ${checkout}`);
  console.table(
    PROFILES.map((profile) => {
      const whole = bundle(checkout, profile, "bundle");
      const own = bundle(checkout, profile, "external");
      return { profile, bytes: whole.length, gzipped: gzipSync(whole).length, "without dependencies": own.length };
    }),
  );
}
