import { DEFAULT_LIMITS } from "../../src/base/limits.js";
import { reportOnce } from "../../src/base/notes.js";
import { providerOf } from "../../src/profile/profile.js";
import type { DecodableTool } from "../../src/tool/decode.js";
import type { ParsedTool } from "../../src/tool/parse.js";
import { convert } from "../../src/wire/convert.js";
import { type Command, HELP_FLAG, OVERRIDES_FLAG, OVERRIDES_HELP, parseCommandLine, showHelp } from "../command.js";
import { readOverrides } from "../files.js";
import { DIALECT_HELP, PROVIDER_HELP, profileFor } from "../providers.js";
import { relay } from "../proxy/relay.js";

const HELP = `Usage: toolwire proxy [--provider P] -- COMMAND …

A stdio MCP server in front of another, which normalizes each tools/call and passes all else through.
With --provider it also lists the schemas in that provider's dialect, and decodes the calls.

${PROVIDER_HELP}
${DIALECT_HELP}
${OVERRIDES_HELP}

Example:
  toolwire proxy -- npx -y @modelcontextprotocol/server-filesystem .`;

const FLAGS = { ...HELP_FLAG, ...OVERRIDES_FLAG, provider: { type: "string" }, dialect: { type: "string" } } as const;

/** `toolwire proxy`. */
export const proxy: Command = {
  summary: "guard a stdio server, with no code",
  async run(argv, terminal) {
    const { values, server: command = [] } = parseCommandLine(argv, FLAGS);
    if (values.help) return showHelp(terminal, HELP);
    const isConverting = values.provider !== undefined || values.dialect !== undefined;
    // Not widened: a host may show these schemas to any model, and may well validate against them.
    const dialect = isConverting ? { ...providerOf(profileFor(values)).dialect, optional: undefined } : undefined;
    const overrides = await readOverrides(values.overrides);
    const prepare = (tool: ParsedTool): DecodableTool => ({
      ...tool,
      conversion: dialect && convert(tool.policy, dialect),
    });
    return relay(
      command,
      { overrides, limits: DEFAULT_LIMITS, prepare, report: reportOnce(terminal.note) },
      isConverting,
      terminal,
    );
  },
};
