import { existsSync } from "node:fs";
import { resolve } from "node:path";
import util from "node:util";
import { isContainer, isObject, type JsonObject, mapValues } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import { reading, readText } from "../input/files.js";
import { faultOfUrl, type Header, isHeader } from "../remote/http.js";
import type { Launch } from "../stdio/child.js";
import type { Secrets } from "./secrets.js";
import { editorVariables, expand, type Variables } from "./variables.js";

/** How to reach one server of the config file. */
export type Entry = Launch | { url: string; headers: Header[] };

/** The keys of an entry that mean something here. */
export const ENTRY_KEYS = ["type", "disabled", "command", "args", "env", "envFile", "cwd", "url", "headers"];

/** Reads one server of the file at `path`. A throw says what is wrong, and never with a value. */
export async function readEntry(written: JsonObject, path: string, secrets: Secrets): Promise<Entry> {
  const editor = editorVariables(path);
  const fill = (value: unknown, key: string, variables?: Variables): string => {
    if (isContainer(value) || value === null) throw new Error(`${quote(key)} must be a string.`);
    return expand(String(value), { ...editor, ...variables }, (name, found) => name in editor || secrets.add(found));
  };
  const fillPath = (key: string): string => resolve(editor.workspaceFolder, fill(written[key], key));

  const { type, command, args = [], url } = written;
  if ((command === undefined) === (url === undefined)) throw new Error('it needs either "command" or "url".');
  if (type === "sse") throw new Error('"sse" is not spoken. Give its Streamable HTTP address, often /mcp.');

  if (url !== undefined) {
    const headers = Object.entries(objectAt(written, "headers")).map(([key, value]): Header => [key, fill(value, key)]);
    for (const [, value] of headers) secrets.add(value);
    if (!headers.every(isHeader)) throw new Error('"headers" must be in ASCII, with no line break.');
    const address = fill(url, "url");
    const fault = faultOfUrl(address);
    if (fault) throw new Error(`"url" ${fault}`);
    return { url: address, headers };
  }

  const saved = written.envFile === undefined ? {} : await readEnvFile(fillPath("envFile"));
  // In VS Code, null takes a variable out of the environment.
  const given = mapValues(objectAt(written, "env"), (value, key) =>
    value === null ? undefined : fill(value, key, saved),
  );
  const env = { ...saved, ...given };
  for (const value of Object.values(env)) secrets.add(value ?? "");
  const cwd = written.cwd === undefined ? undefined : fillPath("cwd");
  // Node would blame the command.
  if (cwd !== undefined && !existsSync(cwd)) throw new Error(`its "cwd", ${cwd}, does not exist.`);
  if (!Array.isArray(args)) throw new Error('"args" must be an array.');
  const words = args.map((word, index) => fill(word, `args[${index}]`, env));
  return { command: [...wordsOf(command).map((word) => fill(word, "command", env)), ...words], env, cwd };
}

/** Cursor takes a whole command line, such as `npx -y server`. A path may have spaces of its own, and stays whole. */
function wordsOf(command: unknown): unknown[] {
  if (typeof command !== "string" || !/^(?:[\w.-]+\s|")/.test(command)) return [command];
  const words = command.match(/(?:"[^"]*"|'[^']*'|\$\{[^}]*\}|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function objectAt(written: JsonObject, key: string): JsonObject {
  const value = written[key] ?? {};
  if (!isObject(value)) throw new Error(`${quote(key)} must be an object.`);
  return value;
}

function readEnvFile(path: string): Promise<Variables> {
  // Not a named import, which would keep the whole command from loading before Node 20.12.
  return reading(path, async () => util.parseEnv(await readText(path)) as Variables);
}
