import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import { getOwn } from "../../src/base/json.js";
import { clip } from "../../src/base/text.js";

/** Names and their values, as in `process.env`. */
export type Variables = Readonly<Record<string, string | undefined>>;

/** What VS Code and Cursor define for a config file at this path, which they keep in a dot folder of the workspace. */
export function editorVariables(path: string): Variables & { workspaceFolder: string } {
  const folder = dirname(resolve(path));
  const workspaceFolder = [".vscode", ".cursor"].includes(basename(folder)) ? dirname(folder) : folder;
  const workspaceFolderBasename = basename(workspaceFolder);
  return { workspaceFolder, workspaceFolderBasename, userHome: homedir(), pathSeparator: sep, "/": sep };
}

/** Fills in `${VAR}`, `${env:VAR}` and `${VAR:-default}`, from `variables` and then the environment. Throws for any other. */
export function expand(text: string, variables: Variables, onValue?: (name: string, value: string) => void): string {
  return text.replace(/\$\{(?:env:)?([^}]*?)(?::-([^}]*))?\}/g, (_whole, name: string, fallback?: string) => {
    const found = getOwn(variables, name) ?? getOwn(process.env, name);
    if (found) onValue?.(name, found);
    const value = found || (fallback ?? found);
    if (value !== undefined) return value;
    const variable = `\${${clip(name, 80)}}`;
    throw new Error(
      name.includes(":")
        ? `only the editor can fill in ${variable}. Use \${env:NAME}, and set NAME for the gateway.`
        : `${variable} is not set.`,
    );
  });
}
