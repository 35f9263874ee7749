import { isContainer } from "../base/json.js";
import { jsonTokens, parseOrUndefined } from "../base/json-text.js";
import { allowsType, namesType, type Schema } from "../schema/schema.js";
import { shapesOf } from "../schema/shapes.js";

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

/** The whole numbers that the text of a call spells as `2.0` or `2e0`, in any JSON text inside it too. */
export function decimalIntegers(sent: unknown): number[] {
  if (isContainer(sent)) return Object.values(sent).flatMap(decimalIntegers);
  if (typeof sent !== "string" || !/^\s*[[{"]/.test(sent)) return [];
  return [...jsonTokens(sent)].flatMap(({ text }) => {
    if (text.startsWith('"')) return decimalIntegers(parseOrUndefined(text));
    return /[.eE]/.test(text) && Number.isInteger(Number(text)) ? [Number(text)] : [];
  });
}
