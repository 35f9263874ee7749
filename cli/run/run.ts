import manifest from "../../package.json" with { type: "json" };
import { getOwn } from "../../src/base/json.js";
import { messageOf, quote } from "../../src/base/text.js";
import { audit } from "../audit/command.js";
import { call } from "../call/command.js";
import { check } from "../check/command.js";
import type { Command } from "../command/command.js";
import { type Streams, Terminal } from "../command/terminal.js";
import { convert } from "../convert/command.js";
import { login, logout } from "../login/command.js";
import { probe } from "../probe/command.js";
import { proxy } from "../proxy/command.js";
import { replay } from "../replay/command.js";
import { serve } from "../serve/command.js";
import { setup } from "../setup/command.js";
import { status } from "../status/command.js";

const COMMANDS: Record<string, Command> = {
  convert,
  check,
  call,
  replay,
  audit,
  probe,
  setup,
  proxy,
  serve,
  status,
  login,
  logout,
};

const HELP = `Usage: toolwire COMMAND [options]

${Object.entries(COMMANDS)
  .map(([name, { summary }]) => `  ${name.padEnd(9)}${summary}`)
  .join("\n")}

toolwire COMMAND --help shows a command's options, and toolwire --version the version.

Example:
  toolwire check -- npx -y @modelcontextprotocol/server-filesystem .`;

/** Runs a command line, and gives its exit code: 1 if the input was found wanting, 2 if the work could not be done. */
export async function run([name, ...argv]: string[], streams: Streams): Promise<number> {
  const terminal = new Terminal(streams);
  try {
    if (name === "--help" || name === "-h" || name === "--version") {
      terminal.print(name === "--version" ? manifest.version : HELP);
      return 0;
    }
    const command = getOwn(COMMANDS, name ?? "");
    if (command) return await command.run(argv, terminal);
    const problem = name === undefined ? "Name a command" : `There is no command ${quote(name)}`;
    throw new Error(`${problem}. The commands are ${Object.keys(COMMANDS).join(", ")}; see toolwire --help.`);
  } catch (error) {
    terminal.error(`toolwire: ${messageOf(error)}`);
    return 2;
  }
}
