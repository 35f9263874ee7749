import type { Change } from "../src/base/diagnostics.js";
import { isContainer } from "../src/base/json.js";
import { clip } from "../src/base/text.js";

/** Fifteen digits always survive, unless the exponent is out of range. */
const MAY_BE_ROUNDED = /[\d.]{16}|\d[eE][+-]?\d{3}/;
const TOKEN = /\\.|"|-?\d[\d.eE+-]*/g;

/** Tells of the first number in these JSON texts that parsing changes. */
export function warnOfRounding(texts: readonly unknown[], warn: (message: string) => void): void {
  for (const text of texts) {
    const rounded = typeof text === "string" && MAY_BE_ROUNDED.test(text) ? firstRounded(text) : undefined;
    if (rounded === undefined) continue;
    warn(`the number ${clip(rounded, 60)} has more digits than fit, and is read as ${Number(rounded)}.`);
    return;
  }
}

/** The strings that were parsed on the way in, whose numbers may have been rounded too. */
export function parsedTexts(changes: readonly Change[]): unknown[] {
  return changes.filter(({ code }) => code === "json-parsed").map(({ from }) => from);
}

function firstRounded(json: string): string | undefined {
  let isInString = false;
  for (const [token] of json.matchAll(TOKEN)) {
    if (token === '"') isInString = !isInString;
    else if (!isInString && digitsOf(token) !== digitsOf(String(Number(token)))) return token;
  }
  return undefined;
}

function digitsOf(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/[eE].*|\./g, ""))?.[0] ?? (number.includes("Inf") ? number : "");
}

/** For values whose text is gone. It does not recurse, since nothing has bounded their depth. */
export function holdsUnsafeInteger(root: unknown): boolean {
  for (const pending = [root]; pending.length > 0; ) {
    const value = pending.pop();
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
    if (isContainer(value)) for (const child of Object.values(value)) pending.push(child);
  }
  return false;
}
