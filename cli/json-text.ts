import { getOwn, isContainer, isObject } from "../src/base/json.js";

/** The text of each element or property of a valid JSON array or object, by index or key. */
export function partsOf(json: string): Map<string, string> {
  const parts = new Map<string, string>();
  let [depth, start, isInString] = [0, 0, false];
  let key: string | undefined;
  for (const { 0: mark, index } of json.matchAll(/\\.|["[\]{}:,]/g)) {
    if (mark === '"') isInString = !isInString;
    if (isInString || mark === '"') continue;
    if (mark === "[" || mark === "{") {
      if (++depth === 1) start = index + 1;
      continue;
    }
    if (depth === 1) {
      const part = json.slice(start, index).trim();
      if (mark === ":") key = JSON.parse(part);
      else if (part) parts.set(key ?? String(parts.size), part);
      start = index + 1;
    }
    if (mark === "]" || mark === "}") depth--;
  }
  return parts;
}

/** The JSON text of `value`. What it still shares with `parsed` is copied from `json`, so no number there is rounded. */
export function respell(value: unknown, parsed: unknown, json: string | undefined): string {
  if (json !== undefined && value === parsed) return json;
  if (json === undefined || !isContainer(value) || !isContainer(parsed)) return JSON.stringify(value);
  const parts = partsOf(json);
  const earlier = parsed as Record<string, unknown>;
  const spell = (child: unknown, key: string): string => respell(child, getOwn(earlier, key), parts.get(key));
  if (!isObject(value)) return `[${value.map((child, index) => spell(child, String(index)))}]`;
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  return `{${entries.map(([key, child]) => `${JSON.stringify(key)}:${spell(child, key)}`)}}`;
}
