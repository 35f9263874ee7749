import type { Change } from "../../src/base/diagnostics.js";
import { isContainer } from "../../src/base/json.js";
import { firstRoundedNumber } from "../../src/base/json-text.js";
import { clip } from "../../src/base/text.js";

/** Tells of the first number in these JSON texts that parsing changes. */
export function warnOfRounding(texts: readonly unknown[], warn: (message: string) => void): void {
  for (const text of texts) {
    const rounded = typeof text === "string" ? firstRoundedNumber(text) : undefined;
    if (rounded === undefined) continue;
    warn(`the number ${clip(rounded, 60)} has more digits than fit, and is read as ${Number(rounded)}.`);
    return;
  }
}

/** The strings that were parsed on the way in, whose numbers may have been rounded too. */
export function parsedTexts(changes: readonly Change[]): unknown[] {
  return changes.filter(({ code }) => code === "json-parsed").map(({ from }) => from);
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
