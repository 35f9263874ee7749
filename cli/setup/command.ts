import { existsSync, readFileSync } from "node:fs";
import { messageOf } from "../../src/base/text.js";
import { defineCommand } from "../command/command.js";
import { count, type Terminal } from "../command/terminal.js";
import { Document } from "../config/document.js";
import { HOSTS, locate, toHostFile } from "../config/hosts.js";
import { decodeText } from "../input/files.js";
import { applySteps, planStep } from "./plan.js";
import { requireReplaceable, save } from "./save.js";
import { proxyWords } from "./wrapper.js";

const HELP = `Usage: toolwire setup [FILE] [--dry-run] [--undo]

Puts toolwire proxy in front of each stdio server in a host's own config file. It changes only commands and their
arguments, and keeps the file as it was in FILE.toolwire.bak. With no FILE, it lists the files that it finds, of:
${HOSTS.map(({ name }) => name).join(", ")}.

  --dry-run         say what it would do, and change nothing
  --undo            take the proxy out again, keeping later edits

Example:
  toolwire setup ~/.cursor/mcp.json`;

const FLAGS = { "dry-run": { type: "boolean" }, undo: { type: "boolean" } } as const;

/** `toolwire setup`. */
export const setup = defineCommand({
  summary: "put the proxy in front of a host's servers",
  help: HELP,
  flags: FLAGS,
  operands: 1,
  async run({ values, positionals, server }, terminal) {
    if (server) throw new Error("setup takes a file, and no command. See --help.");
    const [path] = positionals;
    if (path === undefined) return listFiles(terminal, values.undo);
    try {
      change(path, terminal, values.undo, values["dry-run"]);
      return 0;
    } catch (error) {
      throw new Error(`${path} is not changed: ${messageOf(error)}`);
    }
  },
});

function listFiles(terminal: Terminal, isUndo = false): number {
  const found = HOSTS.flatMap(({ name, files }) =>
    [...new Set(files.map((file) => locate(file, process.cwd())))].filter(existsSync).map((path) => ({ name, path })),
  );
  for (const { name, path } of found) terminal.printLine(`${name.padEnd(16)}${path}`);
  if (found.length === 0)
    terminal.printLine("No host's config file is in its usual place, here or in the home folder.");
  terminal.printLine(`Nothing is changed. To change a file, run: toolwire setup FILE${isUndo ? " --undo" : ""}`);
  return 0;
}

function change(path: string, terminal: Terminal, isUndo = false, isDryRun = false): void {
  const bytes = readFileSync(path);
  const file = toHostFile(path, new Document(decodeText(bytes), path));
  const steps = file.servers.map((server) => planStep(file, server, isUndo));
  const changed = steps.filter((step) => step.change).length;
  let outcome = `Nothing to change in ${path}.`;
  if (changed > 0) {
    const text = applySteps(file, steps);
    requireReplaceable(path);
    const what = `${count(changed, "server")} in ${path}`;
    outcome = isDryRun
      ? `Would change ${what}. This was a dry run.`
      : `Changed ${what}, and kept the old file as ${save(path, bytes, text)}. Restart the host.`;
  }

  for (const { server, lines } of steps) {
    const project = server.path[0] === "projects" ? ` (in ${server.path[1]})` : "";
    for (const [at, line] of lines.entries())
      terminal.printLine(at === 0 ? `${server.key}${project}: ${line}` : `    ${line}`);
  }
  if (changed > 0 && !isUndo) {
    terminal.printLine(`The proxy's command is: ${proxyWords().join(" ")} --`);
    if (file.project && proxyWords()[0] !== "npx")
      terminal.printLine("These paths are this machine's, so do not share the file.");
  }
  terminal.printLine(outcome);
}
