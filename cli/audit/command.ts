import { mapValues } from "../../src/base/json.js";
import type { McpTool } from "../../src/base/mcp.js";
import { type Overrides, overrideFinder } from "../../src/policy/overrides.js";
import { type AuditOptions, auditTools } from "../../src/testing/audit.js";
import { defineCommand, OVERRIDES_FLAG, OVERRIDES_HELP, SERVER_FLAG, SERVER_HELP } from "../command/command.js";
import { count } from "../command/terminal.js";
import { readOverrides, readSettings } from "../input/files.js";
import { SURVEY_FLAGS, SURVEY_HELP, surveyTools } from "../tools/survey.js";
import { printDisagreements, printOutcomes, printRisks, printSuggestions, printUntested } from "./print.js";

const HELP = `Usage: toolwire audit [--all | --suggest | --json] SOURCE

Tries null, "", " ", 0, false, [] and {} on every optional property, and shows where padding would do harm.
It runs no tool. Exits 1 if an override matches nothing, or its check refuses a placeholder that the rules accept.

  --all             a table of what becomes of each: absent, kept or refused
  --suggest         print an overrides file that settles every risk, to edit and keep
  --fail-on-risk    exit 1 for any risk that no override settles, or property that is untested, too
  --json            print { outcomes, disagreements, untested, notes, empty, risks, kinds }
${OVERRIDES_HELP}
${SERVER_HELP}
  --examples FILE   valid arguments by tool name, for where made-up values will not do
${SURVEY_HELP}

Example:
  toolwire audit --overrides overrides.json -- node server.js`;

const FLAGS = {
  ...SURVEY_FLAGS,
  ...OVERRIDES_FLAG,
  ...SERVER_FLAG,
  examples: { type: "string" },
  all: { type: "boolean" },
  suggest: { type: "boolean" },
  "fail-on-risk": { type: "boolean" },
  json: { type: "boolean" },
} as const;

/** `toolwire audit`. */
export const audit = defineCommand({
  summary: "show where a padded argument would erase, filter or be refused too late",
  help: HELP,
  flags: FLAGS,
  async run({ values, server }, terminal) {
    if (values.suggest && (values.all || values.json)) throw new Error("--suggest goes with neither --all nor --json.");
    const { stdin } = terminal.streams;
    const overrides = await readOverrides(values.overrides, stdin);
    const examples = values.examples === undefined ? {} : await readSettings(values.examples, "examples", stdin);
    const tools = (await surveyTools({ ...values, server }, terminal)).tools as McpTool[];
    const options = checksDownstream(overrides, values["server-name"]);
    const found = auditTools(tools, { ...options, examples: examples as AuditOptions["examples"] });

    if (values.json) terminal.print(JSON.stringify(found, null, 2));
    else {
      if (values.suggest) printSuggestions(found, terminal);
      else {
        (values.all ? printOutcomes : printRisks)(found, terminal);
        printDisagreements(found, terminal);
      }
      printUntested(found, terminal);
      found.notes.forEach(terminal.note);
    }
    const unmatched = found.notes.filter(({ code }) => code === "option-unmatched");
    if (!options.server && unmatched.some(({ tool }) => tool.includes("/"))) {
      terminal.warn('A key such as "server/tool" needs --server-name.');
    }
    const disagreements = found.disagreements.length + found.empty.disagreements.length;
    const hasCheck = Object.values(overrides).some(({ check }) => check);
    const totals = [
      count(found.risks.length, "risk"),
      hasCheck ? count(disagreements, "disagreement") : "no check to disagree with",
      `${found.untested.length} untested`,
      ...(unmatched.length > 0 ? [count(unmatched.length, "unmatched override")] : []),
    ];
    terminal.say(`${count(tools.length, "tool")}: ${totals.join(", ")}`);
    const isRisky = found.risks.length > 0 || found.untested.length > 0;
    return disagreements > 0 || unmatched.length > 0 || (values["fail-on-risk"] && isRisky) ? 1 : 0;
  },
});

/** Left in the overrides, a check would run in the guard, and could never disagree with it. */
function checksDownstream(overrides: Overrides, server: string | undefined): AuditOptions {
  const overrideFor = overrideFinder(overrides, server === undefined ? [] : [server]);
  return {
    server,
    overrides: mapValues(overrides, ({ check: _, ...rules }) => rules),
    validate({ name, arguments: args }) {
      const { check } = overrideFor({ server, name });
      return check ? check(args) : [];
    },
  };
}
