// The arguments lie one level down.
//   { name: "get_tide", arguments: { harbour: "Oban" } }  →  { harbour: "Oban" }

import { getOwn, isObject, type JsonObject } from "../../base/json.js";
import { rootKeysOf } from "../../schema/properties.js";
import type { CallContext } from "../context.js";
import { wireKey } from "../expectation.js";
import { bareKey } from "./keys.js";
import { splitPath } from "./paths.js";
import { parseExactly } from "./values.js";

/** The keys that calls and schemas keep their arguments under, in one API or another. */
export const WRAPPER_KEYS: readonly string[] = ["arguments", "input", "parameters", "params", "args", "properties"];

/**
 * The object that holds the real arguments, as the model wrote it, or `undefined`. `normalized` decides, so that a
 * placeholder beside the wrapper does not hide it until a second pass.
 */
export function unwrapArguments(
  written: JsonObject,
  normalized: JsonObject,
  context: CallContext,
): JsonObject | undefined {
  const declared = rootKeysOf(context.policy.document.root);
  const isEcho = (key: string): boolean =>
    (key === "type" && normalized.type === "object") ||
    ((key === "name" || !declared.has(key)) && context.toolNames.includes(normalized[key] as string));
  const [wrapper, another] = Object.keys(normalized).filter((key) => !isEcho(key));
  if (wrapper === undefined || another !== undefined || declared.has(wrapper) || !WRAPPER_KEYS.includes(wrapper)) {
    return undefined;
  }
  const value = getOwn(written, wrapper);
  const inside = typeof value === "string" ? parseExactly(value) : value;
  if (!isObject(inside)) return undefined;
  const names = new Set(
    Object.keys(inside)
      .flatMap((key) => [key, ...splitPath(key).map(({ head }) => head)])
      .map(bareKey),
  );
  const isInside = (key: string): boolean =>
    names.has(bareKey(key)) || names.has(bareKey(wireKey("", key, context.locate)));
  return [...declared].some(isInside) ? inside : undefined;
}
