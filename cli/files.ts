import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { ToolwireError } from "../src/base/errors.js";
import { isObject } from "../src/base/json.js";
import { messageOf } from "../src/base/text.js";
import { type Overrides, validateOverrides } from "../src/policy/overrides.js";
import { hasName } from "../src/tool/parse.js";
import { warnOfRounding } from "./numbers.js";
import type { Terminal } from "./terminal.js";

const decoder = new TextDecoder("utf-8", { fatal: true });

/** Drops a byte-order mark, and throws on what is not UTF-8. */
export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Names the file in whatever goes wrong with it. */
export async function reading<Result>(path: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof ToolwireError) throw error;
    throw new Error(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** Throws with the line of the fault. */
export function parseJson(text: string): unknown {
  if (text.trim() === "") throw new Error("it is empty.");
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line =
      position && text.includes("\n") ? ` on line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new Error(`it is not valid JSON${line} (${messageOf(error)}).`);
  }
}

/** The tools in a file, in any of the shapes that people save them in. */
export function readToolsFile(path: string, terminal: Terminal): Promise<unknown[]> {
  return reading(path, async () => {
    const text = decodeText(await readFile(path));
    const written = parseJson(text);
    warnOfRounding([text], (message) => terminal.warn(`${path}: ${message}`));
    if (isObject(written) && isObject(written.error)) {
      throw new Error(`it holds a JSON-RPC error, and no tools: ${messageOf(written.error)}`);
    }
    const listed = isObject(written) && isObject(written.result) ? written.result : written;
    if (isObject(listed) && typeof listed.nextCursor === "string") {
      terminal.warn(`${path}: this is one page of a longer list, since it has a nextCursor.`);
    }
    return toolsIn(listed);
  });
}

function toolsIn(listed: unknown): unknown[] {
  const isTool = (entry: unknown): boolean => hasName(entry) && "inputSchema" in entry;
  const tools = isObject(listed) ? (isTool(listed) ? [listed] : listed.tools) : listed;
  if (!Array.isArray(tools)) {
    throw new Error("expected a list of tools, a tools/list result, its JSON-RPC reply, or one tool with inputSchema.");
  }
  if (tools.length > 0 && !tools.some(isTool)) {
    throw new Error('none of its entries is an MCP tool, with "name" and "inputSchema".');
  }
  return tools;
}

/** JSON, or the default export of a module. */
export function readSettings(path: string): Promise<unknown> {
  return reading(path, async () => {
    if (!/\.[cm]?[jt]s$/.test(path)) return parseJson(decodeText(await readFile(path)));
    const module: { default?: unknown } = await import(pathToFileURL(path).href);
    if (module.default === undefined) throw new Error("it has no default export.");
    return module.default;
  });
}

/** No path gives no overrides. */
export async function readOverrides(path: string | undefined): Promise<Overrides> {
  if (path === undefined) return {};
  const overrides = (await readSettings(path)) as Overrides;
  await reading(path, async () => validateOverrides(overrides));
  return overrides;
}
