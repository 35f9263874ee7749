import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, sep } from "node:path";
import { getOwn, isObject, valueAt } from "../../src/base/json.js";
import { clip } from "../../src/base/text.js";
import { decodeText } from "../input/files.js";
import { type HostFile, locate } from "./hosts.js";
import type { Secrets } from "./secrets.js";

/** Names and their values, as in `process.env`. */
export type Variables = Readonly<Record<string, string | undefined>>;

/** What the values of a file's entries are filled in from. */
export interface Scope {
  file: HostFile;
  secrets: Secrets;
  /** The file's project, or else the host's first root. */
  workspace: string | undefined;
}

/** An entry needs the workspace, and none is known yet. */
export class NeedsRoot extends Error {}

/** Throws `NeedsRoot` where there is none: any other folder could open more to the server than was meant. */
export function workspaceOf({ workspace }: Scope, user: string): string {
  if (workspace !== undefined) return workspace;
  throw new NeedsRoot(`${user} needs a project, and the file is in none and the host names no root. Write the path.`);
}

/** Fills in the variables of the host's own syntax, from `own` and then the environment. Throws for one with no value. */
export function expand(text: string, scope: Scope, own: Variables = {}, unset?: string): string {
  const { variables } = scope.file.host;
  if (!variables) return text;
  return text.replace(variables, (reference) => {
    const inner = reference.replace(/^\$?\{|^[$%]|[}%]$/g, "");
    const [, kind, name = "", fallback] = /^(?:(\w+):(?!-))?(.*?)(?::-(.*))?$/s.exec(inner) ?? [];
    const shown = clip(fallback === undefined ? reference : `\${${name}}`, 80);
    const predefined = kind === undefined ? predefinedValue(name, scope, shown) : undefined;
    if (predefined !== undefined) return predefined;

    const isEnvironment = kind === undefined || kind === "env";
    const found = isEnvironment ? (getOwn(own, name) ?? getOwn(process.env, name)) : lookUp(kind, name, scope.file);
    if (found) scope.secrets.add(found);
    const value = found || (fallback ?? found ?? (isEnvironment ? unset : undefined));
    if (value !== undefined) return value;
    if (isEnvironment) throw new Error(`${shown} is not set.`);
    throw new Error(`only the editor can fill in ${shown}. Use \${env:NAME}, and set NAME for the gateway.`);
  });
}

function predefinedValue(name: string, scope: Scope, shown: string): string | undefined {
  if (["workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR"].includes(name)) return workspaceOf(scope, shown);
  if (name === "workspaceFolderBasename") return basename(workspaceOf(scope, shown));
  return getOwn({ userHome: homedir(), pathSeparator: sep, "/": sep }, name);
}

/** A file's text, or the default of one of VS Code's inputs. */
function lookUp(kind: string, name: string, { path, document }: HostFile): string | undefined {
  if (kind === "file") return decodeText(readFileSync(locate(name, dirname(path)))).trim();
  const inputs = [document.value.inputs, valueAt(document.value, ["mcp", "inputs"])].flat().filter(isObject);
  const value = kind === "input" ? inputs.find(({ id }) => id === name)?.default : undefined;
  return typeof value === "string" ? value : undefined;
}
