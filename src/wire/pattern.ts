// Where patterns become a grammar, shorthands are spelled out. The same strings match, so there is nothing to undo.
//   ^\d{4}\-\w+$  →  ^[0-9]{4}-[A-Za-z0-9_]+$

import { isUnicodePattern } from "../schema/pattern.js";

/** One escape, class, count or group's opening, or else one character. */
const TOKEN = /\\x\w\w|\\u\w{4}|\\[upP]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\{[\d,]+\}\??|[*+?]\??|\(\?.|./gsu;

const SHORTHANDS = new Map([
  ["\\d", "0-9"],
  ["\\w", "A-Za-z0-9_"],
]);

/** JSON escapes these, and a grammar that is made from a pattern would write them bare. */
const ESCAPED_IN_JSON = ['"', "\\", "\n", "\t"];

/** Whether it can only match a whole string: it is `^…$`, with no other anchor, and no `|` outside a group. */
export function isAnchored(pattern: string): boolean {
  const [first, ...tokens] = pattern.match(TOKEN) ?? [];
  if (first !== "^" || tokens.pop() !== "$") return false;
  let depth = 0;
  return tokens.every((token) => {
    depth += Number(token.startsWith("(")) - Number(token === ")");
    return token !== "^" && token !== "$" && (token !== "|" || depth > 0);
  });
}

/** The pattern in literals, classes, groups and counts, or `undefined` if it cannot be said with those. */
export function spellForGrammar(pattern: string): string | undefined {
  if (!isUnicodePattern(pattern)) return undefined;
  const tokens = (pattern.match(TOKEN) ?? []).map(spellToken);
  return tokens.includes(undefined) ? undefined : tokens.join("");
}

function spellToken(token: string): string | undefined {
  if (token.startsWith("(")) return token === "(" || token === "(?:" ? "(" : undefined;
  if (/^[)|^$]$/.test(token)) return token;
  // A count is written out as that many rules. Whether it is lazy does not change what matches.
  if (/^[{*+?]/.test(token)) return /\d{4}/.test(token) ? undefined : token.replace(/(?<=.)\?$/, "");
  const spelled = token.startsWith("[") ? token.replace(/\\./gs, spellInClass) : spellOutsideClass(token);
  if (/\\[^xu^$.[\]()|{}*+?]|\\u(?!\w{4})|\\u[dD][89a-fA-F]|^\[\]$/.test(spelled)) return undefined;
  const matcher = new RegExp(spelled, "u");
  return ESCAPED_IN_JSON.some((character) => matcher.test(character)) ? undefined : spelled;
}

function spellOutsideClass(token: string): string {
  return SHORTHANDS.has(token) ? `[${SHORTHANDS.get(token)}]` : token === "\\/" ? "/" : token;
}

function spellInClass(escaped: string): string {
  if (/^\\[-^]/.test(escaped)) return `\\x${escaped.charCodeAt(1).toString(16)}`;
  return SHORTHANDS.get(escaped) ?? escaped.replace(/^\\(?=[$.()|{}*+?/])/, "");
}
