import { PassThrough } from "node:stream";
import { hasName } from "../../src/tool/parse.js";
import { defineCommand } from "../command/command.js";
import { count } from "../command/terminal.js";
import { readConfig } from "../config/config.js";
import { patienceOf, WAIT_HELP } from "../serve/command.js";
import { Host } from "../serve/host.js";
import { GatewayLog } from "../serve/log.js";
import { Upstream } from "../serve/upstream.js";
import { within } from "../stdio/streams.js";

const HELP = `Usage: toolwire status --config FILE [--wait SECONDS]

Starts the servers of a config file as toolwire serve would. Shows the tools of each, or why it is skipped or fails.
It exits with 1 if a server fails, or if none can be started.

  --config FILE     the servers, as Claude, Cursor, VS Code, Codex or another host writes them
${WAIT_HELP}

Example:
  toolwire status --config mcp.json`;

const FLAGS = { config: { type: "string" }, wait: { type: "string" } } as const;

/** `toolwire status`. */
export const status = defineCommand({
  summary: "show which servers of a config file start, and their tools",
  help: HELP,
  flags: FLAGS,
  async run({ values, server }, terminal) {
    if (values.config === undefined || server) throw new Error("Name the servers in a file, with --config FILE.");
    const wait = patienceOf(values.wait).list;

    const log = new GatewayLog(terminal, { isQuiet: true });
    const host = new Host({ ...terminal.streams, stdout: new PassThrough().resume() }, log);
    const servers = await readConfig(values.config, log.secrets);
    const upstreams = servers.map((each) => ("entry" in each ? new Upstream(each.name, each.entry, host) : undefined));
    await within(wait, Promise.all(upstreams.map((upstream) => upstream?.refresh())));

    for (const [at, each] of servers.entries()) {
      const { tools, failure } = upstreams[at] ?? {};
      const names = tools?.filter(hasName).map(({ name }) => name);
      const cause = failure?.message.replace(`${each.name}: `, "") ?? `no tools after ${wait / 1_000} s.`;
      if ("skipped" in each) terminal.printLine(`${each.name}: skipped (${each.where}): ${each.skipped}`, "yellow");
      else if (names) terminal.printLine(`${each.name}: started, ${count(names.length, "tool")}`);
      else terminal.printLine(`${each.name}: failed (${each.where}): ${cause}`, "red");
      for (const line of [...each.remarks, ...(names ?? [])]) terminal.printLine(`  ${log.secrets.hideLong(line)}`);
    }
    const tried = upstreams.filter((upstream) => upstream !== undefined);
    const code = tried.length > 0 && tried.every(({ tools }) => tools) ? 0 : 1;
    await Promise.all(tried.map((upstream) => upstream.close()));
    return code;
  },
});
