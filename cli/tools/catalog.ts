import type { CallError } from "../../src/arguments/refusal.js";
import { DEFAULT_LIMITS } from "../../src/base/limits.js";
import type { Note } from "../../src/base/notes.js";
import { quote } from "../../src/base/text.js";
import { describeIssue } from "../../src/policy/issues.js";
import type { Overrides } from "../../src/policy/overrides.js";
import { type Profile, providerOf } from "../../src/profile/profile.js";
import { convertTool } from "../../src/tool/convert.js";
import type { DecodableTool } from "../../src/tool/decode.js";
import { Catalog, underServer } from "../../src/toolset/catalog.js";
import type { Terminal } from "../command/terminal.js";

/** How a command reads one server's tools. */
export interface CatalogFlags {
  overrides: Overrides;
  /** With one, calls are written as its model writes them. */
  profile?: Profile | undefined;
  /** The name that the server has in a toolset. */
  server?: string | undefined;
}

/** Reads the tools, and tells of entries with no name and of overrides that match nothing. */
export function openCatalog(tools: unknown[], flags: CatalogFlags, terminal: Terminal): Catalog<DecodableTool> {
  const { overrides, profile, server } = flags;
  const catalog = new Catalog<DecodableTool>(underServer(tools, server), {
    overrides,
    limits: DEFAULT_LIMITS,
    prepare: (tool) => (profile ? convertTool(tool, providerOf(profile)) : tool),
  });
  [...catalog.notesOn(server, ""), ...catalog.unmatchedOverrides].forEach(terminal.note);
  return catalog;
}

/** By its own name or its wire name. Throws if it is not usable. What was ignored in its schema goes to `report`. */
export function requireTool(
  catalog: Catalog<DecodableTool>,
  name: string,
  report: (note: Note) => void,
): DecodableTool {
  const [server] = catalog.servers;
  const byWireName = catalog.get(name);
  const tool = byWireName?.conversion ? byWireName : (catalog.find(server, name) ?? byWireName);
  catalog.notesOn(server, tool?.name ?? name).forEach(report);
  if (tool) return tool;
  const quoted = quote(name, 130);
  throw new Error(
    catalog.lists(server, name) ? `the schema of ${quoted} cannot be read.` : `there is no tool named ${quoted}.`,
  );
}

/** The refusal's own message is written for a model, over several lines. */
export function describeRefusal({ code, message, issues }: CallError): string {
  return `${code}: ${issues.length > 0 ? issues.map(describeIssue).join("; ") : message}`;
}
