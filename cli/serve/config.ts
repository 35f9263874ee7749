import { fileURLToPath } from "node:url";
import { isObject } from "../../src/base/json.js";
import { type ConfiguredServer, readConfig } from "../config/config.js";
import type { Entry } from "../config/entry.js";
import type { Host } from "./host.js";
import { noAnswer } from "./peer.js";
import { Upstream } from "./upstream.js";

const ROOTS_MILLISECONDS = 10_000;

/** The servers of a config file that can be started. Why the others are skipped goes to the log. */
export async function upstreamsIn(path: string, host: Host): Promise<Upstream[]> {
  const { log } = host;
  const say = ({ key, where }: ConfiguredServer, line: string): void => log.say(`${key} (${where}): ${line}`);
  let inRoot: Promise<ConfiguredServer[]> | undefined;
  async function lateEntry(early: ConfiguredServer): Promise<Entry> {
    inRoot ??= rootOf(host).then((root) => readConfig(path, log.secrets, root));
    const server = (await inRoot).find(({ name }) => name === early.name) ?? early;
    if ("entry" in server) return server.entry;
    say(server, `skipped: ${server.skipped}`);
    throw noAnswer(`${server.name}: skipped: ${server.skipped}`);
  }

  const upstreams = (await readConfig(path, log.secrets)).flatMap((server) => {
    for (const remark of server.remarks) say(server, remark);
    if ("entry" in server) return new Upstream(server.name, server.entry, host);
    if (server.needsRoot) return new Upstream(server.name, lateEntry(server), host);
    say(server, `skipped: ${server.skipped}`);
    return [];
  });
  if (upstreams.length === 0) throw new Error(`${path} has no server that can be started.`);
  return upstreams;
}

/** The host's first root, as a path. A modern host can be asked only in the answer to a call, which is too late. */
async function rootOf(host: Host): Promise<string | undefined> {
  await host.ready;
  if (host.isModern || !host.client.capabilities.roots) return undefined;
  try {
    const { roots } = await host.ask({ method: "roots/list", params: {}, timeout: ROOTS_MILLISECONDS });
    const [first] = Array.isArray(roots) ? roots : [];
    return isObject(first) ? fileURLToPath(String(first.uri)) : undefined;
  } catch {
    return undefined;
  }
}
