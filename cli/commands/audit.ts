import { mapValues } from "../../src/base/json.js";
import type { McpTool } from "../../src/base/mcp.js";
import { clip } from "../../src/base/text.js";
import { describeIssue } from "../../src/policy/issues.js";
import { type Overrides, overrideFinder } from "../../src/policy/overrides.js";
import { type Audit, type AuditOptions, auditTools } from "../../src/testing/audit.js";
import { type Command, HELP_FLAG, OVERRIDES_FLAG, OVERRIDES_HELP, parseCommandLine, showHelp } from "../command.js";
import { readOverrides, readSettings } from "../files.js";
import { loadTools, SOURCE_FLAGS, SOURCE_HELP } from "../source.js";
import { count, printable, type Terminal } from "../terminal.js";

const HELP = `Usage: toolwire audit [--json] SOURCE

Tells what becomes of null, "" and " " on every optional property: absent, kept or refused. It runs no tool.
An override's check stands for the validator downstream. Exits 1 if it refuses a placeholder that the rules accept.

  --json            print { outcomes, disagreements, untested, notes }
${OVERRIDES_HELP}
  --examples FILE   valid arguments by tool name, for where made-up values will not do

${SOURCE_HELP}

Example:
  toolwire audit --overrides overrides.mjs -- node server.js`;

const FLAGS = {
  ...HELP_FLAG,
  ...SOURCE_FLAGS,
  ...OVERRIDES_FLAG,
  examples: { type: "string" },
  json: { type: "boolean" },
} as const;

/** `toolwire audit`. */
export const audit: Command = {
  summary: "show what becomes of a null or a blank on every optional property",
  async run(argv, terminal) {
    const { values, server } = parseCommandLine(argv, FLAGS);
    if (values.help) return showHelp(terminal, HELP);
    const overrides = await readOverrides(values.overrides);
    const examples = values.examples === undefined ? {} : await readSettings(values.examples);
    const tools = (await loadTools({ ...values, server }, terminal)) as McpTool[];
    const found = auditTools(tools, { ...checksDownstream(overrides), examples: examples as AuditOptions["examples"] });

    if (values.json) terminal.print(JSON.stringify(found, null, 2));
    else printAudit(found, terminal);
    const hasCheck = Object.values(overrides).some(({ check }) => check);
    const verdict = hasCheck ? count(found.disagreements.length, "disagreement") : "no check to disagree with";
    terminal.say(`${count(found.outcomes.length, "outcome")}, ${verdict}, ${found.untested.length} untested`);
    return found.disagreements.length > 0 ? 1 : 0;
  },
};

/** Left at the door, a check could never disagree with it. */
function checksDownstream(overrides: Overrides): AuditOptions {
  return {
    overrides: mapValues(overrides, ({ check: _, ...rules }) => rules),
    validate({ name, arguments: args }) {
      const { check } = overrideFinder(overrides)({ name });
      return check ? check(args) : [];
    },
  };
}

function printAudit({ outcomes, disagreements, untested, notes }: Audit, terminal: Terminal): void {
  const placeholders = [...new Set(outcomes.map(({ placeholder }) => placeholder))];
  const groups = new Map<string, Audit["outcomes"]>();
  for (const row of outcomes) {
    const key = JSON.stringify([row.tool, row.path]);
    groups.set(key, [...(groups.get(key) ?? []), row]);
  }
  const rows = [...groups.values()].map((group) => [
    ...[group[0]?.tool, group[0]?.path].map((text = "") => printable(clip(text, 130))),
    // The branches of a union may differ.
    ...placeholders.map((given) => group.flatMap((row) => (row.placeholder === given ? row.outcome : [])).join("/")),
  ]);
  if (rows.length > 0) printTable([["tool", "property", ...placeholders.map(spell)], ...rows], terminal);

  for (const { tool, path, placeholder, issues } of disagreements) {
    const cause = issues.map(describeIssue).join("; ");
    terminal.printLine(`${tool} ${path}: ${spell(placeholder)} is accepted, then refused (${cause})`, "red");
  }
  for (const { tool, path, reason } of untested) terminal.warn(`${tool}${path && ` ${path}`}: untested. ${reason}`);
  notes.forEach(terminal.note);
}

function spell(placeholder: string | null): string {
  return JSON.stringify(placeholder);
}

function printTable(rows: string[][], terminal: Terminal): void {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  for (const row of rows) {
    const cells = row.map((cell, at) => cell.padEnd(widths[at] ?? 0));
    terminal.printLine(cells.join("  ").trimEnd());
  }
}
