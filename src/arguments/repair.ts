import { isContainer } from "../base/json.js";
import { allowsType, membersOf, namesType, type Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";

/** What a string is the JSON text of, or `undefined`. Around a bare number or word, a space is not "exactly". */
export function parseExactly(text: string): unknown {
  // Most strings are plainly not JSON, and a throw is slow.
  if (!/^(?:\s*[[{]|-?\d|"|true$|false$|null$)/.test(text)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isContainer(value) || text === text.trimEnd() ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The one member that differs from `text` in letter case alone. */
export function memberInOtherCase(schema: Schema, text: string): string | undefined {
  const wanted = text.toLowerCase();
  const members = shapesOf(schema).flatMap((shape) => membersOf(shape) ?? []);
  const matches = new Set(members.filter((member) => typeof member === "string" && member.toLowerCase() === wanted));
  return matches.size === 1 ? ([...matches][0] as string) : undefined;
}

/** Identifiers are often typed as plain numbers, and they have 64 bits at most. Beyond that lie measurements. */
const MAX_IDENTIFIER = 2 ** 64;

/** Whether parsing may have rounded an integer, so that the tool would act on another record. */
export function isRounded(schema: Schema, value: number): boolean {
  const size = Math.abs(value);
  if (size <= Number.MAX_SAFE_INTEGER) return false;
  if (!Number.isFinite(size) || size <= MAX_IDENTIFIER) return true;
  const shapes = shapesOf(schema);
  return shapes.some((shape) => namesType(shape, "integer")) && !shapes.some((shape) => namesType(shape, "number"));
}

/** What to tell a model whose number may have lost digits. */
export function describeRounded(schema: Schema): string {
  const takesText = shapesOf(schema).some((shape) => allowsType(shape, "string"));
  const advice = takesText ? "Send it as a string" : "This tool cannot be given it, not even as a string";
  return `is too large a number to arrive exactly. ${advice}`;
}
