import type { Change } from "../base/diagnostics.js";
import { childPointer, type JsonObject } from "../base/json.js";
import { rootKeysOf } from "../schema/properties.js";
import type { Schema } from "../schema/schema.js";
import { lettersOf } from "./repairs/keys.js";
import { WRAPPER_KEYS, wrappedObject } from "./repairs/wrapper.js";

/**
 * The arguments without any undeclared key that a lenient server could take for a fixed one: in any spelling, or inside
 * a wrapper. `root` is the schema that the model knows, and `spellings` are the fixed keys as `lettersOf` gives them.
 */
export function withoutHiddenKeys(
  args: JsonObject,
  root: Schema,
  spellings: ReadonlySet<string>,
  changes: Change[] = [],
): JsonObject {
  const declared = rootKeysOf(root);
  const strip = (object: JsonObject, path: string): JsonObject => {
    const entries = Object.entries(object).flatMap(([key, value]) => {
      if (declared.has(key)) return [[key, value]];
      if (spellings.has(lettersOf(key) || key)) {
        changes.push({ path: childPointer(path, key), code: "fixed-removed", from: value });
        return [];
      }
      const inside = WRAPPER_KEYS.includes(key) ? wrappedObject(value) : undefined;
      const earlier = changes.length;
      const stripped = inside && strip(inside, childPointer(path, key));
      return [[key, changes.length > earlier ? stripped : value]];
    });
    return Object.fromEntries(entries);
  };
  return strip(args, "");
}
