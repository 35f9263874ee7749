import type { Locate, Problem } from "../base/diagnostics.js";
import { isContainer, toPointer } from "../base/json.js";
import { clip, quote } from "../base/text.js";
import type { Issue } from "../policy/issues.js";

export type ErrorCode = "unknown-tool" | "invalid-json" | "incomplete" | "invalid-arguments" | "too-large";

/** Why a call is refused. `message` is written for the model, and `issues` use the wire's names too. */
export interface CallError {
  code: ErrorCode;
  message: string;
  issues: Issue[];
}

/** More than a model can act on in one retry. */
export const MAX_ISSUES = 20;
const MAX_ISSUE_LENGTH = 600;
const MAX_PATH_LENGTH = 200;
/** With the opening and the closing line, a refusal stays under 2,000 characters. */
const MAX_LIST_LENGTH = 1_800;

/** Why a call is refused whose slips could not all be mended. */
export const NOT_MENDED = "is not in the form that the schema gives. Write each key and value exactly as it says";

/** A refusal of the call as a whole, which no single path is to blame for. */
export function callError(code: ErrorCode, message: string): CallError {
  return { code, message, issues: [] };
}

/** Lists the problems for the model, briefly enough to act on. `warning` is a last line. */
export function refuse(problems: readonly Problem[], locate: Locate, warning?: string): CallError {
  const ending = warning ? `\n${warning}` : "";
  const issues = problems.slice(0, MAX_ISSUES).map(({ path, describe }) => ({
    path: wirePath(path, locate),
    message: clip(describe(locate), MAX_ISSUE_LENGTH),
  }));

  let list = "";
  let listed = 0;
  for (const { path, message } of issues) {
    const line = `\n- ${path ? showPath(path) : "(arguments)"}: ${message}`;
    if (list.length + line.length + ending.length > MAX_LIST_LENGTH) break;
    list += line;
    listed++;
  }
  const more = listed < problems.length ? "\n- …and more." : "";
  return {
    code: "invalid-arguments",
    message: `The tool was not run. Fix these arguments and call it again:${list}${more}${ending}`,
    issues,
  };
}

/** A path in the model's names. */
export function wirePath(path: string, locate: Locate): string {
  return clip(toPointer(locate(path).keys), MAX_PATH_LENGTH);
}

/** A key is the model's own text, and must not start a line of its own. */
export function showPath(path: string): string {
  return JSON.stringify(path).slice(1, -1);
}

/** Adds to `causes` the problems that do not merely follow from one of them, at or below its path. */
export function withoutConsequences(causes: readonly Problem[], others: readonly Problem[]): Problem[] {
  const kept: Problem[] = [];
  const isNew = ({ path }: Problem): boolean => !kept.some((cause) => `${path}/`.startsWith(`${cause.path}/`));
  for (const cause of causes) if (kept.length <= MAX_ISSUES && isNew(cause)) kept.push(cause);
  return [...kept, ...others.filter(isNew)];
}

export function describeValue(value: unknown): string {
  if (typeof value === "string") return quote(value, 60);
  // Shown rounded, it might be sent again that way, as a string.
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) return "a very large number";
  if (!isContainer(value)) return String(value);
  if (Array.isArray(value))
    return value.length === 1 ? "an array of 1 element" : `an array of ${value.length} elements`;
  return "an object";
}

/** How to say "not set" at a path: by leaving it out, or where every property is required, with null. */
export function howToOmit(path: string, locate: Locate): string {
  return locate(path).spell(undefined) === null ? "write null" : "leave it out";
}
