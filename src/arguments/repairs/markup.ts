// Models write calls in a chat template's tags, and the parser in front of them may leave some in a key or a value.
//   { text: 'Dry.</text><parameter name="tags">["cider"]' }  →  refused, since `tags` was swallowed

import type { Problem } from "../../base/diagnostics.js";
import { isContainer, type JsonObject, toPointer } from "../../base/json.js";
import { DSML_PREFIX, TAG_PREFIX, TOKEN_BAR } from "../../base/template-tags.js";
import { rootKeysOf } from "../../schema/properties.js";
import type { CallContext } from "../context.js";
import { wireKey } from "../expectation.js";

const TAG_NAMES = "arg_key|arg_value|parameter|function|invoke|tool_call";

/** In a key, a tag may be unclosed. `<parameter=` and `<parameter name=` open onto the key itself. */
const TAG_IN_KEY = new RegExp(
  String.raw`</?${TAG_PREFIX}(?:${TAG_NAMES})\b(?:=| name=|>)?|</?${DSML_PREFIX}\w+>?|<${TOKEN_BAR}[^|｜‖<>]*(?:${TOKEN_BAR}>?)?`,
  "g",
);

/**
 * An opening tag, and the name that it gives: `<parameter=x>`, `<parameter name="x">`, `<arg_key>x</arg_key>`. DeepSeek
 * adds `string="true"`. A tag with any other attribute, or one that closes itself, is ordinary XML.
 */
const NAMED = String.raw`(?:=|\s+name=)["']?([^"'<>]{1,200})["']?`;
const IS_STRING = String.raw`(?:\s{1,4}string=["']?(?:true|false)["']?)?`;
const PARAMETER_TAG = new RegExp(
  String.raw`<${TAG_PREFIX}parameter${IS_STRING}${NAMED}${IS_STRING}\s{0,4}>|<arg_key>([^<]{1,200})</arg_key>`,
  "g",
);
const FUNCTION_TAG = new RegExp(String.raw`<${TAG_PREFIX}(?:function|invoke)${NAMED}\s{0,4}>`, "g");

/** A closing tag, then that of the call, and at most that of a list of calls. */
const CALL_ENDING = new RegExp(
  String.raw`</${TAG_PREFIX}([^<>]{1,200})>\s*</${TAG_PREFIX}(invoke|function|tool_call)>\s*(?:</${TAG_PREFIX}\w*calls?>\s*)?$`,
);
/** No ordinary text has DeepSeek's tags, so one that closes is ending enough, even cut short or before further tags. */
const DSML_ENDING = new RegExp(String.raw`</${DSML_PREFIX}(\w{1,40})(?:>\s*<|>?\s*$)`);
const MAX_ENDING_LENGTH = 400;

export function withoutTags(key: string): string {
  const stripped = key.includes("<") ? key.replace(TAG_IN_KEY, "") : key;
  return stripped === key ? key : stripped.replace(/>$/, "");
}

/** The strings that hold this very call's markup. Text that merely shows such tags names other keys and tools. */
export function findMarkup(args: JsonObject, context: CallContext): Problem[] {
  const problems: Problem[] = [];
  const keys: string[] = [];
  let missing: Set<string> | undefined;
  const isMissing = (name: string): boolean => {
    missing ??= new Set(
      [...rootKeysOf(context.policy.document.root)]
        .filter((key) => !Object.hasOwn(args, key))
        .flatMap((key) => [key, wireKey("", key, context.locate)]),
    );
    return missing.has(name.trim());
  };
  const isOwnKey = (name: string): boolean =>
    keys.includes(name) || context.locate(toPointer(keys)).keys.includes(name);
  const holdsMarkup = (text: string): boolean =>
    namesIn(text, PARAMETER_TAG).some(isMissing) ||
    namesIn(text, FUNCTION_TAG).some((name) => context.toolNames.includes(name)) ||
    endsTheCall(text, isOwnKey);

  const visit = (value: unknown): void => {
    if (typeof value === "string" && value.includes("<") && holdsMarkup(withoutCode(value))) {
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

/** Tags in a fence or in inline code are being shown. A fence that is left open may have been cut by real markup. */
function withoutCode(text: string): string {
  let [prose, done] = ["", 0];
  let opening: { fence: string; start: number } | undefined;
  for (const { 0: fence, index } of text.matchAll(/`{3,}|~{3,}/g)) {
    if (!opening) opening = { fence, start: index };
    else if (fence.startsWith(opening.fence)) {
      prose += `${text.slice(done, opening.start)}…`;
      [done, opening] = [index + fence.length, undefined];
    }
  }
  return (prose + text.slice(done)).replace(/`[^`\n]+`/g, "…");
}

/** An example of a whole call opens the call as well. */
function endsTheCall(text: string, isOwnKey: (name: string) => boolean): boolean {
  const end = text.trimEnd().slice(-MAX_ENDING_LENGTH);
  const [, closed, call] = CALL_ENDING.exec(end) ?? [];
  const closesValue = closed !== undefined && (closed === "parameter" || closed === "arg_value" || isOwnKey(closed));
  const opens = (before: string, tag: string): boolean => new RegExp(String.raw`<${TAG_PREFIX}${tag}\b`).test(before);
  if (closesValue) return !opens(text, call as string);
  const dsml = DSML_ENDING.exec(text);
  return dsml !== null && !opens(text.slice(0, dsml.index), dsml[1] as string);
}
