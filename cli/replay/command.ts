import type { Readable } from "node:stream";
import { ToolwireError } from "../../src/base/errors.js";
import { reportOnce } from "../../src/base/notes.js";
import { messageOf } from "../../src/base/text.js";
import { whyHalted } from "../../src/messages/turn.js";
import { type DecodableTool, decodeArguments } from "../../src/tool/decode.js";
import { takesArguments } from "../../src/tool/parse.js";
import { defineCommand, OVERRIDES_FLAG, OVERRIDES_HELP, SERVER_FLAG, SERVER_HELP } from "../command/command.js";
import { optionalProfileFor, PROVIDER_FLAGS, PROVIDER_FLAGS_HELP } from "../command/providers.js";
import { count, type Terminal } from "../command/terminal.js";
import { openInput, reading, readOverrides } from "../input/files.js";
import { parsedTexts, warnOfRounding } from "../input/numbers.js";
import { drained } from "../stdio/streams.js";
import { describeRefusal, openCatalog, requireTool } from "../tools/catalog.js";
import { loadTools, SOURCE_FLAGS, SOURCE_HELP } from "../tools/source.js";
import { readRecords } from "./records.js";
import { type Entry, entriesIn, openCall } from "./stored-calls.js";

const HELP = `Usage: toolwire replay FILE SOURCE

Reads stored calls ("-" is stdin), and prints the good ones normalized, one on each line. It runs none.
Each bad one goes to stderr with its line and cause. Exits 1 if any was bad.

FILE is JSON Lines or a JSON array, of { "name", "arguments" }, tools/call requests, or a provider's calls or messages.

${OVERRIDES_HELP}
${SERVER_HELP}

For calls that a model wrote against converted tools:
${PROVIDER_FLAGS_HELP}

${SOURCE_HELP}

Example:
  toolwire replay calls.ndjson --tools tools.json > normalized.ndjson`;

const FLAGS = { ...SOURCE_FLAGS, ...OVERRIDES_FLAG, ...SERVER_FLAG, ...PROVIDER_FLAGS } as const;

type Find = (name: string) => DecodableTool;

/** `toolwire replay`. */
export const replay = defineCommand({
  summary: "normalize stored calls, and name the bad ones",
  help: HELP,
  flags: FLAGS,
  operands: 1,
  async run({ values, positionals, server }, terminal) {
    const [file] = positionals;
    if (file === undefined) throw new Error('Name the file of calls, or "-" for stdin.');
    const { stdin } = terminal.streams;
    const profile = optionalProfileFor(values);
    const overrides = await readOverrides(values.overrides, stdin);
    const tools = await loadTools({ ...values, server }, terminal);
    const catalog = openCatalog(tools, overrides, terminal, values["server-name"]);
    const report = reportOnce(terminal.note);
    const find: Find = (name) => requireTool(catalog, name, report, profile);
    const tally = await reading(file, () => replayAll(openInput(file, stdin), find, terminal));
    terminal.say(summary(tally));
    // Messages with no call among them are more likely the wrong file than a clean log.
    return tally.bad > 0 || (tally.good === 0 && tally.skipped > 0) ? 1 : 0;
  },
});

type Tally = Record<"good" | "bad" | "skipped", number>;

async function replayAll(input: Readable, find: Find, terminal: Terminal): Promise<Tally> {
  const tally = { good: 0, bad: 0, skipped: 0 };
  const outputs = [terminal.streams.stdout, terminal.streams.stderr];
  const attempt = (where: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (error instanceof ToolwireError) throw error;
      terminal.error(`${where}: ${messageOf(error)}`);
      tally.bad++;
    }
  };
  for await (const { line, read } of readRecords(input)) {
    attempt(`line ${line}`, () => {
      const record = read();
      const found = record ? entriesIn(record) : [];
      const entries = found.filter((entry) => entry !== undefined);
      tally.skipped += found.length - entries.length;
      for (const [index, entry] of entries.entries()) {
        const where = `line ${entry.line}${entries.length > 1 ? `, call ${index + 1}` : ""}`;
        attempt(where, () => {
          terminal.printLine(normalize(entry, find, (message) => terminal.warn(`${where}: ${message}`)));
          tally.good++;
        });
      }
    });
    // So that output does not pile up in memory before a slow reader.
    for (const stream of outputs) if (stream.writableNeedDrain) await drained(stream);
  }
  return tally;
}

/** Throws the reason if the call is refused. */
function normalize(entry: Entry, find: Find, warn: (message: string) => void): string {
  const { call, sent, rewrite } = openCall(entry);
  const tool = find(call.name);
  const halted = entry.response && whyHalted(call, entry.response, { takesArguments: () => takesArguments(tool) });
  if (halted) throw new Error(`${call.name}: incomplete: ${halted}.`);
  const result = decodeArguments(tool, call.arguments);
  if (!result.ok) throw new Error(`${call.name}: ${describeRefusal(result.error)}`);
  warnOfRounding([sent, call.arguments, ...parsedTexts(result.changes)], warn);
  return rewrite(tool.name, result.arguments);
}

function summary({ good, bad, skipped }: Tally): string {
  const calls = count(good + bad, "call");
  const others = skipped > 0 ? `; ${count(skipped, "other message")} skipped` : "";
  if (good + bad === 0) return `no calls${others}`;
  if (good > 0 && bad > 0) return `${calls}, ${good} accepted, ${bad} refused${others}`;
  return `${calls}, ${good + bad > 1 ? "all " : ""}${bad > 0 ? "refused" : "accepted"}${others}`;
}
