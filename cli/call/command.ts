import { isBlank, isObject, type JsonObject } from "../../src/base/json.js";
import { clip, messageOf, oneLine, quote } from "../../src/base/text.js";
import { providerOf } from "../../src/profile/profile.js";
import { convertTool } from "../../src/tool/convert.js";
import { type DecodableTool, decodeArguments } from "../../src/tool/decode.js";
import type { ParsedTool } from "../../src/tool/parse.js";
import {
  type Command,
  HELP_FLAG,
  OVERRIDES_FLAG,
  OVERRIDES_HELP,
  parseCommandLine,
  splitServer,
} from "../command/command.js";
import { PROVIDER_FLAGS, PROVIDER_FLAGS_HELP, profileFor } from "../command/providers.js";
import type { Terminal } from "../command/terminal.js";
import { readOverrides } from "../input/files.js";
import { compact } from "../input/json-text.js";
import { parseJson } from "../input/jsonc.js";
import { holdsUnsafeInteger, parsedTexts, warnOfRounding } from "../input/numbers.js";
import { describeRefusal, openCatalog, requireTool } from "../tools/catalog.js";
import { faultOf, SOURCE_FLAGS, SOURCE_HELP, withTools } from "../tools/source.js";
import { type Given, ToolFlags } from "./tool-flags.js";

const HELP = `Usage: toolwire call [--dry-run] TOOL [--name value …] SOURCE

Calls one tool, and prints its result as JSON. Flags are typed by the tool's schema, and repeat for arrays.
Exits 1 if the call is refused or the tool fails. With TOOL and SOURCE, --help shows the tool's flags.

  --dry-run         print { name, arguments }, and call nothing
  --arguments JSON  arguments as an object, such as those named like a flag of this command
${OVERRIDES_HELP}

After TOOL, for --arguments that a model wrote against the converted tool:
${PROVIDER_FLAGS_HELP}

${SOURCE_HELP}

Example:
  toolwire call read_text_file --path notes.txt --head 5 -- npx -y @modelcontextprotocol/server-filesystem .`;

const FLAGS = {
  ...HELP_FLAG,
  ...SOURCE_FLAGS,
  ...OVERRIDES_FLAG,
  "dry-run": { type: "boolean" },
  arguments: { type: "string" },
} as const;

/** `toolwire call`. */
export const call: Command = {
  summary: "call one tool from the shell",
  async run(argv, terminal) {
    const { values, name, source, flags } = parseCall(argv);
    const fault = faultOf(source);
    if (values.help && (name === undefined || fault)) {
      terminal.print(HELP);
      return 0;
    }
    if (name === undefined) {
      // A misspelled flag of ours is read as one of the tool's, and takes the name for its value.
      const [first] = flags.keys();
      const hint = first === undefined ? "" : `, before its own flags such as ${quote(`--${first}`)}`;
      throw new Error(`Name the tool to call${hint}. See --help.`);
    }
    if (fault) throw new Error(`${fault} A tool's own property of such a name goes in --arguments.`);
    const isSent = !values["dry-run"] && !values.help;
    if (isSent && source.tools !== undefined) throw new Error("A file cannot run a tool. Give a server, or --dry-run.");
    const overrides = await readOverrides(values.overrides, terminal.streams.stdin);

    return withTools(source, terminal, async ({ tools, callTool }) => {
      const catalog = openCatalog(tools, overrides, terminal);
      if (!catalog.lists(undefined, name)) {
        const known = clip(catalog.tools.map((tool) => tool.name).join(", "), 1_000);
        throw new Error(`There is no tool named ${quote(name)}. The tools are: ${known}`);
      }
      const tool = requireTool(catalog, name, terminal.note);
      const toolFlags = new ToolFlags(tool.policy);
      if (values.help) return showToolHelp(tool, toolFlags, terminal);
      // A tool's own `provider` or `model` comes first, so the provider flags cannot be among this command's.
      const isWire = flags.has("provider") && !toolFlags.has("provider");
      const sent = merge(values.arguments, isWire ? {} : toolFlags.toArguments(flags));
      const args = normalized(isWire ? converted(tool, flags) : tool, sent, values.arguments, terminal);
      if (!args) return 1;
      if (!isSent || !callTool) {
        terminal.printLine(JSON.stringify({ name, arguments: args }));
        return 0;
      }
      try {
        const result = await callTool(tool.source, args);
        if (holdsUnsafeInteger(result)) terminal.warn("The result holds a number beyond 2^53, which may be rounded.");
        terminal.print(JSON.stringify(result, null, 2));
        return "isError" in result && result.isError ? 1 : 0;
      } catch (error) {
        terminal.error(`${name} failed: ${messageOf(error)}`);
        return 1;
      }
    });
  },
};

