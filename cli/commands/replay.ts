import { open } from "node:fs/promises";
import type { Readable } from "node:stream";
import { ToolwireError } from "../../src/base/errors.js";
import { isBlank, isObject } from "../../src/base/json.js";
import { reportOnce } from "../../src/base/notes.js";
import { messageOf, quote } from "../../src/base/text.js";
import { decodeArguments } from "../../src/tool/decode.js";
import type { ParsedTool } from "../../src/tool/parse.js";
import type { Catalog } from "../../src/toolset/catalog.js";
import { describeRefusal, openCatalog, requireTool } from "../catalog.js";
import { type Command, HELP_FLAG, OVERRIDES_FLAG, OVERRIDES_HELP, parseCommandLine, showHelp } from "../command.js";
import { decodeText, reading, readOverrides } from "../files.js";
import { partsOf } from "../json-text.js";
import { parseJson } from "../jsonc.js";
import { readLines } from "../lines.js";
import { parsedTexts, warnOfRounding } from "../numbers.js";
import { loadTools, SOURCE_FLAGS, SOURCE_HELP } from "../source.js";
import { count, type Terminal } from "../terminal.js";

const HELP = `Usage: toolwire replay FILE SOURCE

Reads stored calls, one { "name", "arguments" } on each line ("-" is stdin), and prints the good ones normalized.
It runs none. Each bad line goes to stderr with its number and cause. Exits 1 if any was bad.

${OVERRIDES_HELP}

${SOURCE_HELP}

Example:
  toolwire replay calls.ndjson --tools tools.json > normalized.ndjson`;

const FLAGS = { ...HELP_FLAG, ...SOURCE_FLAGS, ...OVERRIDES_FLAG } as const;

/** `toolwire replay`. */
export const replay: Command = {
  summary: "normalize stored calls, and name the bad ones",
  async run(argv, terminal) {
    const { values, positionals, server } = parseCommandLine(argv, FLAGS, 1);
    if (values.help) return showHelp(terminal, HELP);
    const [file] = positionals;
    if (file === undefined) throw new Error('Name the file of calls, or "-" for stdin.');
    const overrides = await readOverrides(values.overrides);
    const catalog = openCatalog(await loadTools({ ...values, server }, terminal), overrides, terminal);
    const input = file === "-" ? terminal.streams.stdin : (await reading(file, () => open(file))).createReadStream();
    const { good, bad } = await reading(file, () => replayLines(input, catalog, terminal));
    terminal.say(summary(good, bad));
    return bad > 0 ? 1 : 0;
  },
};

async function replayLines(input: Readable, catalog: Catalog, terminal: Terminal) {
  const report = reportOnce(terminal.note);
  let [number, good, bad] = [0, 0, 0];
  const warn = (message: string): void => terminal.warn(`line ${number}: ${message}`);
  for await (const bytes of readLines(input)) {
    number++;
    try {
      const line = decodeText(bytes);
      if (isBlank(line)) continue;
      terminal.printLine(normalizeLine(line, (name) => requireTool(catalog, name, report), warn));
      good++;
    } catch (error) {
      if (error instanceof ToolwireError) throw error;
      terminal.error(`line ${number}: ${messageOf(error)}`);
      bad++;
    }
    await terminal.drained();
  }
  return { good, bad };
}

/** Throws the reason if the line is bad. Fields other than `arguments` keep their text, and so all their digits. */
function normalizeLine(line: string, find: (name: string) => ParsedTool, warn: (message: string) => void): string {
  if (/^\s*(?:\[|\{\s*$)/.test(line)) {
    throw new Error("expected one whole call on each line, not an array or indented JSON. jq -c writes such lines.");
  }
  const stored = parseJson(line);
  if (!isObject(stored) || typeof stored.name !== "string") throw new Error('expected { "name", "arguments" }.');
  const { name, arguments: sent, ...others } = stored;
  // A call that was stored as `args` or `input` would otherwise pass as one with no arguments.
  const stray = sent === undefined && Object.keys(others).find((key) => key !== "id" && key !== "_meta");
  if (stray) throw new Error(`it has ${quote(stray)}, but no "arguments".`);

  const result = decodeArguments(find(name), sent);
  if (!result.ok) throw new Error(`${name}: ${describeRefusal(result.error)}`);
  const fields = partsOf(line);
  warnOfRounding([fields.get("arguments"), sent, ...parsedTexts(result.changes)], warn);
  fields.set("arguments", JSON.stringify(result.arguments));
  // A tab can only be spacing here, and would be spelled out like any control character.
  return `{${[...fields].map(([key, text]) => `${JSON.stringify(key)}:${text}`)}}`.replaceAll("\t", " ");
}

function summary(good: number, bad: number): string {
  const calls = count(good + bad, "call");
  if (good + bad === 0) return "no calls";
  if (good > 0 && bad > 0) return `${calls}, ${good} accepted, ${bad} refused`;
  return `${calls}, ${good + bad > 1 ? "all " : ""}${bad > 0 ? "refused" : "accepted"}`;
}
