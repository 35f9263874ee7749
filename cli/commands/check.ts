import { clip } from "../../src/base/text.js";
import { findRejections, type Rejection } from "../check/tools.js";
import { type Command, HELP_FLAG, parseCommandLine, showHelp } from "../command.js";
import { PROVIDER_HELP, type ProviderName, requireProvider } from "../providers.js";
import { loadTools, SOURCE_FLAGS, SOURCE_HELP } from "../source.js";
import { count, type Terminal } from "../terminal.js";

/** The others lose rules without a word more than they reject, so nearly every server would fail on one of them. */
const DEFAULT_PROVIDERS: ProviderName[] = ["openai-responses", "openai-chat", "anthropic", "gemini"];

const HELP = `Usage: toolwire check [--provider P] [--json] SOURCE

Lists what providers would reject in the tools as written, without strict, and how to fix it. Exits 1 if there is any.

${PROVIDER_HELP}; the first four, if left out
  --json            print [{ provider, tool, path, problem, fix }]

${SOURCE_HELP}

Example:
  toolwire check --provider gemini -- node server.js`;

const FLAGS = { ...HELP_FLAG, ...SOURCE_FLAGS, provider: { type: "string" }, json: { type: "boolean" } } as const;

/** `toolwire check`. */
export const check: Command = {
  summary: "list what providers would reject in the tools as written",
  async run(argv, terminal) {
    const { values, server } = parseCommandLine(argv, FLAGS);
    if (values.help) return showHelp(terminal, HELP);
    const providers = values.provider === undefined ? DEFAULT_PROVIDERS : [requireProvider(values.provider)];
    const tools = await loadTools({ ...values, server }, terminal);
    const rejections = providers.flatMap((provider) => findRejections(tools, provider));

    if (values.json) terminal.print(JSON.stringify(rejections, null, 2));
    else printGrouped(rejections, terminal);
    const rejecting = [...new Set(rejections.map(({ provider }) => provider))];
    const verdict = rejecting.length > 0 ? `rejected by ${rejecting.join(", ")}` : `taken by ${providers.join(", ")}`;
    terminal.say(`${count(tools.length, "tool")}: a request would be ${verdict}.`);
    return rejections.length > 0 ? 1 : 0;
  },
};

/** Most faults are the same on several providers, and are told once. */
function printGrouped(rejections: Rejection[], terminal: Terminal): void {
  const groups = new Map<string, Rejection[]>();
  for (const rejection of rejections) {
    const key = JSON.stringify({ ...rejection, provider: undefined });
    groups.set(key, [...(groups.get(key) ?? []), rejection]);
  }
  for (const group of groups.values()) {
    const { tool, path, problem, fix } = group[0] as Rejection;
    terminal.printLine(`${clip(tool, 130)}${path && ` ${clip(path, 300)}`}: ${problem}`, "red");
    terminal.printLine(`  rejected by: ${group.map(({ provider }) => provider).join(", ")}`);
    terminal.printLine(`  fix: ${fix}`);
  }
}
