// Models write calls in a chat template's tags, and the parser in front of them may leave some in a key or a value.
//   { text: 'Dry.</text><parameter name="tags">["cider"]' }  →  refused, since `tags` was swallowed

import type { Problem } from "../../base/diagnostics.js";
import { isContainer, type JsonObject, toPointer } from "../../base/json.js";
import type { CallContext } from "../context.js";
import { wireKey } from "../expectation.js";

const TAG_NAMES = "arg_key|arg_value|parameter|function|invoke|tool_call";

/** In a key, a tag may be unclosed. `<parameter=` and `<parameter name=` open onto the key itself. */
const TAG_IN_KEY = new RegExp(String.raw`<\|[^|<>]*(?:\|>?)?|</?(?:\w+:)?(?:${TAG_NAMES})\b(?:=| name=|>)?`, "g");

/** An opening tag, and the name that it gives: `<parameter=x>`, `<parameter name="x">`, `<arg_key>x</arg_key>`. */
const PARAMETER_TAG =
  /<(?:\w+:)?parameter(?:=|\s+name=)["']?([^"'<>]{1,200})["']?[^<>]{0,40}>|<arg_key>([^<]{1,200})<\/arg_key>/g;
const FUNCTION_TAG = /<(?:\w+:)?(?:function|invoke)(?:=|\s+name=)["']?([^"'<>\s]{1,200})["']?\s*>/g;

/** A closing tag, then that of the call, and at most that of a list of calls. */
const CALL_ENDING =
  /<\/(?:\w+:)?([^<>]{1,200})>\s*<\/(?:\w+:)?(invoke|function|tool_call)>\s*(?:<\/[\w:]*calls?>\s*)?$/;
const MAX_ENDING_LENGTH = 400;

/** A key without the tags in it. */
export function withoutTags(key: string): string {
  const stripped = key.includes("<") ? key.replace(TAG_IN_KEY, "") : key;
  return stripped === key ? key : stripped.replace(/>$/, "");
}

/** The strings that hold this very call's markup. Text that merely shows such tags names other keys and tools. */
export function findMarkup(args: JsonObject, declared: ReadonlySet<string>, context: CallContext): Problem[] {
  const problems: Problem[] = [];
  let missing: Set<string> | undefined;
  const isMissing = (name: string): boolean => {
    missing ??= new Set(
      [...declared]
        .filter((key) => !Object.hasOwn(args, key))
        .flatMap((key) => [key, wireKey("", key, context.locate)]),
    );
    return missing.has(name.trim());
  };
  const holdsMarkup = (text: string, keys: string[]): boolean =>
    namesIn(text, PARAMETER_TAG).some(isMissing) ||
    namesIn(text, FUNCTION_TAG).some((name) => context.toolNames.includes(name)) ||
    endsTheCall(text, [...keys, ...context.locate(toPointer(keys)).keys]);

  const keys: string[] = [];
  const visit = (value: unknown): void => {
    if (typeof value === "string" && value.includes("<") && holdsMarkup(value, keys)) {
      const describe = (): string =>
        "holds the markup of this call, which has run into the value. Send each argument as its own property, without tags";
      problems.push({ path: toPointer(keys), describe });
    }
    if (!isContainer(value)) return;
    for (const key in value) {
      keys.push(key);
      visit((value as JsonObject)[key]);
      keys.pop();
    }
  };
  visit(args);
  return problems;
}

function namesIn(text: string, tag: RegExp): string[] {
  return Array.from(text.matchAll(tag), (match) => (match[1] ?? match[2]) as string);
}

/** An example of a whole call opens the call as well. */
function endsTheCall(text: string, keys: string[]): boolean {
  const [, closed, call] = CALL_ENDING.exec(text.trimEnd().slice(-MAX_ENDING_LENGTH)) ?? [];
  if (closed === undefined || ![...keys, "parameter", "arg_value"].includes(closed)) return false;
  return !new RegExp(String.raw`<(?:\w+:)?${call}\b`).test(text);
}
