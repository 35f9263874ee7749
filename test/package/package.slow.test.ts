import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import * as providers from "toolwire/providers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ENTRY_POINTS, root } from "../support/project.js";
import { bundle, createWorkshop, INSTALL_TIMEOUT, run, type Workshop } from "./install.js";

// The LangChain bridge imports its framework, which most of these applications do not install.
const ENTRIES = ENTRY_POINTS.filter((name) => name !== "toolwire/langchain");
const node = process.execPath;
const binary = (name) => join(root, "node_modules/.bin", name);

const apps = {};
let workshop: Workshop;
let tarball: string;

beforeAll(async () => {
  workshop = createWorkshop();
  apps.git = await workshop.install("git", await workshop.commit());
  tarball = await workshop.pack();
  apps.tarball = await workshop.install("tarball", tarball);
}, INSTALL_TIMEOUT);
afterAll(() => workshop?.remove());

describe.each(["tarball", "git"])("installed from %s", (from) => {
  it.each(["job.mjs", "job.cjs"])("does the main job in %s", async (job) => {
    // As on the first releases of Node 20, where CommonJS cannot load an ES module.
    const flags = process.features.require_module ? ["--no-experimental-require-module"] : [];
    expect(await run(apps[from], node, ...flags, job)).toBe("converted and decoded\n");
  });

  it("has the command", async () => {
    expect(await run(apps[from], "npx", "--no", "--", "toolwire", "--help")).toContain("Usage: toolwire");
  });
});

