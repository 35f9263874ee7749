import { existsSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { parse as parseEnv } from "dotenv";
import { getOwn, isContainer, isObject, type JsonObject, mapValues } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import { reading, readText } from "../input/files.js";
import { faultOfUrl, type Header, isHeader, keysIn, type Remote } from "../remote/http.js";
import type { Launch } from "../stdio/child.js";
import { ANY_HOST, isHome, locate } from "./hosts.js";
import { expand, type Scope, type Variables, workspaceOf } from "./variables.js";

/** How to reach one server of the config file, and what the file limits it to. */
export type Entry = (Launch | Remote) & {
  /** Takes the server's own name for a tool. One that is not allowed is neither listed nor run. */
  allows(tool: string): boolean;
  /** In milliseconds, for each call. */
  timeout?: number | undefined;
  /** In milliseconds. */
  startTimeout?: number | undefined;
};

/** The spellings of a remote server's address. */
export const URL_KEYS = ["url", "httpUrl", "serverUrl"];
/** The other keys that only a remote server has. */
export const HEADER_KEYS = ["headers", "http_headers", "env_http_headers", "bearer_token_env_var"];
/** Those that only a stdio server has. */
export const LAUNCH_KEYS = ["command", "args", "env", "environment", "env_vars", "envFile", "cwd"];

/** What any program needs. All else in the gateway's environment may be another server's key. */
const INHERITED = [
  /^(?:PATH|HOME|USER|LOGNAME|SHELL|TERM|XDG_(?:\w+_HOME|RUNTIME_DIR))$/i,
  /^(?:LANG|LANGUAGE|LC_(?:ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME)|TZ|TMPDIR|TEMP|TMP)$/i,
  /^(?:(?:HTTPS?|ALL|NO)_PROXY|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|(?:REQUESTS|CURL)_CA_BUNDLE)$/i,
  /^(?:PATHEXT|COMSPEC|WINDIR|SYSTEM(?:ROOT|DRIVE)|HOME(?:DRIVE|PATH)|USER(?:NAME|PROFILE)|(?:LOCAL)?APPDATA)$/i,
  /^(?:PROGRAM(?:DATA|FILES|FILES\(X86\))|PROCESSOR_ARCHITECTURE)$/i,
];

/** Cursor takes a whole command line, such as `npx -y server`. A path may have spaces of its own, and is none. */
export const COMMAND_LINE = /^(?:[\w.-]+\s|")/;

/** An entry with its fields at the top: Cline may keep them under `transport`, and Zed once did under `command`. */
export function flatten(written: JsonObject): JsonObject {
  const { transport, command, ...rest } = written;
  if (isObject(transport)) return { ...rest, ...transport };
  if (!isObject(command)) return written;
  const { path, ...launch } = command;
  return { ...rest, ...launch, command: path };
}

/** Reads how to reach a server. A throw says what is wrong, and never with a value. */
export async function readTarget(entry: JsonObject, scope: Scope): Promise<Launch | Remote> {
  const urlKey = URL_KEYS.findLast((key) => entry[key] !== undefined);
  if (urlKey === undefined && entry.command === undefined && entry.settings)
    throw new Error("only the extension that it belongs to knows its command.");
  if ((urlKey === undefined) === (entry.command === undefined)) throw new Error('it needs either "command" or "url".');
  return urlKey === undefined ? readLaunch(entry, scope) : readRemote(entry, urlKey, scope);
}

function readRemote(entry: JsonObject, urlKey: string, scope: Scope): Remote {
  const given = { ...objectAt(entry, "headers"), ...objectAt(entry, "http_headers") };
  const headers = Object.entries(given).map(([key, value]): Header => [key, expand(textOf(value, key), scope)]);
  // Codex names variables, and leaves out a header whose variable is not set.
  for (const [key, name] of Object.entries(objectAt(entry, "env_http_headers"))) {
    const value = getOwn(process.env, textOf(name, key));
    if (value) headers.push([key, value]);
  }
  if (entry.bearer_token_env_var !== undefined) {
    const token = getOwn(process.env, textOf(entry.bearer_token_env_var, "bearer_token_env_var"));
    if (!token) throw new Error('the variable that "bearer_token_env_var" names is not set.');
    headers.push(["Authorization", `Bearer ${token}`]);
  }
  for (const [, value] of headers) scope.secrets.add(value);
  if (!headers.every(isHeader)) throw new Error('"headers" must be in ASCII, with no line break.');
  const url = expand(textOf(entry[urlKey], urlKey), scope);
  const fault = faultOfUrl(url);
  if (fault) throw new Error(`${quote(urlKey)} ${fault}`);
  const isSse = entry.type === undefined ? urlKey === "url" && scope.file.host.defaultsToSse : entry.type === "sse";
  return { url, headers, prefersSse: Boolean(isSse) };
}

async function readLaunch(entry: JsonObject, scope: Scope): Promise<Launch> {
  const { host, project } = scope.file;
  const [envFile, cwd = project] = ["envFile", "cwd"].map((key) => pathAt(entry, key, scope));
  // Node would blame the command.
  if (cwd && !existsSync(cwd)) throw new Error(`its "cwd", ${cwd}, does not exist.`);
  // Not Node's own `parseEnv`, which in version 20 loses the variable after an indented comment or a line of spaces.
  const saved = envFile ? await reading(envFile, async () => parseEnv(await readText(envFile))) : {};
  const passed = arrayAt(entry, "env_vars").map((name) => textOf(isObject(name) ? name.name : name, "env_vars"));
  // In VS Code, null takes a variable out of the environment.
  const given = mapValues({ ...objectAt(entry, "env"), ...objectAt(entry, "environment") }, (value, key) =>
    value === null ? undefined : expand(textOf(value, key), scope, saved, host.allowsUnset ? "" : undefined),
  );
  const own = { ...pickEnvironment((name) => passed.includes(name)), ...saved, ...given };
  for (const value of Object.values(own)) scope.secrets.add(value ?? "");

  const words = [...wordsOf(entry.command), ...arrayAt(entry, "args").map((word, at) => textOf(word, `args[${at}]`))];
  const command = words.map((word, at) => {
    // A bridge such as mcp-remote fills in its own headers, which keeps the key off its command line.
    const isLeftToBridge =
      words[at - 1] === "--header" && Object.keys(own).some((name) => word.includes(`\${${name}}`));
    return isLeftToBridge ? word : expand(word, scope, own);
  });
  if (!command[0]) throw new Error('"command" is empty.');
  for (const key of keysInArguments(command)) scope.secrets.add(key);
  const inherited = pickEnvironment((name) => INHERITED.some((pattern) => pattern.test(name)));
  return { command, env: { ...inherited, ...own }, cwd };
}

/** A host starts a relative path at the workspace. Only a file made for the gateway means its own folder. */
function pathAt(entry: JsonObject, key: string, scope: Scope): string | undefined {
  if (entry[key] === undefined) return undefined;
  const written = expand(textOf(entry[key], key), scope);
  const folder = dirname(resolve(scope.file.path));
  const isRelative = !isAbsolute(written) && !written.startsWith("~/");
  const needsWorkspace = isRelative && (scope.file.host !== ANY_HOST || isHome(folder));
  return locate(written, needsWorkspace ? workspaceOf(scope, `a relative ${quote(key)}`) : folder);
}

/** Many servers take a key as a flag's value or in a URL, and print their arguments when they fail. */
function keysInArguments(command: readonly string[]): string[] {
  // `--token=a` and docker's `TOKEN=a` are read as `--token a` is.
  const words = command.flatMap((word) => /^([\w-]+=)(.*)/s.exec(word)?.slice(1) ?? word);
  return words.flatMap((word, at) => {
    const flag = words[at - 1] ?? "";
    if (/^-.*(?:key|token|secret|password|bearer)$|(?:key|token|secret|password)=$/i.test(flag)) return word;
    if (/^--header=?$/.test(flag)) return word.slice(word.indexOf(":") + 1);
    return URL.canParse(word) ? [new URL(word).password, ...(word.startsWith("http") ? keysIn(word) : [])] : [];
  });
}

function wordsOf(command: unknown): string[] {
  if (Array.isArray(command)) return command.map((word) => textOf(word, "command"));
  const line = textOf(command, "command");
  if (!COMMAND_LINE.test(line)) return [line];
  const words = line.match(/(?:"[^"]*"|'[^']*'|\$\{[^}]*\}|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function pickEnvironment(isPicked: (name: string) => boolean): Variables {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => isPicked(name)));
}

function textOf(value: unknown, key: string): string {
  if (isContainer(value) || value === null || value === undefined) throw new Error(`${quote(key)} must be a string.`);
  return String(value);
}

function objectAt(entry: JsonObject, key: string): JsonObject {
  const value = entry[key] ?? {};
  if (!isObject(value)) throw new Error(`${quote(key)} must be an object.`);
  return value;
}

function arrayAt(entry: JsonObject, key: string): unknown[] {
  const value = entry[key] ?? [];
  if (!Array.isArray(value)) throw new Error(`${quote(key)} must be an array.`);
  return value;
}
