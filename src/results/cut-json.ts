import { childPointer } from "../base/json.js";
import { parseOrUndefined } from "../base/json-text.js";
import { quote } from "../base/text.js";
import { JsonSpans, keyOf, MAX_DEPTH, type Member, type Span } from "./json-spans.js";
import { shareOut } from "./shares.js";

/**
 * Shortens the lists, objects and strings of the JSON in a text, to `room` characters in all, and adds to `losses` what
 * each has lost. A heading or a code fence around it stays. Gives `undefined` where that cannot be done.
 */
export function cutJson(text: string, room: number, losses: string[]): string | undefined {
  const json = new JsonSpans(text);

  function shorten(span: Span, room: number, pointer: string, depth: number): string | undefined {
    const value = text.slice(span.start, span.end);
    if (value.length <= room) return value;
    if (room < 3 || !/^["[{]/.test(value)) return undefined;
    const place = pointer ? quote(pointer) : "the top level";
    if (value[0] === '"') {
      losses.push(`${place} lacks its end`);
      return shortenString(value, room);
    }
    const members: Member[] = [];
    let count = 0;
    for (const member of json.members(span)) if (count++ < room && depth < MAX_DEPTH) members.push(member);
    const lengths = members.map(({ label, start, end }) => label.length + end - start + 1);
    const position = losses.length;
    const kept: string[] = [];
    for (const [index, share] of shareOut(lengths, room - 1, value[0] === "[").entries()) {
      const member = members[index] as Member;
      const inner = shorten(
        member,
        share - member.label.length - 1,
        childPointer(pointer, keyOf(member, index)),
        depth + 1,
      );
      if (inner === undefined) break;
      kept.push(member.label + inner);
    }
    const unit = value[0] === "[" ? "items" : "keys";
    if (kept.length < count) losses.splice(position, 0, `${place} has the first ${kept.length} of ${count} ${unit}`);
    return `${value[0]}${kept.join(",")}${value.at(-1)}`;
  }

  const [span] = json.documents();
  if (!span) return undefined;
  const [before, after] = [text.slice(0, span.start), text.slice(span.end)];
  const around = before.length + after.length;
  const shortened = around <= room / 2 ? shorten(span, room - around, "", 0) : undefined;
  return shortened && [before, shortened, after].join("");
}

/** Steps back until it splits no escape and no surrogate pair. */
function shortenString(spelled: string, room: number): string {
  let end = room - 2;
  const startUpTo = (): unknown => parseOrUndefined(`${spelled.slice(0, end)}"`);
  while (startUpTo() === undefined) end--;
  if (/[\ud800-\udbff]$/.test(startUpTo() as string)) end -= spelled.charCodeAt(end - 1) > 0x7f ? 1 : 6;
  return `${spelled.slice(0, end)}…"`;
}
