// The history keeps a call as the model wrote it. If the application changed it, a line after the result says how.

import { canonicalJson, getOwn, type JsonObject } from "../base/json.js";
import { clip } from "../base/text.js";
import { rootKeysOf } from "../schema/properties.js";
import { encodeArguments } from "../tool/decode.js";
import type { AllowedTool } from "../tool/recheck.js";

/** An application may put in a credential that the model must not learn. */
const SECRET_KEY =
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|cookie|auth(?:orization)?|(?:api|access|private|secret)[_-]?key)$/i;

const MAX_VALUE_LENGTH = 500;

/** In the model's terms, so without fixed values. An undeclared key that the application added is its own business. */
export function describeEdit({ shown }: AllowedTool, asked: JsonObject, ran: JsonObject): string | undefined {
  const declared = rootKeysOf(shown.policy.document.root);
  const known = Object.entries(ran).filter(([key]) => declared.has(key) || Object.hasOwn(asked, key));
  const [before, after] = [asked, Object.fromEntries(known)].map((args) => encodeArguments(shown, args));
  const changes = Object.keys({ ...before, ...after }).flatMap((key) => {
    const value = getOwn(after, key);
    if (canonicalJson(getOwn(before, key)) === canonicalJson(value)) return [];
    if (value === undefined) return `${JSON.stringify(key)} was removed`;
    const text = JSON.stringify({ [key]: value }, (name, part) => (SECRET_KEY.test(name) ? "(hidden)" : part));
    return clip(text.slice(1, -1), MAX_VALUE_LENGTH);
  });
  return changes.length > 0 ? clip(`[The call was edited before it ran: ${changes.join(", ")}]`, 2_000) : undefined;
}
