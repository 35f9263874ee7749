import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import { isObject, type JsonObject, valueAt } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import { readJson } from "../input/files.js";
import { type HostFile, isHome, locate } from "./hosts.js";

// Every host's spelling holds in every file: to honour one too many costs a tool, and to miss one exposes it.
const SERVERS_OFF = ["mcp.excluded", "excludeMCPServers", "disabledMcpServers", "disabledMcpjsonServers"];
const SERVERS_ON = ["mcp.allowed", "allowMCPServers"];
const TOOLS_OFF = ["disabledTools", "excludeTools", "disabled_tools"];
const TOOLS_ON = ["includeTools", "enabled_tools"];

/** The keys of an entry that are read here. */
export const SWITCH_KEYS = ["disabled", "enabled", "sandboxEnabled", "sandbox", ...TOOLS_OFF, ...TOOLS_ON];

/** The file itself and the host's other settings, each with its part for this project. One that is damaged throws. */
export async function readSwitches({ host, document }: HostFile, folder: string): Promise<JsonObject[]> {
  const paths = (host.settings ?? []).map((file) => locate(file, folder)).filter(existsSync);
  const files = [document.value, ...(await Promise.all(paths.map((path) => readJson(path))))].filter(isObject);
  return files.flatMap((file) => [file, valueAt(file, ["projects", projectIn(file, folder) ?? ""])]).filter(isObject);
}

/** The key among Claude Code's `projects` that a folder belongs to. */
export function projectIn({ projects }: JsonObject, folder: string): string | undefined {
  const holds = (project: string): boolean =>
    project === folder || (folder.startsWith(project + sep) && !isHome(project));
  const keys = Object.keys(isObject(projects) ? projects : {}).filter((key) => holds(resolve(key)));
  return keys.sort((first, second) => second.length - first.length)[0];
}

/** Throws, with the cause, if the host would not start this server, or would confine it. */
export function requireSwitchedOn(key: string, entry: JsonObject, settings: JsonObject[]): void {
  if (flagAt(entry, "disabled")) throw new Error("it is disabled.");
  if (flagAt(entry, "enabled") === false) throw new Error('it is disabled: "enabled" is false.');
  // Gemini CLI compares names in lower case, and keeps a file of its own with an object for each.
  const id = key.trim().toLowerCase();
  const has = (file: JsonObject, list: string) => listAt(file, list)?.some((name) => name.trim().toLowerCase() === id);
  for (const file of settings) {
    const off = SERVERS_OFF.find((list) => has(file, list));
    if (off) throw new Error(`it is disabled: it is in ${quote(off)}.`);
    const on = SERVERS_ON.find((list) => has(file, list) === false);
    if (on) throw new Error(`it is disabled: it is not in ${quote(on)}.`);
    if (valueAt(file, [id, "enabled"]) === false || valueAt(file, ["admin", "mcp", "enabled"]) === false)
      throw new Error("it is disabled in the host's settings.");
  }
  const isSandboxed = flagAt(entry, "sandboxEnabled") ?? entry.sandbox;
  if (isSandboxed || (entry.command && settings.some((file) => isOn(valueAt(file, ["tools", "sandbox"])))))
    throw new Error("the host runs it in a sandbox, which the gateway cannot. Keep it in the host's own file.");
}

/** Whether the host offers a tool of this server, by the server's own name for it. Throws where that is in doubt. */
export function toolFilter(key: string, entry: JsonObject, settings: JsonObject[]): (tool: string) => boolean {
  const isUnknownFilter = ([field, list]: [string, unknown]): boolean =>
    /tools$/i.test(field) && !SWITCH_KEYS.includes(field) && Array.isArray(list) && list.some((name) => name !== "*");
  const [unknown] = Object.entries(entry).find(isUnknownFilter) ?? [];
  if (unknown) throw new Error(`${quote(unknown)} is no known filter. Write "includeTools" or "excludeTools".`);
  const plain = (name: string): string => name.replace(/[^\w-]/g, "_");
  const server = plain(key);
  // Gemini CLI lets a name be followed by arguments in brackets.
  const listsIn = (object: JsonObject, keys: string[]): RegExp[][] =>
    keys.flatMap((list) => {
      const names = listAt(object, list);
      return names ? [names.map((name) => wildcard(name.replace(/\(.*/s, "")))] : [];
    });
  const allowed = listsIn(entry, TOOLS_ON);
  const denied = [entry, ...settings].flatMap((object) => listsIn(object, [...TOOLS_OFF, "tools.exclude"]).flat());
  const deniedInFull = settings.flatMap((file) => (listAt(file, "permissions.deny") ?? []).map(wildcard));
  const rules = settings.toReversed().flatMap(opencodeRules);

  return (tool) => {
    const names = [tool, `${server}__${tool}`, `mcp_${server}_${tool}`];
    const inFull = [`mcp__${server}`, `mcp__${server}__${plain(tool)}`];
    return (
      allowed.every((list) => list.some((pattern) => pattern.test(tool))) &&
      !denied.some((pattern) => names.some((name) => pattern.test(name))) &&
      !deniedInFull.some((pattern) => inFull.some((name) => pattern.test(name))) &&
      !rules.findLast(({ pattern }) => pattern.test(`${server}_${plain(tool)}`))?.denies
    );
  };
}

/** Rules for `server_tool`, of which the last that matches decides. */
function opencodeRules({ tools, permission, permissions }: JsonObject): { pattern: RegExp; denies: boolean }[] {
  const listed = Array.isArray(permissions) ? permissions.filter(isObject) : [];
  return [
    ...Object.entries(isObject(tools) ? tools : {}),
    ...Object.entries(isObject(permission) ? permission : permission ? { "*": permission } : {}),
    ...listed.map(({ action, effect }) => [String(action), effect] as const),
  ].map(([name, rule]) => ({
    pattern: wildcard(name),
    denies: rule === false || (isObject(rule) ? rule["*"] : rule) === "deny",
  }));
}

function wildcard(pattern: string): RegExp {
  const source = pattern.replace(/\*+|\W/g, (sign) => (sign === "?" ? "." : sign[0] === "*" ? ".*" : `\\${sign}`));
  return new RegExp(`^${source}$`, "s");
}

function isOn(setting: unknown): boolean {
  return Boolean(isObject(setting) ? (setting.enabled ?? true) : setting);
}

function flagAt(entry: JsonObject, key: string): boolean | undefined {
  const value = entry[key] ?? undefined;
  if (value === undefined || typeof value === "boolean") return value;
  throw new Error(`${quote(key)} must be true or false.`);
}

/** A filter that cannot be read throws, since to ignore it would expose what it hides. */
function listAt(object: JsonObject, keys: string): string[] | undefined {
  const list = valueAt(object, keys.split(".")) ?? undefined;
  if (list === undefined || (Array.isArray(list) && list.every((name) => typeof name === "string"))) return list;
  throw new Error(`${quote(keys)} must be an array of names.`);
}
