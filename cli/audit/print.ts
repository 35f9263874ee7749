import { clip } from "../../src/base/text.js";
import { describeIssue } from "../../src/policy/issues.js";
import type { Audit, AuditRisk } from "../../src/testing/report.js";
import { groupBy } from "../group-by.js";
import { printable, type Terminal } from "../terminal.js";

const EFFECTS: Record<AuditRisk["effect"], string> = {
  erases: "may erase",
  overwrites: "may overwrite",
  filters: "may filter on",
  "refused-later": "is accepted, then refused on",
};

/** Each tool with its kind, and under it the risks, with the override that settles them. */
export function printRisks({ risks, kinds }: Audit, terminal: Terminal): void {
  const byTool = groupBy(risks, ({ tool }) => tool);
  const atRisk = kinds.filter(({ tool }) => byTool.has(tool));
  // What may lose data comes first.
  for (const { tool, kind } of atRisk.sort(
    (first, second) => Number(first.kind === "read") - Number(second.kind === "read"),
  )) {
    terminal.printLine(`${clip(tool, 130)} (${kind})`);
    for (const group of groupBy(byTool.get(tool) ?? [], (risk) => spell([risk.placeholder, risk.effect])).values()) {
      const [{ placeholder, effect, override }] = group;
      const paths = group.map(({ path }) => clip(path, 130)).join(", ");
      terminal.printLine(`  ${spell(placeholder)} ${EFFECTS[effect]} ${paths}  →  ${spell(override)}`, "yellow");
    }
  }
  const clean = kinds.filter(({ tool }) => !byTool.has(tool));
  for (const [kind, tools] of groupBy(clean, ({ kind }) => kind)) {
    terminal.printLine(`No risk found (${kind}): ${tools.map(({ tool }) => clip(tool, 130)).join(", ")}`);
  }
  const [first] = risks;
  if (!first) return;
  terminal.printLine("");
  terminal.printLine('Settle a risk in the --overrides file. Write "value" instead where callers need that value:');
  terminal.printLine(`  ${spell({ [first.tool]: { properties: { [first.path]: first.override } } })}`);
}

/** A row for each optional property, and a column for each placeholder. */
export function printOutcomes({ outcomes, empty, kinds }: Audit, terminal: Terminal): void {
  const all = [...outcomes, ...empty.outcomes].map((row) => ({ ...row, placeholder: spell(row.placeholder) }));
  const placeholders = [...new Set(all.map(({ placeholder }) => placeholder))];
  const kindOf = new Map(kinds.map(({ tool, kind }) => [tool, kind]));
  const rows = [...groupBy(all, ({ tool, path }) => spell([tool, path])).values()].map((group) => {
    const [{ tool, path }] = group;
    return [
      ...[tool, kindOf.get(tool) ?? "", path].map((text) => printable(clip(text, 130))),
      // The branches of a union may differ.
      ...placeholders.map((given) => group.flatMap((row) => (row.placeholder === given ? row.outcome : [])).join("/")),
    ];
  });
  if (rows.length > 0) printTable([["tool", "kind", "property", ...placeholders], ...rows], terminal);
}

/** What the validator downstream said of each placeholder that it refused. */
export function printDisagreements({ disagreements, empty }: Audit, terminal: Terminal): void {
  for (const { tool, path, placeholder, issues } of [...disagreements, ...empty.disagreements]) {
    const cause = issues.map(describeIssue).join("; ");
    terminal.printLine(`${tool} ${path}: ${spell(placeholder)} is accepted, then refused (${cause})`, "red");
  }
}

/** The properties of one tool mostly share their reason, which is told once. */
export function printUntested({ untested }: Audit, terminal: Terminal): void {
  for (const group of groupBy(untested, ({ tool, reason }) => spell([tool, reason])).values()) {
    const [{ tool, reason }] = group;
    const paths = group.map(({ path }) => path).join(", ");
    terminal.warn(`${tool}${paths && ` ${paths}`}: untested. ${reason}`);
  }
}

function spell(value: unknown): string {
  return JSON.stringify(value);
}

/** In columns, with the first row as the heading. */
export function printTable(rows: string[][], terminal: Terminal): void {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  for (const row of rows) {
    const cells = row.map((cell, at) => cell.padEnd(widths[at] ?? 0));
    terminal.printLine(cells.join("  ").trimEnd());
  }
}
