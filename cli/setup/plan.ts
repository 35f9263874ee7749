import { isDeepStrictEqual } from "node:util";
import { isContainer, isObject, type JsonObject, valueAt } from "../../src/base/json.js";
import { runsToolwire } from "../config/config.js";
import { Document, type Path } from "../config/document.js";
import { COMMAND_LINE, flatten, URL_KEYS } from "../config/entry.js";
import type { HostFile, WrittenServer } from "../config/hosts.js";
import { applyEdits, dropFirst, type Edit, type Place, placeOf, prepend } from "./edit.js";
import { replacementFor } from "./replacement.js";
import { proxyWords, wrapperLength } from "./wrapper.js";

/** What `setup` does to one entry. */
interface Step {
  server: WrittenServer;
  /** For the user. They hold no argument of the server's, since one may be a key. */
  lines: string[];
  change?: { place: Place; words: unknown[]; edits: Edit[] };
}

/** Puts the proxy in front of an entry or takes it out, or says why not. */
export function planStep(file: HostFile, server: WrittenServer, isUndo: boolean): Step {
  const { document } = file;
  const leave = (cause: string, ...more: string[]): Step => ({ server, lines: [`left alone: ${cause}`, ...more] });
  if (!isObject(server.written)) return leave("it is not an object.");
  const entry = flatten(server.written);
  const hasUrl = URL_KEYS.some((key) => key in entry);
  if (hasUrl && entry.command === undefined && !isUndo)
    return leave(
      "it is remote. To put the proxy in front of it, replace it with:",
      ...replacementFor(file, server.key, entry),
    );
  if (entry.command === undefined) return leave("it has no command.");
  if (hasUrl) return leave("it has both a command and a URL.");

  const place = placeOf(server.path, server.written);
  const words = wordsAt(document.value, place);
  const areTexts = words?.every((word) => !isContainer(word) && word !== null) && (place.program || !("args" in entry));
  if (!areTexts || typeof words?.[0] !== "string" || !words[0])
    return leave("its command must be text, and its arguments a list of texts.");
  const paths = [place.program ?? [], ...place.list.map((_, at) => place.list.slice(0, at + 1))];
  if (paths.some((path) => document.spanAt(path)?.isRepeated)) return leave("the file has it, or a key of it, twice.");

  const length = wrapperLength(words);
  if (isUndo) {
    if (length === 0) return leave("setup put no proxy in front of it.");
    const change = { place, words: words.slice(length), edits: dropFirst(document, place, length) };
    return { server, lines: ["out from behind the proxy."], change };
  }
  if (length > 0 || runsToolwire(words, "proxy") || runsToolwire(words, "serve"))
    return leave("it runs toolwire already.");
  // A host may split or expand a command, and would not do so to an argument.
  if (COMMAND_LINE.test(words[0]) || /^~|\s-/.test(words[0]))
    return leave("its command needs a shell's reading. Give the program's path alone, and the rest in \"args\".");
  const wrapper = [...proxyWords(), "--"];
  const change = { place, words: [...wrapper, ...words], edits: prepend(document, place, wrapper) };
  return { server, lines: ["behind the proxy."], change };
}

/** The new text. It is read again, and throws unless the command lines are as planned and all else is as it was. */
export function applySteps({ document, path }: HostFile, steps: readonly Step[]): string {
  const changes = steps.flatMap(({ change }) => change ?? []);
  const edits = changes.flatMap((change) => change.edits);
  const text = applyEdits(document.text, edits);
  const [before, after] = [structuredClone(document.value), new Document(text, path).value];
  const isPlanned = changes.every(({ place, words }) => isDeepStrictEqual(wordsAt(after, place), words));
  for (const value of [before, after])
    for (const { place } of changes) for (const at of [place.list, place.program]) if (at) remove(value, at);
  if (!isPlanned || !isDeepStrictEqual(before, after)) throw new Error("the edit would not give what was planned.");
  return text;
}

function wordsAt(value: JsonObject, { program, list }: Place): unknown[] | undefined {
  const items = valueAt(value, list.map(String));
  if (items !== undefined && !Array.isArray(items)) return undefined;
  return [...(program ? [valueAt(value, program.map(String))] : []), ...(items ?? [])];
}

function remove(value: JsonObject, path: Path): void {
  const holder = valueAt(value, path.slice(0, -1).map(String));
  if (isObject(holder)) delete holder[String(path.at(-1))];
}
