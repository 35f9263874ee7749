import { isObject } from "../base/json.js";
import { quote } from "../base/text.js";
import { entriesOf } from "../messages/legal.js";
import { type Message, type Part, partsOf, type ResultPart } from "../messages/message.js";
import type { Answer } from "../profile/profile.js";
import type { Content } from "../results/content.js";
import type { Move, MovedHistory, Side } from "./context.js";

/** The last step: the target's own entries, with all the notes. */
export function writeHistory(messages: readonly Message[], move: Move): MovedHistory {
  const { to, report, notes } = move;
  const reply = (results: readonly ResultPart[]): unknown[] =>
    results.length === 0 ? [] : to.provider.envelope.reply(results.map((result) => toAnswer(result, to)));
  const history = messages.flatMap((message) => {
    const written = message.parts.length > 0 ? entriesOf(message, { rules: to.provider, report, reply }) : [];
    reportLosses(message, written, move);
    return written;
  });
  return { history, notes: notes.sort((first, second) => first.index - second.index) };
}

function toAnswer({ id, call, isError, content, found = [] }: ResultPart, to: Side): Answer {
  const definitions = found.flatMap((name) => to.unlisted(name) ?? []);
  return {
    id: call ? call.id : id,
    echo: call?.echo,
    wireName: call?.name ?? "",
    isError,
    content: content.flatMap((part): Content[] =>
      part.type === "text" ? [part.text] : part.type === "media" ? [part] : [],
    ),
    found: call?.native === "search" ? definitions : undefined,
    added: to.search === "additional" ? definitions : undefined,
  };
}

/** The envelope decides what a result can hold. Reading its reply back shows what it left out, with no second list of rules. */
function reportLosses({ parts, index }: Message, written: unknown[], { to, report }: Move): void {
  if (!parts.some(({ type, source }) => !source && type !== "text" && type !== "call")) return;
  const readBack = written.flatMap(
    (entry) => (isObject(entry) && to.provider.envelope.messages.read(entry, to.provider)?.parts) || [],
  );
  const [given, kept] = [sizeOf(parts), sizeOf(readBack)];
  for (let count = kept.media; count < given.media; count++) {
    report(index, "as-text", `A line of text stands for an image or a file that ${to.provider.name} cannot take here.`);
  }
  const lettersOf = (name: string): string => name.slice(0, 150).replace(/[^a-z\d]/gi, "");
  const keptNames = kept.names.map(lettersOf).join();
  for (const name of given.names.filter((name) => !keptNames.includes(lettersOf(name)) || kept.names.length === 0)) {
    report(index, "dropped", `The file name ${quote(name)} is dropped: ${to.provider.name} has no place for it.`);
  }
  const isSearch = parts.some((part) => part.type === "result" && part.call?.native === "search");
  if (kept.text < given.text && !isSearch) {
    report(index, "dropped", `A result is cut short, to what ${to.provider.name} takes.`);
  }
}

function sizeOf(parts: readonly Part[]): { media: number; text: number; names: string[] } {
  const content = parts.flatMap((part): Part[] => (part.type === "result" ? part.content : [part]));
  const text = partsOf(content, "text").reduce((sum, part) => sum + part.text.length, 0);
  const names = content.flatMap((part) => ((part.type === "media" || part.type === "link") && part.name) || []);
  return { media: partsOf(content, "media").length, text, names };
}
