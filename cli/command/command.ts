import { type ParseArgsConfig, parseArgs } from "node:util";
import { messageOf, oneLine, quote } from "../../src/base/text.js";
import type { Terminal } from "./terminal.js";

/** One of the words after `toolwire`. */
export interface Command {
  summary: string;
  /** Gives the exit code. A throw is exit code 2, with its message. */
  run(argv: string[], terminal: Terminal): Promise<number>;
}

type Flags = NonNullable<ParseArgsConfig["options"]>;

/** What a command line gave for some flags. */
export type ValuesOf<Options extends Flags> = ReturnType<typeof parseCommandLine<Options>>["values"];

interface Definition<Options extends Flags> {
  summary: string;
  help: string;
  flags: Options;
  /** How many words without a flag it takes at most. */
  operands?: number;
  run(line: ReturnType<typeof parseCommandLine<Options>>, terminal: Terminal): Promise<number>;
}

/** Every command has it. */
export const HELP_FLAG = { help: { type: "boolean", short: "h" } } as const;
/** For the commands that apply the placeholder rules. */
export const OVERRIDES_FLAG = { overrides: { type: "string" } } as const;
/** Its line in a command's help. */
export const OVERRIDES_HELP = "  --overrides FILE  overrides by tool name: JSON, or a module with a default export";

/** For the commands whose overrides or calls may name the server. */
export const SERVER_FLAG = { "server-name": { type: "string" } } as const;
/** Its line in a command's help. */
export const SERVER_HELP = '  --server-name N   the server\'s name in a toolset, as in "N/tool" and N__tool';

/** A command whose flags are known beforehand. It answers `--help` itself. */
export function defineCommand<Options extends Flags>(definition: Definition<Options>): Command {
  return {
    summary: definition.summary,
    async run(argv, terminal) {
      const line = parseCommandLine(argv, { ...definition.flags, ...HELP_FLAG } as Options, definition.operands);
      if (!("help" in line.values)) return definition.run(line, terminal);
      terminal.print(definition.help);
      return 0;
    },
  };
}

/** All after the first `--` is a server's command line. */
export function splitServer(argv: string[]): { own: string[]; server: string[] | undefined } {
  const at = argv.indexOf("--");
  return at < 0 ? { own: argv, server: undefined } : { own: argv.slice(0, at), server: argv.slice(at + 1) };
}

/** Throws for an unknown or repeated flag, and for more than `operands` words without one. */
export function parseCommandLine<Options extends Flags>(argv: string[], options: Options, operands = 0) {
  const { own, server } = splitServer(argv);
  try {
    const { values, positionals, tokens } = parseArgs({ args: own, options, allowPositionals: true, tokens: true });
    const stray = positionals[operands];
    // It may be the second half of a header, and so a key.
    if (stray !== undefined && "header" in values) throw new Error("Unexpected argument. Put each --header in quotes.");
    if (stray !== undefined)
      throw new Error(`Unexpected argument ${quote(stray)}. A server's command goes after "--".`);
    const singles = tokens.flatMap((token) =>
      token.kind === "option" && !options[token.name]?.multiple ? [token.name] : [],
    );
    const repeated = singles.find((name, at) => singles.indexOf(name) !== at);
    if (repeated) throw new Error(`--${repeated} is given twice.`);
    return { values, positionals, server };
  } catch (error) {
    // Node's advice on an unknown option is to put it after `--`, which here would start it as a server.
    throw new Error(`${oneLine(messageOf(error)).replace(/ To specify a positional.*/, "")} See --help.`);
  }
}
