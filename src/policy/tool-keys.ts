// How `overrides`, `pinned`, `allow` and `fixed` name tools: "server/name" or "name", with `*` for any run of characters.

import { type Note, schemaNote, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";

export interface ToolName {
  server?: string | undefined;
  name: string;
}

/**
 * With named servers, a key's server and name are matched separately, and a key with no `/` matches the name alone, so
 * that no tool can pass for another server's. `servers` tells where to split a key for a server with a `/` in its name.
 */
export function toolMatcher(key: string, servers: readonly string[] = []): (tool: ToolName) => boolean {
  const spelledOut = servers.filter((server) => key.startsWith(`${server}/`));
  const slash = Math.max(key.indexOf("/"), ...spelledOut.map(({ length }) => length));
  const fitsWhole = globMatcher(key);
  if (slash < 0) return ({ name }) => fitsWhole(name);
  const [fitsServer, fitsName] = [globMatcher(key.slice(0, slash)), globMatcher(key.slice(slash + 1))];
  return ({ server, name }) => (server === undefined ? fitsWhole(name) : fitsServer(server) && fitsName(name));
}

/** Not a regular expression, which a server's long name could make backtrack. */
function globMatcher(glob: string): (text: string) => boolean {
  const [first = "", ...middle] = glob.split("*");
  const last = middle.pop();
  if (last === undefined) return (text) => text === glob;
  if (last === "" && middle.length === 0) return (text) => text.startsWith(first);
  return (text) => {
    if (!text.startsWith(first)) return false;
    let end = first.length;
    for (const part of middle) {
      const at = text.indexOf(part, end);
      if (at < 0) return false;
      end = at + part.length;
    }
    return text.length - last.length >= end && text.endsWith(last);
  };
}

/** Entries by key, with the one that wins last: an exact key beats a glob, and otherwise the more literal one does. */
export function bySpecificity<Value>(entries: Readonly<Record<string, Value>>): [string, Value][] {
  const isExact = (key: string): number => Number(!key.includes("*"));
  const literals = (key: string): number => key.replaceAll("*", "").length;
  return Object.entries(entries).sort(
    ([first], [second]) => isExact(first) - isExact(second) || literals(first) - literals(second),
  );
}

/** The note on a key in `option` that names no tool. */
export function unmatchedKey(key: string, option: string): Note {
  return toNote(undefined, key, schemaNote("option-unmatched", `${quote(key)} in ${option} matches no tool.`));
}
