import { DEFAULT_LIMITS } from "../../src/base/limits.js";
import { reportOnce } from "../../src/base/notes.js";
import { clip, messageOf, quote } from "../../src/base/text.js";
import type { GuardedCall } from "../../src/mcp/guard/guard.js";
import { type Provider, providerOf } from "../../src/profile/profile.js";
import { defineCommand, OVERRIDES_FLAG, OVERRIDES_HELP } from "../command/command.js";
import { optionalProfileFor, PROVIDER_FLAGS, PROVIDER_FLAGS_HELP, type ProviderFlags } from "../command/providers.js";
import { Secrets } from "../config/secrets.js";
import { readOverrides } from "../input/files.js";
import { startServer } from "../relay/link.js";
import { REMOTE_FLAGS, REMOTE_HELP, remoteFrom } from "../remote/flags.js";
import { launchOf, logTo } from "../stdio/child.js";
import { describeCall } from "../tools/catalog.js";
import { relay } from "./relay.js";

const HELP = `Usage: toolwire proxy [--provider P [--offer-null | --strict]] (-- COMMAND … | --url URL)

A stdio MCP server in front of another, which normalizes each tools/call and passes all else through.
With --provider it also lists the schemas in that provider's dialect, and decodes the calls.
Each change and each refusal is a line on stderr.

${PROVIDER_FLAGS_HELP}
  --offer-null      let optional properties take null, where the provider's wire schemas do
${OVERRIDES_HELP}
${REMOTE_HELP}

Example:
  toolwire proxy -- npx -y @modelcontextprotocol/server-filesystem .`;

const FLAGS = {
  ...OVERRIDES_FLAG,
  ...PROVIDER_FLAGS,
  ...REMOTE_FLAGS,
  "offer-null": { type: "boolean" },
} as const;

/** `toolwire proxy`. */
export const proxy = defineCommand({
  summary: "guard one server, with no code",
  help: HELP,
  flags: FLAGS,
  async run({ values, server: command }, terminal) {
    const remote = remoteFrom(values);
    if (remote && command) throw new Error("Give only one of --url and -- COMMAND.");
    const provider = providerFor(values, values["offer-null"]);
    const overrides = await readOverrides(values.overrides);
    const report = reportOnce(terminal.note);
    const onCall = (call: GuardedCall): void => {
      for (const line of describeCall(call.name, call)) terminal.say(`toolwire: ${clip(line, 1_000)}`);
    };
    const settings = { overrides, limits: DEFAULT_LIMITS, provider, report, onRewrite: report, onCall };
    const target = remote ?? launchOf(command ?? []);
    const name = quote(remote ? new URL(remote.url).host : (command?.[0] ?? ""));
    // It learns a remote server's headers and tokens, which the host may never have seen.
    const secrets = new Secrets();
    const server = await startServer(target, logTo(terminal), secrets).catch((error: unknown) => {
      throw new Error(`Cannot start the server ${name}: ${messageOf(error)}`);
    });
    return relay({ server, name, secrets }, settings, terminal);
  },
});

function providerFor(flags: ProviderFlags, offersNull = false): Provider | undefined {
  const profile = optionalProfileFor(flags);
  if (!profile && offersNull) throw new Error("--offer-null needs --provider.");
  if (!profile) return undefined;
  if (offersNull || flags.strict) return providerOf(profile);
  // Null is offered only on request: a host may show these schemas to any model.
  const { strictDialect: _strict, dialect, ...provider } = providerOf(profile);
  return { ...provider, dialect: { ...dialect, optional: undefined } };
}