describe("the package", () => {
  const dist = (file = "") => join(apps.tarball, "node_modules/toolwire/dist", file);

  it("takes at most 7 MB with its dependencies", () => {
    const folder = join(apps.tarball, "node_modules");
    const stats = readdirSync(folder, { recursive: true }).map((path) => lstatSync(join(folder, path)));
    const bytes = stats.reduce((sum, stat) => sum + (stat.isFile() ? stat.size : 0), 0);
    // Counted and not read from the file system, whose block size differs from machine to machine.
    const onDisk = stats.reduce((sum, stat) => sum + (stat.isFile() ? Math.ceil(stat.size / 4096) : 1) * 4096, 0);
    console.log(`Installed: ${(bytes / 1e6).toFixed(2)} MB of files, ${(onDisk / 1e6).toFixed(2)} MB in 4 KiB blocks`);
    expect(onDisk).toBeLessThanOrEqual(7_000_000);
  });

  it("passes publint", () => run(root, binary("publint"), "run", tarball, "--strict"));

  it("passes attw", () => run(root, binary("attw"), tarball, "--no-definitely-typed"));

  it("has types that need no other package, in both formats", async () => {
    const code = `
      import { createToolset } from "toolwire";
      import "toolwire/history";
      import "toolwire/mcp";
      import { anthropic } from "toolwire/providers";
      import "toolwire/testing";
      export const names: string[] = createToolset([], anthropic()).tools.map((tool) => tool.name);
      // @ts-expect-error
      createToolset([], {});`;
    const files = ["types.mts", "types.cts"];
    for (const file of files) writeFileSync(join(apps.tarball, file), code);
    await run(apps.tarball, binary("tsc"), "--noEmit", "--strict", "--module", "node16", ...files);
  });

  it.each(["import", "require"])("changes no global, starts nothing and prints nothing on %s", async (load) => {
    const code = `
      const assert = require("node:assert");
      const state = () => JSON.stringify([
        [globalThis, Object.prototype, Array.prototype, String.prototype].map((one) => Reflect.ownKeys(one).map(String)),
        process.eventNames().map(String),
        process.getActiveResourcesInfo().filter((kind) => !/^(FSReq|CloseReq)/.test(kind)),
      ]);
      (async () => {
        const before = state();
        for (const entry of ${JSON.stringify(ENTRIES)}) await ${load}(entry);
        assert.equal(state(), before);
      })();`;
    writeFileSync(join(apps.tarball, `${load}.cjs`), code);
    expect(await run(apps.tarball, node, `${load}.cjs`)).toBe("");
  });

  it.each(["import", "require"])("loads none of the command's code, nor any node: module, on %s", async (load) => {
    // A build for browsers fails on a `node:` module.
    const { metafile, outputFiles } = await build({
      stdin: { contents: ENTRIES.map((entry) => `${load}("${entry}");`).join(""), resolveDir: apps.tarball },
      bundle: true,
      write: false,
      metafile: true,
    });
    const loaded = Object.keys(metafile.inputs).filter((path) => path.includes("toolwire/dist/"));
    expect(loaded.length).toBeGreaterThan(ENTRIES.length);
    expect(loaded.filter((path) => path.endsWith("cli.js"))).toEqual([]);
    for (const mark of ["Usage: toolwire", "Bundled: @modelcontextprotocol"]) {
      expect(readFileSync(dist("cli.js"), "utf8").includes(mark)).toBe(true);
      expect(outputFiles[0].text.includes(mark)).toBe(false);
    }
  });

  /** For each profile, a word that only its envelope has. */
  const ENVELOPES = {
    anthropic: "tool_use_id",
    bedrockConverse: "toolSpec",
    gemini: "functionCallingConfig",
    geminiInteractions: "function_result",
    geminiLive: "toolCallCancellation",
    ollamaChat: "done_reason",
    openaiChat: "failed_generation",
    openaiRealtime: "status_details",
    openaiResponses: "programmatic_tool_calling",
  };
  const MARKS = { ...ENVELOPES, moveHistory: "next-request" };
  const partsIn = (code) => Object.keys(MARKS).filter((part) => code.includes(MARKS[part]));

  it.each(Object.keys(providers))(
    "lets a bundler keep %s, with no other envelope and no history code",
    async (name) => {
      const code = await bundle(
        apps.tarball,
        `export { createToolset } from "toolwire"; export { ${name} } from "toolwire/providers";`,
      );
      expect(partsIn(code)).toEqual([name]);
    },
  );

  it("gives a bundler the history code where it is imported", async () => {
    expect(partsIn(await bundle(apps.tarball, 'export * from "toolwire/history";'))).toContain("moveHistory");
  });

  it("has a LangChain bridge that loads in both formats, beside its framework", async () => {
    const app = await workshop.install("langchain", tarball);
    symlinkSync(join(root, "node_modules/@langchain"), join(app, "node_modules/@langchain"), "junction");
    for (const load of ["await import", "require"]) {
      const code = `(async () => {
        const { createToolset } = ${load}("toolwire");
        const { anthropic } = ${load}("toolwire/providers");
        const { toLangChainTools } = ${load}("toolwire/langchain");
        const { StructuredTool } = ${load}("@langchain/core/tools");
        const toolset = createToolset([{ name: "ping", inputSchema: { type: "object" } }], anthropic());
        const [tool] = toLangChainTools(toolset, () => ({ content: [] }));
        console.log(tool.name, tool instanceof StructuredTool);
      })();`;
      expect(await run(app, node, "--eval", code)).toBe("ping true\n");
    }
  });

  it("does the main job where code generation is banned", async () => {
    expect(await run(apps.tarball, node, "--disallow-code-generation-from-strings", "job.mjs")).toBe(
      "converted and decoded, with code generation banned\n",
    );
  });

  it("carries the licences of what it bundles", () => {
    const noticesIn = (pattern) =>
      readdirSync(dist())
        .filter((file) => pattern.test(file))
        .flatMap((file) => [...readFileSync(dist(file), "utf8").matchAll(/\/\*! Bundled: (\S+)(.*?)\*\//gs)])
        .filter(([, , text]) => /copyright/i.test(text))
        .map(([, name]) => name);
    const inLibrary = ["@noble/hashes", "@streamparser/json", "image-meta", "stemmer", "strip-json-comments"];
    expect(noticesIn(/(?<!^cli)\.js$/).sort()).toEqual(inLibrary);
    expect(noticesIn(/\.cjs$/).sort()).toEqual(inLibrary);
    expect(noticesIn(/^cli\.js$/)).toEqual(
      expect.arrayContaining(["@modelcontextprotocol/client", "@modelcontextprotocol/core", "cross-spawn", "zod"]),
    );
  });

  it("has a command that talks to a server with nothing else installed", async () => {
    writeFileSync(join(apps.tarball, "note.txt"), "Hello from a file.");
    const call = ["call", "read_text_file", "--path", join(apps.tarball, "note.txt"), "--head", ""];
    const server = [node, dist("cli.js"), "proxy", "--", binary("mcp-server-filesystem"), apps.tarball];
    expect(await run(apps.tarball, node, dist("cli.js"), ...call, "--", ...server)).toContain("Hello from a file.");
  });
});

it("the lockfile records no download addresses", () => {
  const { packages } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});
