import { realpath } from "node:fs/promises";
import { delimiter } from "node:path";
import { isObject, type JsonObject } from "../../src/base/json.js";
import { messageOf, quote } from "../../src/base/text.js";
import { reading, readText } from "../input/files.js";
import { lineAt } from "../input/jsonc.js";
import { Document } from "./document.js";
import { type Entry, flatten, HEADER_KEYS, LAUNCH_KEYS, readTarget, URL_KEYS } from "./entry.js";
import { type Host, toHostFile, type WrittenServer } from "./hosts.js";
import type { Secrets } from "./secrets.js";
import { projectIn, readSwitches, requireSwitchedOn, SWITCH_KEYS, toolFilter } from "./switches.js";
import { NeedsRoot, type Scope } from "./variables.js";

/** One server of a config file: how to start it, or why it is skipped. */
export type ConfiguredServer = {
  /** The prefix of its tools. */
  name: string;
  /** Its name in the file. */
  key: string;
  /** The file and the line. */
  where: string;
  /** For the log. */
  remarks: string[];
} & ({ entry: Entry } | { skipped: string; needsRoot?: true });

/** Tells a server's processes which files are being served above them. It stops a loop that a script hides. */
const SERVING = "TOOLWIRE_SERVING";
const KNOWN_KEYS = ["type", URL_KEYS, HEADER_KEYS, LAUNCH_KEYS, SWITCH_KEYS].flat();

/**
 * The servers in any host's file. A fault of the file throws, and one of an entry costs only that entry.
 * `root` is the host's first root, which stands for the workspace where the file is in no project.
 */
export function readConfig(path: string, secrets: Secrets, root?: string): Promise<ConfiguredServer[]> {
  return reading(path, async () => {
    const document = new Document(await readText(path), path);
    const [above, own] = [process.env[SERVING]?.split(delimiter) ?? [], await realpath(path)];
    if (above.includes(own)) throw new Error("the gateway that started this one serves it already.");
    const serving = [...above, own].join(delimiter);

    const file = toHostFile(path, document);
    const scope: Scope = { file, secrets, workspace: file.project ?? root };
    const folder = file.project ?? process.cwd();
    const switches = await readSwitches(file, folder);
    const project = projectIn(document.value, folder);
    const isForeign = ({ path: [top, owner] }: WrittenServer): boolean => top === "projects" && owner !== project;
    // Of two with one name the later wins, as a project's own does over the user's.
    const inOrder = [...file.servers.filter(isForeign), ...file.servers.filter((server) => !isForeign(server))];
    const servers = new Map(inOrder.map((server) => [server.key, server]));

    async function read(server: WrittenServer): Promise<ConfiguredServer> {
      const { key, written } = server;
      const span = document.spanAt(server.path) ?? document.spanAt([...server.path, "command"]);
      // Claude Code's file can hold thousands of other projects, and to count lines for each would take minutes.
      const where = span && !isForeign(server) ? `${path}, line ${lineAt(document.text, span.key)}` : path;
      const name = nameFor(key, [...servers.keys()]);
      const remarks = span?.isRepeated ? ["it replaces an earlier entry of that name."] : [];
      try {
        if (isForeign(server)) throw new Error("it belongs to another project.");
        if (!isObject(written)) throw new Error("it must be an object.");
        const fields = flatten(written);
        const entry = await readEntry(key, fields, scope, switches);
        if ("command" in entry) entry.env = { ...entry.env, [SERVING]: serving };
        if (name !== key) remarks.push(`it is served as ${quote(name)}.`);
        const isRead = (field: string) => KNOWN_KEYS.includes(field) || timeoutAt(fields, field, file.host);
        const ignored = Object.keys(fields).filter((field) => !isRead(field));
        if (ignored.length > 0) remarks.push(`ignored ${ignored.map((field) => quote(field)).join(", ")}.`);
        return { name, key, where, remarks, entry };
      } catch (error) {
        const skipped = secrets.hideLong(messageOf(error));
        return { name, key, where, remarks, skipped, ...(error instanceof NeedsRoot && { needsRoot: true }) };
      }
    }
    return Promise.all([...servers.values()].map(read));
  });
}

async function readEntry(key: string, written: JsonObject, scope: Scope, switches: JsonObject[]): Promise<Entry> {
  requireSwitchedOn(key, written, switches);
  const allows = toolFilter(key, written, switches);
  const target = await readTarget(written, scope);
  if ("command" in target && runsToolwire(target.command, "serve"))
    throw new Error("it would start the gateway itself.");
  const at = (field: string) => timeoutAt(written, field, scope.file.host);
  return {
    ...target,
    allows,
    timeout: at("tool_timeout_sec") ?? at("timeout"),
    startTimeout: at("startup_timeout_sec"),
  };
}

/** In milliseconds, if this field is a timeout and holds a number. */
function timeoutAt(written: JsonObject, field: string, { timeoutUnit = 0 }: Host): number | undefined {
  const unit = field === "timeout" ? timeoutUnit : /^(?:tool|startup)_timeout_sec$/.test(field) ? 1_000 : 0;
  const amount = written[field];
  // A timer that is set for longer goes off at once.
  return typeof amount === "number" && amount * unit > 0 ? Math.min(amount * unit, 2 ** 31 - 1) : undefined;
}

/** Editors write names such as `acme/docs` and `My Notes`, which would put a hash in the name of each of their tools. */
function nameFor(key: string, keys: readonly string[]): string {
  const plain = (name: string): string => name.match(/[^\s./:@_]+/g)?.join("_") ?? name;
  const name = /[\s./:@]/.test(key) ? plain(key) : key;
  return keys.some((other) => other !== key && plain(other) === name) ? key : name;
}

/** Whether a command line runs this command of toolwire's, however toolwire was installed. */
export function runsToolwire(words: readonly unknown[], command: "serve" | "proxy"): boolean {
  const line = `${words.join(" ")} `;
  const pattern = String.raw`(?:^|[\s/\\"'])toolwire(?:@\S+|\.cmd|[/\\]dist[/\\]cli\.js)?["']? ${command}\s`;
  return new RegExp(pattern).test(line) || line.includes(`${process.argv[1]} ${command} `);
}
