import { underServer } from "../../src/catalog/catalog.js";
import { createToolset } from "../../src/toolset/create.js";
import { defineCommand, OVERRIDES_FLAG, OVERRIDES_HELP, SERVER_FLAG, SERVER_HELP } from "../command/command.js";
import { PROVIDER_FLAGS, PROVIDER_FLAGS_HELP, profileFor } from "../command/providers.js";
import { readOverrides } from "../input/files.js";
import { loadTools, SOURCE_FLAGS, SOURCE_HELP } from "../tools/source.js";

const HELP = `Usage: toolwire convert --provider P [--strict] SOURCE

Prints the "tools" of a request as JSON, and on stderr all that was relaxed, renamed or left out.

${PROVIDER_FLAGS_HELP}
${OVERRIDES_HELP}
${SERVER_HELP}

${SOURCE_HELP}

Example:
  toolwire convert --provider openai-responses --strict --tools tools.json`;

const FLAGS = { ...SOURCE_FLAGS, ...OVERRIDES_FLAG, ...SERVER_FLAG, ...PROVIDER_FLAGS } as const;

/** `toolwire convert`. */
export const convert = defineCommand({
  summary: "print the tools as a provider takes them",
  help: HELP,
  flags: FLAGS,
  async run({ values, server }, terminal) {
    const profile = profileFor(values);
    const overrides = await readOverrides(values.overrides, terminal.streams.stdin);
    const tools = await loadTools({ ...values, server }, terminal);
    const toolset = createToolset(underServer(tools, values["server-name"]), profile, { overrides });
    terminal.print(JSON.stringify(toolset.tools, null, 2));
    toolset.notes.forEach(terminal.note);
    return 0;
  },
});
