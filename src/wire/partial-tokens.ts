import { type ParsedTokenInfo, Tokenizer, TokenType } from "@streamparser/json";

/** A byte order mark, the last character as far as it has come, or any other escape, which is only skipped. */
const SPECIAL = /(\ufeff|\\ufeff)|((?:[\ud800-\udbff]|\\ud[89ab]..)?(?:\\(?:u.{0,3})?)?$)|\\./gis;

const UTF_8 = /* @__PURE__ */ new TextEncoder();
const TWO_QUOTES = /* @__PURE__ */ UTF_8.encode('""');

/**
 * Gives a function that takes JSON text in pieces. A string's tokens each hold only its new characters, and all but the
 * last are `partial`. The tokenizer alone gives all of the string each time, and to find the new part costs its length.
 * `stop` is called for text that is no JSON, or is longer than `maxBytes`.
 */
export function tokenize(
  take: (token: ParsedTokenInfo) => void,
  stop: () => void,
  maxBytes: number,
): (piece: string) => void {
  const tokenizer = new Tokenizer({ emitPartialTokens: true });
  let [unfinished, isInString, isReopening] = ["", false, false];
  let room = maxBytes;
  tokenizer.onError = stop;
  tokenizer.onToken = (token) => {
    if (isReopening) return;
    isInString = token.token === TokenType.STRING && token.partial === true;
    take(token);
  };

  return (piece) => {
    const text = unfinished + piece;
    let from = 0;
    for (const { 0: match, 1: mark, 2: last, index } of text.matchAll(SPECIAL)) {
      if (!mark && last === undefined) continue;
      const bytes = UTF_8.encode(text.slice(from, index));
      room -= bytes.length + (mark ? UTF_8.encode(mark).length : 0);
      if (room < 0) return stop();
      tokenizer.write(bytes);
      // Ending the string and opening another makes the tokenizer forget what it has given.
      isReopening = true;
      if (isInString) tokenizer.write(TWO_QUOTES);
      isReopening = false;
      unfinished = last ?? "";
      if (!mark) break;
      // The tokenizer would drop it, wherever it stands.
      if (isInString) take({ token: TokenType.STRING, value: "\ufeff", offset: index, partial: true });
      from = index + match.length;
    }
  };
}
