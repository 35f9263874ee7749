import type { CallError } from "../src/arguments/refusal.js";
import type { Note } from "../src/base/notes.js";
import { quote } from "../src/base/text.js";
import { describeIssue } from "../src/policy/issues.js";
import type { Overrides } from "../src/policy/overrides.js";
import type { ParsedTool } from "../src/tool/parse.js";
import { type Catalog, catalogOf } from "../src/toolset/catalog.js";
import type { Terminal } from "./terminal.js";

/** Reads the tools, and tells of entries with no name and of overrides that match nothing. */
export function openCatalog(tools: unknown[], overrides: Overrides, terminal: Terminal): Catalog {
  const catalog = catalogOf(tools, overrides);
  [...catalog.notesOn(undefined, ""), ...catalog.unmatchedOverrides].forEach(terminal.note);
  return catalog;
}

/** Throws if there is no usable tool of that name. What was ignored in its schema goes to `report`. */
export function requireTool(catalog: Catalog, name: string, report: (note: Note) => void): ParsedTool {
  const tool = catalog.find(undefined, name);
  catalog.notesOn(undefined, name).forEach(report);
  if (tool) return tool;
  const quoted = quote(name, 130);
  throw new Error(
    catalog.lists(undefined, name) ? `the schema of ${quoted} cannot be read.` : `there is no tool named ${quoted}.`,
  );
}

/** The refusal's own message is written for a model, over several lines. */
export function describeRefusal({ code, message, issues }: CallError): string {
  return `${code}: ${issues.length > 0 ? issues.map(describeIssue).join("; ") : message}`;
}
