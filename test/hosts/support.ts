import { copyFileSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { scratchFolder } from "../cli/support.js";
import { dataFolder, hasData, readJson } from "../support/shared-data.js";

/** A home folder and a project of the test's own. The project is the working folder. */
export function scratchHome() {
  const base = realpathSync(scratchFolder());
  const [home, project] = ["home", "project"].map((name) => join(base, name));
  for (const folder of [home, project]) mkdirSync(folder);
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(project);
  onTestFinished(() => cwd.mockRestore());
  /** `file` starts in the project, or with `~/` in the home folder. */
  const put = (file: string, content: unknown) => {
    const path = file.startsWith("~/") ? join(home, file.slice(2)) : join(project, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
    return path;
  };
  return { home, project, put };
}

const expected = hasData ? readJson("host-configs", "expected.json") : { files: {} };
export const SAMPLES = Object.keys(expected.files);

/** Puts a shared sample where its host keeps it, and gives what the host would start. */
export function placeSample(name: string, server = "server.js") {
  const { home, project, put } = scratchHome();
  const values = { NODE: process.execPath, SERVER: server, PROJECT_DIR: project, HOME_DIR: home };
  const fill = (text: string) => text.replace(/\b(?:NODE|SERVER|PROJECT_DIR|HOME_DIR)\b/g, (word) => values[word]);
  const source = (file: string) => join(dataFolder, "host-configs", file);
  for (const file of ["sample.env", "token.txt"]) copyFileSync(source(file), join(project, file));
  for (const [variable, value] of Object.entries(expected.environment)) vi.stubEnv(variable, value ?? undefined);
  const { placeAt, ...rest } = expected.files[name];
  const path = put(
    placeAt.replace("HOME_DIR", "~").replace("PROJECT_DIR/", ""),
    fill(readFileSync(source(name), "utf8")),
  );
  return { path, ...JSON.parse(fill(JSON.stringify(rest))) };
}
