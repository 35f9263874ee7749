import { isObject, type JsonObject } from "../../src/base/json.js";
import type { Document, Path, Span } from "../config/document.js";

/** Where an entry keeps its command line. With no `program`, as in opencode, the list has all of it. */
export interface Place {
  program: Path | undefined;
  list: Path;
}

/** What takes the place of a range of the text. */
export type Edit = Pick<Span, "start" | "end"> & { content: string };

/** Finds it, in each of the hosts' forms. */
export function placeOf(path: Path, { command, transport }: JsonObject): Place {
  if (isObject(transport)) return placeOf([...path, "transport"], transport);
  const own = [...path, "command"];
  if (Array.isArray(command)) return { program: undefined, list: own };
  if (isObject(command)) return { program: [...own, "path"], list: [...own, "args"] };
  return { program: own, list: [...path, "args"] };
}

/** Puts `words` before the command line. The program's own spelling moves into the list. */
export function prepend(document: Document, place: Place, words: readonly string[]): Edit[] {
  const { text } = document;
  const [program, list] = [place.program && document.spanAt(place.program), document.spanAt(place.list)];
  // A JSON string is a TOML string too.
  const added = words.map((word) => JSON.stringify(word));
  const edits: Edit[] = [];
  if (program) {
    edits.push(replace(program, added.shift()));
    added.push(text.slice(program.start, program.end));
  }
  const insert = (at: number, inserted: string): Edit[] => [...edits, replace({ start: at, end: at }, inserted)];

  if (!list) {
    const { key, start, end, takesComma } = program as Span;
    const name = text.slice(key, start).replace(/(?:command|path)(?=["']?\s*[:=][^:=]*$)/, "args");
    const gap = text.slice(text.slice(0, key).trimEnd().length, key);
    const newLine = /(?:\r\n|\r|\n)[ \t]*$/.exec(gap)?.[0];
    const separator = takesComma ? `,${newLine ?? " "}` : (newLine ?? /\r?\n/.exec(text)?.[0] ?? "\n");
    // The space inside the bracket tells `dropFirst` that this list was not there before.
    return insert(end, `${separator}${name}[ ${added.join(", ")} ]`);
  }
  if (!document.spanAt([...place.list, 0])) return insert(list.start + 1, added.join(", "));
  const space = matchAt(/\s*/y, text, list.start + 1);
  return insert(list.start + 1 + space.length, added.map((word) => `${word},${space || " "}`).join(""));
}

/** Takes the first `count` words off the command line: the inverse of `prepend`. */
export function dropFirst(document: Document, place: Place, count: number): Edit[] {
  const { text } = document;
  const [program, list] = [place.program && document.spanAt(place.program), document.spanAt(place.list) as Span];
  const items = Array.from({ length: count }, (_, index) => document.spanAt([...place.list, index]) as Span);
  const last = items.at(-1) as Span;
  const edits: Edit[] = program ? [replace(program, text.slice(last.start, last.end))] : [];

  const isEmptied = !document.spanAt([...place.list, count]);
  const wasAdded = isEmptied && text[list.start + 1] === " " && text.slice(last.end, list.end) === " ]";
  if (program && wasAdded && list.key > program.end && /^,?\s*$/.test(text.slice(program.end, list.key)))
    return [...edits, replace({ start: program.end, end: list.end })];
  // One by one, so that a comment between them stays.
  return [
    ...edits,
    ...items.map(({ start, end }) => replace({ start, end: end + matchAt(/\s*,\s*/y, text, end).length })),
  ];
}

/** All around the edits stays as it is, byte for byte. jsonc-parser's would copy the whole text for each edit. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const sorted = edits.toSorted((first, second) => first.start - second.start);
  const parts = sorted.map(({ start, content }, at) => text.slice(sorted[at - 1]?.end ?? 0, start) + content);
  return parts.join("") + text.slice(sorted.at(-1)?.end ?? 0);
}

function replace({ start, end }: Pick<Span, "start" | "end">, content = ""): Edit {
  return { start, end, content };
}

function matchAt(sticky: RegExp, text: string, at: number): string {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0] ?? "";
}
