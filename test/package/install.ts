import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { root } from "../support/project.js";

/** An install from git installs the development dependencies too, and builds. */
export const INSTALL_TIMEOUT = 900_000;

/** The main job, as an application's own files. */
const JOBS = {
  "job.mjs": { entry: "print-job.ts", format: "esm" },
  "job.cjs": { entry: "print-job.ts", format: "cjs" },
  "worker.mjs": { entry: "worker.ts", format: "esm" },
};

/** Gives the command's stdout, and shows it if the command fails. */
export async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  // Under `npm test` the first would point a nested npm at this checkout, and in a git hook the others would git.
  const isLocal = (name) => /^(npm_config_local_prefix|GIT_(DIR|INDEX_FILE|WORK_TREE))$/.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isLocal(name)));
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/**
 * A copy of the working tree, outside the checkout. Building there races with nobody on `dist/`, and committing there
 * lets an install from git see changes that are not committed here.
 */
export function createWorkshop() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "toolwire-")));
  const source = join(folder, "source");
  const filter = (path) => !["node_modules", "dist", ".git"].includes(relative(root, path)) && !path.endsWith(".tgz");
  cpSync(root, source, { recursive: true, filter });

  return {
    remove: () => rmSync(folder, { recursive: true, force: true }),

    async pack(): Promise<string> {
      symlinkSync(join(root, "node_modules"), join(source, "node_modules"), "junction");
      await run(source, "npm", "pack", "--pack-destination", folder);
      return join(
        folder,
        readdirSync(folder).find((file) => file.endsWith(".tgz")),
      );
    },

    async commit(): Promise<string> {
      const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"];
      await run(source, "git", "init", "--quiet");
      await run(source, "git", "add", "--all");
      await run(source, "git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "--quiet", "-m", "Test");
      return `git+${pathToFileURL(source)}`;
    },

    /** Gives the folder of an application that has the package, and the main job. */
    async install(name: string, spec: string): Promise<string> {
      const app = join(folder, name);
      mkdirSync(app);
      writeFileSync(join(app, "package.json"), '{ "private": true }');
      await run(app, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", spec);
      for (const [file, { entry, format }] of Object.entries(JOBS)) {
        const entryPoints = [join(root, "test/runtimes", entry)];
        await build({ entryPoints, outfile: join(app, file), format, bundle: true, external: ["toolwire"] });
      }
      return app;
    },
  };
}

export type Workshop = ReturnType<typeof createWorkshop>;

/** What an application's bundler makes of this code, for a browser. */
export async function bundle(app: string, contents: string): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: app },
    absWorkingDir: app,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    logLevel: "error",
  });
  return outputFiles[0].text;
}
