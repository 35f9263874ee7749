import { spawnSync } from "node:child_process";
import { expect, vi } from "vitest";

/** Starts `command` as `npx` would: as a child of its own, on the same pipes. */
export const behindLauncher = (command: string[]) => [
  process.execPath,
  "-e",
  'require("node:child_process").spawn(process.argv[1], process.argv.slice(2), { stdio: "inherit" })',
  ...command,
];

/** An orphan that was killed stays in the table, as a zombie, until init reaps it. */
export function isRunning(pid: number | string) {
  const { stdout, error } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  if (error) throw error;
  return /^[^Z]/.test(stdout.trim());
}

export const HAS_PS = !spawnSync("ps").error;

export const expectEnded = (pid: number | string) =>
  vi.waitFor(() => expect(isRunning(pid)).toBe(false), { timeout: 20_000 });
