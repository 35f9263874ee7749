import { fnv1a } from "../base/hash.js";
import { isWireName } from "../base/wire-name.js";

const MAX_STEM_LENGTH = 64 - "_12345678".length;
const MIN_SERVER_LENGTH = 12;

/**
 * The name that a model calls a tool by. Users store it in conversations, so it depends on the server and the name
 * alone, and what this gives for a pair must never change.
 */
export function wireNameOf(server: string | undefined, name: string): string {
  const joined = joinNames(server, name);
  const isAmbiguous = server !== undefined && (server.includes("__") || server.endsWith("_"));
  if (isWireName(joined) && !isAmbiguous) return joined;

  // The tool's own name tells the model more, so a long server name gives way first.
  const room = Math.max(MIN_SERVER_LENGTH, MAX_STEM_LENGTH - "__".length - name.length);
  const stem = joinNames(server?.slice(0, room), name.slice(0, MAX_STEM_LENGTH)).replace(/[^a-zA-Z0-9_-]+/g, "_");
  const lettered = /^[a-zA-Z]/.test(stem) ? stem : `tool_${stem}`;
  return `${lettered.slice(0, MAX_STEM_LENGTH)}_${hash(JSON.stringify([server ?? null, name]))}`;
}

/** A tool's wire name, unless it must change. */
export function joinNames(server: string | undefined, name: string): string {
  return server === undefined ? name : `${server}__${name}`;
}

function hash(text: string): string {
  return fnv1a(text).toString(16).padStart(8, "0");
}
