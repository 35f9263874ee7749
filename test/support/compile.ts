import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { inProject } from "./project.js";

/** The native compiler takes a fifth of the time. The other is the one that the package is built with. */
const COMPILERS = {
  native: [inProject("node_modules/@typescript/native-preview/bin/tsgo"), "--singleThreaded"],
  project: [inProject("node_modules/typescript/bin/tsc")],
};

/** Text by path from the project's root, whether or not there is such a file. */
export type Sources = Record<string, string>;

/** The TypeScript in a folder of the project, tests aside. */
export function sourcesIn(folder: string): Sources {
  const paths = readdirSync(inProject(folder), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.[cm]?ts$/.test(name) && !name.endsWith(".test.ts"))
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`);
  return Object.fromEntries(paths.map((path) => [path, readFileSync(inProject(path), "utf8")]));
}

/**
 * Type-checks `sources` in one program with the project's options. They can import each other and packages, toolwire
 * too. Errors in what they import are left out, since a user compiles against our declarations and not our source.
 * A syntax error is reported alone.
 */
export function compile(sources: Sources, compiler: keyof typeof COMPILERS, options = {}) {
  const folder = mkdtempSync(join(tmpdir(), "toolwire-"));
  try {
    const compilerOptions = { moduleDetection: "force", typeRoots: [inProject("node_modules/@types")], ...options };
    const config = { extends: inProject("tsconfig.json"), compilerOptions, include: [], files: Object.keys(sources) };
    for (const [path, text] of Object.entries({ ...sources, "tsconfig.json": JSON.stringify(config) })) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    symlinkSync(inProject("node_modules"), join(folder, "node_modules"), "junction");

    const command = [...COMPILERS[compiler], "--pretty", "false"];
    const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: folder, encoding: "utf8" });
    const errors = [...stdout.matchAll(/^(?:(.+)\((\d+),\d+\): )?error TS\d+: (.*(?:\r?\n .*)*)/gm)];
    if (status !== 0 && errors.length === 0) throw new Error(`The compiler failed: ${stdout}${stderr}`);
    return errors
      .map(([, file = "tsconfig.json", line = 1, message]) => ({ file, line: Number(line), message }))
      .filter(({ file }) => file in sources || file.endsWith("tsconfig.json"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
