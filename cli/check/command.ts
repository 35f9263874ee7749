import { clip, quote } from "../../src/base/text.js";
import { defineCommand } from "../command/command.js";
import { groupBy } from "../command/group-by.js";
import {
  optionalProfileFor,
  PROVIDER_FLAGS,
  PROVIDER_FLAGS_HELP,
  type ProviderName,
  requireProvider,
} from "../command/providers.js";
import { count, type Terminal } from "../command/terminal.js";
import { SURVEY_FLAGS, SURVEY_HELP, surveyTools } from "../tools/survey.js";
import { findHostRejections } from "./protocol.js";
import { type Rejection, RULES } from "./rules.js";
import { findRejections } from "./tools.js";

/** Some of the others take only part of JSON Schema, and nearly every server would fail on one of them. */
const DEFAULT_PROVIDERS: ProviderName[] = ["openai-responses", "openai-chat", "anthropic", "gemini"];

const HELP = `Usage: toolwire check [--provider P] [--ignore RULE] [--json] SOURCE

Lists what providers and MCP hosts would reject in the tools as written, by rule, and how to fix it.
Exits 1 if there is any, or if there are no tools. With no --provider, it checks the first four.

  --ignore RULE     leave out a rule's findings, or with "disputed" those on which sources disagree; may repeat
  --json            print [{ provider, tool, path, problem, fix, rule, disputed }]
${PROVIDER_FLAGS_HELP.replace(/^ *--strict.*\n/m, "")}
${SURVEY_HELP}

Example:
  toolwire check --ignore disputed -- node server.js`;

const FLAGS = {
  ...SURVEY_FLAGS,
  ...PROVIDER_FLAGS,
  ignore: { type: "string", multiple: true },
  json: { type: "boolean" },
} as const;

/** `toolwire check`. */
export const check = defineCommand({
  summary: "list what providers and hosts would reject in the tools as written",
  help: HELP,
  flags: FLAGS,
  async run({ values, server }, terminal) {
    if (values.strict)
      throw new Error("check judges tools without strict. convert --strict shows what strict changes.");
    const providers = optionalProfileFor(values) ? [requireProvider(values.provider)] : DEFAULT_PROVIDERS;
    const isIgnored = ignoring(values.ignore ?? []);
    const { tools, strayLine } = await surveyTools({ ...values, server }, terminal);
    const found = [
      ...providers.flatMap((provider) => findRejections(tools, provider, values)),
      ...findHostRejections(tools, strayLine),
    ];
    const rejections = found.filter((rejection) => !isIgnored(rejection));

    if (values.json) terminal.print(JSON.stringify(rejections, null, 2));
    else printByRule(rejections, terminal);
    const [shown, all] = [findingsOf(rejections).length, findingsOf(found).length];
    const verdict = shown > 0 ? count(shown, "finding") : `no findings for ${providers.join(", ")}`;
    terminal.say(`${count(tools.length, "tool")}: ${verdict}${all > shown ? `, ${all - shown} ignored` : ""}`);
    return shown > 0 ? 1 : 0;
  },
});

/** Throws for a misspelt rule. */
function ignoring(names: string[]): (rejection: Rejection) => boolean {
  const known = ["disputed", ...RULES];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`There is no rule ${quote(unknown)}. --ignore takes ${known.join(", ")}.`);
  return ({ rule, disputed }) => names.includes(rule) || (disputed && names.includes("disputed"));
}

/** Most faults are the same on several providers, and are told once. */
function findingsOf(rejections: Rejection[]): (Rejection & { heading: string })[] {
  const groups = groupBy(rejections, ({ tool, path, problem }) => JSON.stringify([tool, path, problem]));
  return [...groups.values()].map((group) => {
    const providers = new Set(group.map(({ provider, disputed }) => `${provider}${disputed ? " (disputed)" : ""}`));
    return { ...group[0], heading: `${group[0].rule}: ${[...providers].join(", ")}` };
  });
}

function printByRule(rejections: Rejection[], terminal: Terminal): void {
  for (const ofRule of groupBy(findingsOf(rejections), ({ rule }) => rule).values()) {
    for (const [heading, findings] of groupBy(ofRule, (finding) => finding.heading)) {
      terminal.printLine(heading, "red");
      for (const [fix, alike] of groupBy(findings, (finding) => finding.fix)) {
        for (const { tool, path, problem } of alike) {
          terminal.printLine(`  ${clip(tool, 130)}${path && ` ${clip(path, 300)}`}: ${problem}`);
        }
        terminal.printLine(`    fix: ${fix}`);
      }
    }
  }
}
