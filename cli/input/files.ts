import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { ToolwireError } from "../../src/base/errors.js";
import { messageOf } from "../../src/base/text.js";
import { type Overrides, validateOverrides } from "../../src/policy/overrides.js";
import type { Terminal } from "../command/terminal.js";
import { compact } from "./json-text.js";
import { parseJson } from "./jsonc.js";
import { warnOfRounding } from "./numbers.js";
import { toolsIn } from "./tool-lists.js";

/** UTF-8, or what a byte-order mark says: PowerShell's `>` writes UTF-16. Throws sooner than lose a character. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`it is not valid ${encoding} text. Save it as UTF-8.`);
  }
}

/** A file's bytes, or for `-` those of `stdin`, which a command that speaks MCP there does not give. */
export function openInput(path: string, stdin?: Readable): Readable {
  if (path !== "-") return createReadStream(path);
  if (!stdin || stdin.readableEnded) throw new Error("it is in use for something else. Name a file.");
  return stdin;
}

/** The whole text of a file, or of stdin. Call it inside `reading`. */
export async function readText(path: string, stdin?: Readable): Promise<string> {
  return decodeText(await buffer(openInput(path, stdin)));
}

/** The JSON in a file, comments and trailing commas allowed. A throw names the file, the line and the cause. */
export function readJson(path: string, stdin?: Readable): Promise<unknown> {
  return reading(path, async () => parseJson(await readText(path, stdin)));
}

/** Names the file in whatever goes wrong with it. */
export async function reading<Result>(path: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof ToolwireError) throw error;
    throw new Error(`Cannot read ${nameOf(path)}: ${messageOf(error)}`);
  }
}

/** What a message calls this path. */
export function nameOf(path: string): string {
  return path === "-" ? "stdin" : path;
}

/** The tools in a file, in any of the shapes that people save them in. */
export function readToolsFile(path: string, terminal: Terminal): Promise<unknown[]> {
  const warn = (message: string): void => terminal.warn(`${nameOf(path)}: ${message}`);
  return reading(path, async () => {
    const text = await readText(path, terminal.streams.stdin);
    const tools = toolsIn(parseJson(text), warn);
    warnOfRounding([compact(text)], warn);
    return tools;
  });
}

/** JSON, or a module's export: the default one, or else that of this name. */
export function readSettings(path: string, name: string, stdin?: Readable): Promise<unknown> {
  if (!/\.[cm]?[jt]s$/.test(path)) return readJson(path, stdin);
  return reading(path, async () => {
    const module: Record<string, unknown> = await import(pathToFileURL(path).href).catch((error) => {
      if (error?.code !== "ERR_UNKNOWN_FILE_EXTENSION") throw error;
      throw new Error("this version of Node runs no TypeScript. Use JSON, a .mjs file, or Node 22.18 or later.");
    });
    const settings = module.default ?? module[name];
    if (settings === undefined) throw new Error(`it has no default export, and none named "${name}".`);
    return settings;
  });
}

/** No path gives no overrides. */
export async function readOverrides(path: string | undefined, stdin?: Readable): Promise<Overrides> {
  if (path === undefined) return {};
  const overrides = (await readSettings(path, "overrides", stdin)) as Overrides;
  try {
    validateOverrides(overrides);
  } catch (error) {
    throw new Error(`Cannot use ${nameOf(path)}: ${messageOf(error)}`);
  }
  return overrides;
}
