import { realpath } from "node:fs/promises";
import { delimiter } from "node:path";
import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import { isObject } from "../../src/base/json.js";
import { messageOf, quote } from "../../src/base/text.js";
import { reading, readText } from "../input/files.js";
import { ENTRY_KEYS, type Entry, readEntry } from "./entry.js";
import { lineAt, parseJsonTree } from "./jsonc.js";
import type { Secrets } from "./secrets.js";

/** Where the servers stand: for Claude and Cursor, in VS Code's mcp.json, and in its settings.json. */
const SECTIONS = [["mcpServers"], ["servers"], ["mcp", "servers"]];

/** Tells a server's processes which files are being served above them. It stops a loop that a script hides. */
const SERVING = "TOOLWIRE_SERVING";
const STARTS_GATEWAY = /(?:^|[\s/\\"'])toolwire(?:@\S+|\.cmd|[/\\]dist[/\\]cli\.js)?["']? serve(?:\s|$)/;

/** The servers to start, by name. A fault in the file throws. One in an entry costs that entry, and goes to `warn`. */
export function readConfig(path: string, secrets: Secrets, warn: (line: string) => void): Promise<Map<string, Entry>> {
  return reading(path, async () => {
    const text = await readText(path);
    const [above, own] = [process.env[SERVING]?.split(delimiter) ?? [], await realpath(path)];
    if (above.includes(own)) throw new Error("the gateway that started this one serves it already.");
    const serving = { [SERVING]: [...above, own].join(delimiter) };

    const entries = new Map<string, Entry>();
    const servers = serversIn(parseJsonTree(text));
    for (const { key, node } of servers) {
      const name = nameFor(
        key,
        servers.map((server) => server.key),
      );
      const say = (message: string): void => warn(`${key} (${path}, line ${lineAt(text, node.offset)}): ${message}`);
      if (entries.delete(name)) say("it replaces an earlier entry of that name.");
      const written: unknown = getNodeValue(node);
      try {
        if (!isObject(written)) throw new Error("it must be an object.");
        if (typeof (written.disabled ?? false) !== "boolean") throw new Error('"disabled" must be true or false.');
        if (written.disabled) continue;
        const entry = await readEntry(written, path, secrets);
        if ("command" in entry && startsGateway(entry.command)) throw new Error("it would start the gateway itself.");
        entries.set(name, "command" in entry ? { ...entry, env: { ...entry.env, ...serving } } : entry);
        if (name !== key) say(`it is served as ${quote(name)}.`);
        // A host's own keys may narrow what a server can do, and the user should know that they do not here.
        const ignored = Object.keys(written).filter((field) => !ENTRY_KEYS.includes(field));
        if (ignored.length > 0) say(`ignored ${ignored.map((field) => quote(field)).join(", ")}.`);
      } catch (error) {
        say(`skipped: ${messageOf(error)}`);
      }
    }
    if (entries.size === 0) throw new Error("it has no server that can be started.");
    return entries;
  });
}

function serversIn(root: Node): { key: string; node: Node }[] {
  const sections = SECTIONS.map((keys) => findNodeAtLocation(root, keys)).filter((node) => node?.type === "object");
  if (sections.length === 0) throw new Error('expected "mcpServers" or "servers", with an entry for each server.');
  return sections
    .flatMap((section) => section?.children ?? [])
    .map(({ children: [key, node] = [] }) => ({ key: key?.value, node: node as Node }));
}

/** Editors write names such as `acme/docs` and `My Notes`, which would put a hash in the name of each of their tools. */
function nameFor(key: string, keys: readonly string[]): string {
  const plain = (name: string): string => name.match(/[^\s./:@_]+/g)?.join("_") ?? name;
  const name = /[\s./:@]/.test(key) ? plain(key) : key;
  return keys.some((other) => other !== key && plain(other) === name) ? key : name;
}

function startsGateway(command: readonly string[]): boolean {
  const line = command.join(" ");
  return STARTS_GATEWAY.test(line) || line.includes(`${process.argv[1]} serve`);
}
