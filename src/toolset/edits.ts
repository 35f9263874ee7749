// The history keeps a call as the model wrote it. If the application changed it, a line after the result says how.

import { refuse } from "../arguments/refusal.js";
import { fnv1a } from "../base/hash.js";
import { canonicalJson, getOwn, type JsonObject, mapValues } from "../base/json.js";
import { clip } from "../base/text.js";
import { forcedToJson } from "../catalog/tool-info.js";
import { rootKeysOf } from "../schema/properties.js";
import { type AllowedTool, problemsWith, withFixedValues } from "../tool/recheck.js";
import { locate, locator } from "../wire/codec.js";
import type { Call, ToolCall } from "./call.js";

type Checksums = NonNullable<ToolCall["checksums"]>;

/** An application may put in a credential that the model must not learn. */
const SECRET_KEY =
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|cookie|auth(?:orization)?|(?:api|access|private|secret)[_-]?key)$/i;

const MAX_VALUE_LENGTH = 500;

/** Calls are stored with it, so what it gives for a value must never change. */
function checksumOf(value: unknown): number | undefined {
  return value === undefined ? undefined : fnv1a(canonicalJson(forcedToJson(value)));
}

/** For a call that is handed to the application, which may edit it before it is run. */
export function withChecksums(call: Call): Call {
  return call.ok && !call.search ? { ...call, checksums: checksumsBefore(call) } : call;
}

/** Of the model's own arguments. Each key of a person's `edit` has an entry too, so that the model is told of all. */
export function checksumsBefore(call: ToolCall, edit: JsonObject = {}): Checksums {
  return { ...mapValues(edit, () => undefined), ...(call.checksums ?? mapValues(call.arguments, checksumOf)) };
}

/** In the model's terms, so without fixed values. An undeclared key that the application added is its own business. */
export function describeEdit({ shown, fixed }: AllowedTool, before: Checksums, ran: JsonObject): string | undefined {
  const declared = rootKeysOf(shown.policy.document.root);
  const changes = Object.keys({ ...before, ...ran }).flatMap((key) => {
    const value = getOwn(ran, key);
    const isKnown = (declared.has(key) || Object.hasOwn(before, key)) && !Object.hasOwn(fixed, key);
    if (!isKnown || checksumOf(value) === getOwn(before, key)) return [];
    const { keys, spell } = locate(shown.conversion.codec, [key], {});
    const name = JSON.stringify(keys.join("."));
    if (value === undefined) return `${name} was removed`;
    const text = JSON.stringify(forcedToJson(value), (inner, part) =>
      SECRET_KEY.test(inner || key) ? "(hidden)" : part,
    );
    return clip(`${name}:${JSON.stringify(spell(JSON.parse(text)))}`, MAX_VALUE_LENGTH);
  });
  return changes.length > 0 ? clip(`[The call was edited before it ran: ${changes.join(", ")}]`, 2_000) : undefined;
}

/** A person's arguments come from outside the program, so the schema judges all their keys, as it does a model's. */
export function faultInDecision(tool: AllowedTool, edit: JsonObject): string | undefined {
  const problems = problemsWith(tool, withFixedValues(tool, edit));
  if (problems.length === 0) return undefined;
  return `The call was edited by a person. ${refuse(problems, locator(tool.shown.conversion.codec, {})).message}`;
}
