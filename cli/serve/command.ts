import { providerOf } from "../../src/profile/profile.js";
import { defineCommand, OVERRIDES_FLAG, OVERRIDES_HELP } from "../command/command.js";
import { optionalProfileFor, PROVIDER_FLAGS, PROVIDER_FLAGS_HELP } from "../command/providers.js";
import { readOverrides } from "../input/files.js";
import { upstreamsIn } from "./config.js";
import { Host } from "./host.js";
import { GatewayLog } from "./log.js";
import { type Patience, Router } from "./router.js";
import { Tools } from "./tools.js";
import type { ToolOptions } from "./toolset.js";

const LIST_SECONDS = 30;
/** The servers' instructions go out with the handshake, but some hosts give up on that after ten seconds. */
const HANDSHAKE_SECONDS = 8;

/** The line for `--wait` in a command's help. */
export const WAIT_HELP = `  --wait SECONDS    how long to wait for a server that is slow to start (default ${LIST_SECONDS})`;

const HELP = `Usage: toolwire serve --config FILE [--search | --search-pair] [--provider P]

One stdio MCP server that stands for all those in a host's config file. Their tools and prompts are named
server__name. With --provider it lists that provider's wire schemas, and otherwise the servers' own.

  --config FILE     the servers, as Claude, Cursor, VS Code, Codex or another host writes them
  --search          list tool_search, and then each tool that a search loads
  --search-pair     list only tool_search and tool_call, for a host that never lists again
  --allow KEY       serve only these tools, such as "github/get_*"; may repeat
  --deny KEY        never serve these tools, even if they are allowed; may repeat
${WAIT_HELP}
  --result-characters N
                    shorten a longer result, keeping its start and its end
${OVERRIDES_HELP}
${PROVIDER_FLAGS_HELP}

Example:
  toolwire serve --config mcp.json --search`;

const FLAGS = {
  ...OVERRIDES_FLAG,
  ...PROVIDER_FLAGS,
  config: { type: "string" },
  search: { type: "boolean" },
  "search-pair": { type: "boolean" },
  allow: { type: "string", multiple: true },
  deny: { type: "string", multiple: true },
  wait: { type: "string" },
  "result-characters": { type: "string" },
} as const;

/** `toolwire serve`. */
export const serve = defineCommand({
  summary: "be one server for all those in a config file",
  help: HELP,
  flags: FLAGS,
  async run({ values, server }, terminal) {
    if (values.config === undefined || server) throw new Error("Name the servers in a file, with --config FILE.");
    if (values.search && values["search-pair"]) throw new Error("Give only one of --search and --search-pair.");
    const profile = optionalProfileFor(values);
    const options: ToolOptions = {
      provider: profile && providerOf(profile),
      mode: values.search ? "search" : values["search-pair"] ? "search-pair" : "all",
      overrides: await readOverrides(values.overrides),
      allow: values.allow,
      deny: values.deny ?? [],
      resultCharacters: charactersIn(values["result-characters"]),
    };
    const patience = patienceOf(values.wait);

    const host = new Host(terminal.streams, new GatewayLog(terminal));
    const upstreams = await upstreamsIn(values.config, host);
    try {
      const tools = new Tools(upstreams, options, host);
      await host.serve(new Router(host, upstreams, tools, patience));
      return 0;
    } finally {
      await Promise.all(upstreams.map((upstream) => upstream.close()));
    }
  },
});

/** From the value of `--wait`. */
export function patienceOf(flag: string | undefined): Patience {
  if (flag === undefined) return { handshake: HANDSHAKE_SECONDS * 1_000, list: LIST_SECONDS * 1_000 };
  if (!/^\d{1,6}(?:\.\d+)?$/.test(flag)) throw new Error("--wait must be a number of seconds, from 0 to 999999.");
  return { handshake: Number(flag) * 1_000, list: Number(flag) * 1_000 };
}

function charactersIn(flag: string | undefined): number | undefined {
  if (flag === undefined) return undefined;
  if (!/^[1-9]\d*$/.test(flag)) throw new Error("--result-characters must be a whole number, 1 or more.");
  return Number(flag);
}
