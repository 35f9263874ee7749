import type { CallError } from "../../src/arguments/refusal.js";
import type { Change } from "../../src/base/diagnostics.js";
import { type Note, SchemaError, toNote } from "../../src/base/notes.js";
import { quote } from "../../src/base/text.js";
import { Catalog, underServer } from "../../src/catalog/catalog.js";
import { converted } from "../../src/catalog/conversions.js";
import { describeIssue } from "../../src/policy/issues.js";
import type { Overrides } from "../../src/policy/overrides.js";
import { type Profile, providerOf } from "../../src/profile/profile.js";
import type { DecodableTool } from "../../src/tool/decode.js";
import type { Terminal } from "../command/terminal.js";

/** Reads the tools, and tells of entries with no name and of overrides that match nothing. `server` is their name in a toolset. */
export function openCatalog(tools: unknown[], overrides: Overrides, terminal: Terminal, server?: string): Catalog {
  const catalog = new Catalog(underServer(tools, server), { overrides });
  [...catalog.notesOn(server, ""), ...catalog.unmatchedOverrides].forEach(terminal.note);
  return catalog;
}

/**
 * By its own name or its wire name. With a `profile`, its calls are written as that model writes them. Throws if it is
 * not usable. What was ignored in its schema goes to `report`.
 */
export function requireTool(
  catalog: Catalog,
  name: string,
  report: (note: Note) => void,
  profile?: Profile,
): DecodableTool {
  const [server] = catalog.servers;
  const parsed = (profile && catalog.get(name)) ?? catalog.find(server, name) ?? catalog.get(name);
  catalog.notesOn(server, parsed?.name ?? name).forEach(report);
  const tool = parsed && profile ? converted(parsed, providerOf(profile)) : parsed;
  if (tool instanceof SchemaError) report(toNote(server, name, tool.note));
  else if (tool) return tool;
  const quoted = quote(name, 130);
  throw new Error(
    tool || catalog.lists(server, name)
      ? `the schema of ${quoted} cannot be read.`
      : `there is no tool named ${quoted}.`,
  );
}

/** The refusal's own message is written for a model, over several lines. */
export function describeRefusal({ code, message, issues }: CallError): string {
  return `${code}: ${issues.length > 0 ? issues.map(describeIssue).join("; ") : message}`;
}

/** What the gateway and the proxy log of a call: a line for each change, or one for its refusal. */
export function describeCall(
  name: string,
  call: { ok: true; changes: readonly Change[] } | { ok: false; error: CallError },
): string[] {
  if (!call.ok) return [`${name}: refused, ${describeRefusal(call.error)}`];
  return call.changes.map(({ path, code }) => `${name}${path && ` ${path}`}: ${code}`);
}
