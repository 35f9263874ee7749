// Escapes and classes are taken whole, so that `\\p` or `[(?=]` is not mistaken for a feature.
const TOKEN = /\\u\{|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\(\?<|\{\d+(?:,\d*)?\}/gs;
const CLASS_MEMBER = /\\u\{|\\.|./gs;
const SHORTHAND = /^\\[dsw]$/i;

// Anthropic refuses "large" repetitions and publishes no threshold, so this one is a cautious guess.
const LARGEST_REPETITION = 100;

export type PatternFeature =
  | "invalid syntax"
  | "lookaround"
  | "a named group"
  | "a backreference"
  | "a word boundary"
  | "a large repetition"
  | "a NUL escape"
  | "syntax that Python lacks";

export function refusedFeatures(pattern: unknown, refused: PatternFeature[]): string[] {
  if (typeof pattern !== "string") return [];
  const used = new Set(featuresOf(pattern));
  return refused.filter((feature) => used.has(feature)).map((feature) => `pattern ${pattern} uses ${feature}`);
}

function* featuresOf(pattern: string): Iterable<PatternFeature> {
  if (!compiles(pattern, "u") && !compiles(pattern, "")) yield "invalid syntax";
  for (const token of pattern.match(TOKEN) ?? []) {
    if (token.startsWith("[")) yield* classFeatures(token);
    else if (token === "(?<") yield "a named group";
    else if (token.startsWith("(")) yield "lookaround";
    else if (token.startsWith("{")) {
      if (token.match(/\d+/g)?.some((bound) => Number(bound) > LARGEST_REPETITION)) yield "a large repetition";
    } else {
      if (/^\\[1-9k]/.test(token)) yield "a backreference";
      if (/^\\b/i.test(token)) yield "a word boundary";
      yield* escapeFeatures(token);
    }
  }
}

function* classFeatures(token: string): Iterable<PatternFeature> {
  const members = token.replace(/^\[\^?|\]$/g, "").match(CLASS_MEMBER) ?? [];
  // Python reads `[]` and `[^]` as unfinished, and `[\w-.]` as a bad range.
  if (members.length === 0) yield "syntax that Python lacks";
  for (let index = 0; index < members.length; index++) {
    const [first = "", dash, last] = members.slice(index, index + 3);
    if (dash !== "-" || last === undefined) continue;
    if (SHORTHAND.test(first) || SHORTHAND.test(last)) yield "syntax that Python lacks";
    index += 2;
  }
  for (const member of members) yield* escapeFeatures(member);
}

function* escapeFeatures(token: string): Iterable<PatternFeature> {
  if (token === "\\0") yield "a NUL escape";
  const unknownLetter = /^\\[a-z]$/i.test(token) && !/[abBdDfnrsStuvwWxAZ]/.test(token);
  if (unknownLetter || token === "\\u{") yield "syntax that Python lacks";
}

function compiles(pattern: string, flags: string): boolean {
  try {
    new RegExp(pattern, flags);
    return true;
  } catch {
    return false;
  }
}

/** Whether anchors around the whole of it would change nothing. */
export function matchesWholeStrings(pattern: string): boolean {
  let outline = pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, "x");
  if (!/^\^[^^$]*\$$/.test(outline)) return false;
  while (/\([^()]*\)/.test(outline)) outline = outline.replace(/\([^()]*\)/g, "x");
  return !outline.includes("|");
}
