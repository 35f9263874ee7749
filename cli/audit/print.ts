import { clip, oneLine } from "../../src/base/text.js";
import { describeIssue } from "../../src/policy/issues.js";
import type { Audit, AuditRisk } from "../../src/testing/report.js";
import { groupBy } from "../command/group-by.js";
import { printable, type Terminal } from "../command/terminal.js";

const EFFECTS: Record<AuditRisk["effect"], string> = {
  erases: "may erase",
  overwrites: "may overwrite",
  filters: "may filter on",
  "refused-later": "is accepted, then refused on",
};

/** Each tool with its kind, and under it the risks, with the override that settles them. */
export function printRisks({ risks, kinds }: Audit, terminal: Terminal): void {
  const byTool = groupBy(risks, ({ tool }) => tool);
  const tools = kinds.map(({ tool, kind }) => ({
    name: clip(tool, 130),
    kind,
    lines: linesFor(byTool.get(tool) ?? []),
  }));
  // What may lose data comes first, and what is clean last.
  const rank = ({ kind, lines }: (typeof tools)[number]): number => (lines.length === 0 ? 2 : Number(kind === "read"));
  tools.sort((first, second) => rank(first) - rank(second));
  for (const alike of groupBy(tools, ({ kind, lines }) => spell([kind, lines])).values()) {
    const [{ kind, lines }] = alike;
    const names = alike.map(({ name }) => name).join(", ");
    terminal.printLine(lines.length > 0 ? `${names} (${kind})` : `No risk found (${kind}): ${names}`);
    for (const line of lines) terminal.printLine(line, "yellow");
  }
  if (risks.length === 0) return;
  terminal.printLine("");
  terminal.printLine(
    '--suggest prints these as an --overrides file. Write "value" there where callers need the value.',
  );
}

function linesFor(risks: AuditRisk[]): string[] {
  return [...groupBy(risks, (risk) => spell([risk.placeholder, risk.effect])).values()].map((group) => {
    const [{ placeholder, effect, override }] = group;
    const paths = group.map(({ path }) => clip(path, 130)).join(", ");
    return `  ${spell(placeholder)} ${EFFECTS[effect]} ${paths}  →  ${spell(override)}`;
  });
}

/** An overrides file that settles every risk. Each property has one line, so that it is quick to go through. */
export function printSuggestions({ risks }: Audit, terminal: Terminal): void {
  const tools = [...groupBy(risks, ({ tool }) => tool)].map(([tool, ofTool]) => {
    const properties = [...groupBy(ofTool, ({ path }) => path)].map(([path, ofPath]) => {
      const rules = Object.assign({}, ...ofPath.map(({ override }) => override));
      return `      ${spell(path)}: ${oneLine(JSON.stringify(rules, null, 1))}`;
    });
    return `  ${spell(tool)}: {\n    "properties": {\n${properties.join(",\n")}\n    }\n  }`;
  });
  terminal.print(tools.length > 0 ? `{\n${tools.join(",\n")}\n}` : "{}");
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
