import { ToolwireError } from "../base/errors.js";
import { isObject, type JsonObject } from "../base/json.js";
import type { Side } from "./context.js";
import type { HistoryFormat } from "./format.js";
import type { Entry, Message, Part } from "./message.js";

/** Throws `invalid-history` for the first entry that is not of `from`'s API. `known` tell a mix-up from an unknown block. */
export function readHistory(history: unknown, from: Side, known: readonly HistoryFormat[]): Message[] {
  const { format, provider } = from;
  if (!Array.isArray(history)) {
    throw new ToolwireError("invalid-history", `The history must be an array, in which each entry is ${format.entry}.`);
  }
  return Array.from(history, (source: unknown, index) => {
    const readAs = ({ read }: HistoryFormat): Entry | undefined =>
      isObject(source) ? read(source, provider) : undefined;
    const entry = readAs(format);
    // Read as unknown blocks, another API's calls and results would all be dropped.
    const better = isPlain(entry)
      ? undefined
      : known.find((other) => countUnderstood(readAs(other)) > countUnderstood(entry));
    if (entry && !better && entry.parts.every((part) => fitsRole(part, entry))) {
      const { role, parts, extras, isRefused } = entry;
      return { role, parts, extras, isRefused, source: source as JsonObject, index };
    }
    const hint = better
      ? ` It looks like ${better.entry}: \`from\` must be the toolset that the history was made with.`
      : "";
    throw new ToolwireError("invalid-history", `The history's entry at index ${index} is not ${format.entry}.${hint}`);
  });
}

function isPlain(entry: Entry | undefined): boolean {
  return entry !== undefined && !entry.extras?.length && countUnderstood(entry) === entry.parts.length;
}

function countUnderstood(entry: Entry | undefined): number {
  const isUnderstood = (part: Part): boolean => (part.type === "text" ? part.text !== "" : part.type !== "other");
  return entry?.parts.filter(isUnderstood).length ?? 0;
}

function fitsRole({ type }: Part, { role }: Entry): boolean {
  return type === "call" ? role === "assistant" : type !== "result" || role === "user";
}
