import type { Change } from "../base/diagnostics.js";
import { childPointer, isObject, type JsonObject } from "../base/json.js";
import { firstRoundedNumber, nestsDeeperThan, parseOrUndefined } from "../base/json-text.js";
import { MAX_DEPTH } from "../base/limits.js";
import { rootKeysOf } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import { lettersOf } from "./repairs/keys.js";
import { splitPath } from "./repairs/paths.js";
import { WRAPPER_KEYS } from "./repairs/wrapper.js";

/**
 * The arguments without any undeclared key that a lenient server could take for a fixed one: in any spelling, as a path
 * into it, or inside a wrapper. `root` is the schema that the model knows, and `spellings` are the fixed keys as `lettersOf` gives them.
 */
export function withoutHiddenKeys(
  args: JsonObject,
  root: Schema,
  spellings: ReadonlySet<string>,
  changes: Change[] = [],
): JsonObject {
  const declared = rootKeysOf(root);
  const isHidden = (key: string): boolean =>
    [key, ...splitPath(key).map(({ head }) => head)].some(
      (name) => !declared.has(name) && spellings.has(lettersOf(name) || name),
    );
  const strip = (object: JsonObject, path: string, room: number): JsonObject => {
    const entries = Object.entries(object).flatMap(([key, value]) => {
      if (declared.has(key)) return [[key, value]];
      const at = childPointer(path, key);
      const kept = isHidden(key) ? undefined : WRAPPER_KEYS.includes(key) ? stripWrapper(value, at, room - 1) : value;
      if (kept === undefined && value !== undefined) changes.push({ path: at, code: "fixed-removed", from: value });
      return kept === undefined ? [] : [[key, kept]];
    });
    return Object.fromEntries(entries);
  };
  // A wrapper goes as a whole if it is too deep to search, or if its text cannot be rewritten without loss.
  const stripWrapper = (value: unknown, path: string, room: number): unknown => {
    const text = typeof value === "string" && /^\s*\{/.test(value) ? value : undefined;
    if (text === undefined && !isObject(value)) return value;
    if (room < 1 || (text && nestsDeeperThan(text, room))) return undefined;
    const inside = text ? parseOrUndefined(text) : value;
    const earlier = changes.length;
    const stripped = isObject(inside) && strip(inside, path, room);
    if (changes.length === earlier) return value;
    return text && firstRoundedNumber(text) ? undefined : stripped;
  };
  return strip(args, "", MAX_DEPTH);
}
