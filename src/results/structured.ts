import { isObject, mapValues } from "../base/json.js";
import { asText } from "./json-text.js";

/** Two texts that have this many characters in common at their ends are taken to be one. */
const TELLING_LENGTH = 40;
/** Anything shorter costs little to repeat, so it is not worth a wrong guess. */
const MIN_FULL_LENGTH = 200;
/** JSON that does not parse, or the marks and words by which programs say that they have cut a text. */
const SIGN_OF_A_CUT = /[…[{(<]|\.{3}|-{3}|trunc|omit|short|cut|more|elid|snip/i;

/**
 * What `structuredContent` adds to a result's blocks, or `undefined` for nothing. Servers repeat it as text, as MCP
 * advises, or wrap their text in one key to have some. An application that shortens that text wants it short.
 */
export function beyondBlocks(structured: unknown, blocks: readonly unknown[]): unknown {
  if (structured === undefined || structured === null) return undefined;
  const texts = textsIn(blocks);
  const values = isObject(structured) ? Object.values(structured) : [];
  const wholes = [structured, ...(values.length === 1 ? values : [])];
  const forms = wholes.map((whole) => asText(whole));
  if (blocks.length > 0 && forms.includes(asText(blocks))) return undefined;
  const compact = texts.map(compactJson);
  const says = (form: string, index: number): boolean => form === texts[index] || form === compact[index];
  if (texts.some((_, index) => forms.some((form) => says(form, index)))) return undefined;
  // Python's SDK writes a block for each item of a list.
  const lists = wholes.filter(Array.isArray).filter(({ length }) => length > 0);
  if (lists.some((list) => list.length === texts.length && list.every((item, index) => says(asText(item), index))))
    return undefined;

  // Text that is whole JSON was not cut: it is a selection, and the rest is news.
  const candidates = texts.filter((_, index) => compact[index] === undefined).map(withoutSpaces);
  const isShortened = (form: string): boolean => {
    const full = candidates.length > 0 && form.length >= MIN_FULL_LENGTH ? withoutSpaces(form) : "";
    return candidates.some((text) => isCutFrom(text, full));
  };
  const wrapped = lists.map((list) => textsIn(list).join(""));
  if ([...forms, ...wrapped].some(isShortened)) return undefined;
  if (!isObject(structured)) return structured;
  return mapValues(structured, (value) =>
    typeof value === "string" && isShortened(value) ? "[shortened above]" : value,
  );
}

function textsIn(blocks: readonly unknown[]): string[] {
  return blocks.flatMap((block) => {
    if (!isObject(block)) return [asText(block)];
    return block.type === "text" ? [asText(block.text)] : [];
  });
}

function compactJson(text: string): string | undefined {
  try {
    return JSON.stringify(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** So that indented JSON compares with compact. */
function withoutSpaces(text: string): string {
  return text.replace(/\s+/g, "");
}

/** Whether `text` is the start of `full`, its end or both. A title or a sentence may merely open alike. */
function isCutFrom(text: string, full: string): boolean {
  if (text.length >= full.length) return false;
  let start = 0;
  while (start < text.length && text[start] === full[start]) start++;
  let end = 0;
  while (start + end < text.length && text.at(-1 - end) === full.at(-1 - end)) end++;
  const shared = start + end;
  if (!SIGN_OF_A_CUT.test(text)) return shared === text.length && shared >= TELLING_LENGTH;
  return shared >= Math.max(8, Math.min(TELLING_LENGTH, text.length / 2));
}
