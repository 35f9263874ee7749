import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { isObject, type JsonObject, valueAt } from "../../src/base/json.js";
import type { Document } from "./document.js";

/** What differs between the hosts' config files. The spellings of off switches and tool filters hold in all of them. */
export interface Host {
  name: string;
  /** Its own files: from the home folder where one starts with `~/`, and otherwise from a project's folder. */
  files: string[];
  /** Other JSON files whose switches apply to its servers. */
  settings?: string[];
  /** Whether a file under another name is a copy of this host's. */
  wrote?(file: JsonObject, entries: JsonObject[]): unknown;
  /** Finds its variables. What is a variable to one host is part of a password to another. */
  variables?: RegExp;
  /** The milliseconds in one unit of an entry's `timeout`. */
  timeoutUnit?: number;
  /** An entry with a `url` and no `type` is SSE. */
  defaultsToSse?: boolean;
  /** In `env`, a variable that is not set is empty. */
  allowsUnset?: boolean;
}

const BRACES = /\$\{[^}]*\}/g;

/** A file in an application's data folder, on macOS, Windows and Linux. */
const inAppData = (file: string): string[] =>
  ["Library/Application Support", "AppData/Roaming", ".config"].map((folder) => `~/${folder}/${file}`);
const inHomeOrProject = (file: string): string[] => [`~/${file}`, file];

/** The hosts whose files are known. */
export const HOSTS: Host[] = [
  {
    name: "Claude Desktop",
    files: inAppData("Claude/claude_desktop_config.json"),
    wrote: (file) => "globalShortcut" in file,
  },
  {
    name: "Claude Code",
    files: ["~/.claude.json", ".mcp.json"],
    settings: ["~/.claude.json", ...inHomeOrProject(".claude/settings.json"), ".claude/settings.local.json"],
    wrote: (file) => file.mcpServers && file.projects,
    variables: BRACES,
    timeoutUnit: 1,
  },
  { name: "Cursor", files: inHomeOrProject(".cursor/mcp.json"), variables: BRACES },
  {
    name: "VS Code",
    files: [...inAppData("Code/User/mcp.json"), ".vscode/mcp.json", ".vscode/settings.json"],
    variables: BRACES,
  },
  {
    name: "Windsurf",
    files: ["~/.codeium/windsurf/mcp_config.json", "~/.config/devin/mcp_config.json"],
    variables: /\$\{(?:env|file):[^}]*\}/g,
  },
  {
    name: "Gemini CLI",
    files: inHomeOrProject(".gemini/settings.json"),
    settings: [...inHomeOrProject(".gemini/settings.json"), "~/.gemini/mcp-server-enablement.json"],
    wrote: (file, entries) =>
      (file.mcpServers && file.mcp) ||
      entries.some((entry) => ["httpUrl", "includeTools", "excludeTools", "trust"].some((key) => key in entry)),
    variables: process.platform === "win32" ? /\$\{[^}]*\}|\$[a-z_]\w*|%[a-z_]\w+%/gi : /\$\{[^}]*\}|\$[a-z_]\w*/gi,
    timeoutUnit: 1,
    defaultsToSse: true,
    allowsUnset: true,
  },
  { name: "Codex", files: inHomeOrProject(".codex/config.toml"), wrote: (file) => file.mcp_servers },
  {
    name: "Zed",
    files: ["~/.config/zed/settings.json", "~/AppData/Roaming/Zed/settings.json", ".zed/settings.json"],
    wrote: (file) => file.context_servers,
    timeoutUnit: 1_000,
  },
  {
    name: "opencode",
    files: ["json", "jsonc"].flatMap((end) => [`~/.config/opencode/opencode.${end}`, `opencode.${end}`]),
    settings: ["~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc"],
    wrote: (file, entries) => file.mcp && entries.some(({ type }) => type === "local" || type === "remote"),
    variables: /\{(?:env|file):[^}]*\}/g,
  },
  {
    name: "Cline",
    files: [
      "~/.cline/data/settings/cline_mcp_settings.json",
      ...inAppData("Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"),
    ],
    variables: /\$\{env:[^}]*\}/g,
    timeoutUnit: 1_000,
    defaultsToSse: true,
  },
];

/** For a file that shows no sign of its host. A bare `$NAME` counts only where it can hardly be a password. */
export const ANY_HOST: Host = {
  name: "an unknown host",
  files: [],
  variables: /\$\{[^}]*\}|\{(?:env|file):[^}]*\}|(?<=^|^Bearer )\$[A-Z][A-Z\d_]*$/g,
};

/** A host's config file. */
export interface HostFile {
  path: string;
  document: Document;
  host: Host;
  /** The folder of the project that it belongs to. The home folder is none. */
  project: string | undefined;
  servers: WrittenServer[];
}

/** One entry, as it stands in the file. */
export interface WrittenServer {
  key: string;
  path: string[];
  written: unknown;
}

/** One of a host's `files` or `settings`, as a whole path. */
export function locate(file: string, folder: string): string {
  return file.startsWith("~/") ? resolve(homedir(), file.slice(2)) : resolve(folder, file);
}

/** Also by another name, where the home folder lies behind a symbolic link. */
export function isHome(folder: string): boolean {
  return [folder, homedir()].every(existsSync) && realpathSync(folder) === realpathSync(homedir());
}

/** Tells the host by the file's place, or else by what it holds. Throws if it has no section for servers. */
export function toHostFile(path: string, document: Document): HostFile {
  const servers = serversIn(document.value);
  const entries = servers.map(({ written }) => written).filter(isObject);
  const whole = resolve(path).replaceAll("\\", "/");
  // A long name such as `cline_mcp_settings.json` tells the host anywhere, and `settings.json` only in its folder.
  const isAt = (file: string): boolean => whole.endsWith(`/${file.replace(/^~\/(?:.*\/(?=\w+_\w+_\w+\.json))?/, "")}`);
  const host =
    HOSTS.find(({ files }) => files.some(isAt)) ??
    HOSTS.find((each) => each.wrote?.(document.value, entries)) ??
    ANY_HOST;
  const inProject = host.files.find((file) => !file.startsWith("~/") && isAt(file));
  const folder = inProject && resolve(whole.slice(0, -inProject.length));
  const isUsersOwn = host.files.some((file) => file.startsWith("~/") && locate(file, "") === resolve(path));
  return { path, document, host, project: folder && !isUsersOwn && !isHome(folder) ? folder : undefined, servers };
}

function serversIn(file: JsonObject): WrittenServer[] {
  // Under `mcp`, opencode 1 has its servers, opencode 2 and VS Code have `servers`, and Gemini CLI has settings.
  const nested = valueAt(file, ["mcp", "servers"]);
  const isNested = file.mcpServers || (isObject(nested) && typeof nested.type !== "string");
  const sections = [
    ...["mcpServers", "servers", "context_servers", "mcp_servers"].map((key) => [key]),
    isNested ? ["mcp", "servers"] : ["mcp"],
    ...Object.keys(isObject(file.projects) ? file.projects : {}).map((folder) => ["projects", folder, "mcpServers"]),
  ].filter((path) => isObject(valueAt(file, path)));
  if (sections.length === 0)
    throw new Error('expected "mcpServers" or "servers", or another host\'s section, with an entry for each server.');
  return sections.flatMap((path) =>
    Object.entries(valueAt(file, path) as JsonObject).map(([key, written]) => ({ key, path: [...path, key], written })),
  );
}