/** The tool's flags are known only once the tools are read, and where to read them is on the same command line. */
function parseCall(argv: string[]) {
  const { own, server } = splitServer(argv);
  const nameOf = (word = ""): string | undefined => /^--([^\s=-][^\s=]*)(?:=|$)/.exec(word)?.[1];
  // They are taken out first: parseArgs would refuse a value that starts with a dash, such as -5 or a Markdown list.
  const ours: string[] = [];
  const flags = new Map<string, Given>();
  for (let at = 0; at < own.length; at++) {
    const word = own[at] as string;
    const flag = nameOf(word);
    if (flag === undefined || Object.hasOwn(FLAGS, flag)) {
      ours.push(word);
      continue;
    }
    const hasNext = at + 1 < own.length && nameOf(own[at + 1]) === undefined;
    const value = word.includes("=") ? word.slice(flag.length + 3) : hasNext ? own[++at] : undefined;
    flags.set(flag, [...(flags.get(flag) ?? []), value]);
  }
  const { values, positionals } = parseCommandLine(ours, FLAGS, 1);
  return { values, name: positionals[0], source: { ...values, server }, flags };
}

/** The tool as the provider that these flags name gets it. */
function converted(tool: ParsedTool, flags: ReadonlyMap<string, Given>): DecodableTool {
  const stray = [...flags.keys()].find((flag) => !Object.hasOwn(PROVIDER_FLAGS, flag));
  if (stray)
    throw new Error(`With --provider, what the model wrote goes in --arguments, and not in ${quote(`--${stray}`)}.`);
  const words = [...flags].flatMap(([flag, given]) =>
    given.map((value) => `--${flag}${value === undefined ? "" : `=${value}`}`),
  );
  return convertTool(tool, providerOf(profileFor(parseCommandLine(words, PROVIDER_FLAGS).values)));
}

function merge(json: string | undefined, fromFlags: JsonObject): JsonObject {
  let given: unknown;
  try {
    given = json === undefined || isBlank(json) ? {} : parseJson(json);
  } catch (error) {
    throw new Error(`Cannot read --arguments: ${messageOf(error)}`);
  }
  if (!isObject(given)) throw new Error("--arguments must be a JSON object.");
  const twice = Object.keys(fromFlags).find((key) => Object.hasOwn(given, key));
  if (twice !== undefined) throw new Error(`${quote(twice)} is given both as a flag and in --arguments.`);
  return { ...given, ...fromFlags };
}

function normalized(
  tool: DecodableTool,
  sent: JsonObject,
  json: string | undefined,
  terminal: Terminal,
): JsonObject | undefined {
  const result = decodeArguments(tool, sent);
  if (!result.ok) {
    terminal.error(`${tool.name} was not run: ${describeRefusal(result.error)}`);
    return undefined;
  }
  warnOfRounding([json && compact(json), ...parsedTexts(result.changes)], (message) => terminal.warn(message));
  for (const { path, code } of result.changes) if (code !== "json-parsed") terminal.say(`${path}: ${code}`);
  return result.arguments;
}

function showToolHelp(tool: ParsedTool, flags: ToolFlags, terminal: Terminal): number {
  const description = tool.description !== undefined ? [oneLine(tool.description), ""] : [];
  const lines = flags.describe(Object.keys(FLAGS));
  const usage = `Usage: toolwire call [--dry-run] ${tool.name}${lines.length > 0 ? " [flags]" : ""} SOURCE`;
  for (const line of [usage, "", ...description, ...lines]) terminal.printLine(line);
  return 0;
}
