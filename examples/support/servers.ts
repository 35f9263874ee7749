import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

const FILES = {
  "changelog.md": "# Changelog\n\n- 1.8: Export to CSV\n- 1.9: Dark mode\n- 2.0: Offline sync\n",
  "todo.md": "- [x] Tag 2.0\n- [ ] Announce 2.0\n",
};

/** Makes a temporary folder with a few files. It is removed when the process ends, also by an error or Ctrl-C. */
export function createFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "toolwire-example-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  process.once("SIGINT", () => process.exit(130));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  return folder;
}

/** How to start one of MCP's reference servers over stdio, for the `StdioClientTransport` of either SDK. */
export function referenceServer(name: "filesystem" | "everything" | "memory", ...args: string[]) {
  const script = createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);
  return { command: process.execPath, args: [script, ...args], stderr: "ignore" as const };
}
