import { isContainer, type JsonObject } from "../../src/base/json.js";

/** A copy with each string changed. What holds no change stays the same object. `enters` can keep it out of a key. */
export function mapStrings<Value>(
  value: Value,
  change: (text: string, key: string) => string,
  enters = (_key: string): boolean => true,
  depth = 0,
): Value {
  if (!isContainer(value) || depth > 100) return value;
  let copy: JsonObject | undefined;
  for (const [key, child] of Object.entries(value)) {
    const isEntered = Array.isArray(value) || enters(key);
    const next =
      typeof child === "string" ? change(child, key) : isEntered ? mapStrings(child, change, enters, depth + 1) : child;
    if (next === child) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as JsonObject;
    copy[key] = next;
  }
  return (copy ?? value) as Value;
}
