// How many tools one request may hold.

import { cached } from "../base/cache.js";
import { ToolwireError } from "../base/errors.js";
import { type Note, SchemaError, schemaNote, toNote } from "../base/notes.js";
import type { Catalog } from "../catalog/catalog.js";
import { converted } from "../catalog/conversions.js";
import type { Provider } from "../profile/profile.js";
import type { ConvertedTool } from "../tool/convert.js";

/** What an envelope and its flags add to a definition, at most. */
const ENVELOPE_BYTES = 100;
/** Kept free for the toolset's own tools and the application's. */
const SPARE_BYTES = 50_000;

const bytesOf = cached((tool: ConvertedTool) => new TextEncoder().encode(JSON.stringify(tool.definition)).length);

/** Throws `too-many-tools` if the provider would refuse a request with these tools. */
export function requireRoom(provider: Provider, listed: ConvertedTool[], deferred: ConvertedTool[]): void {
  const { name, dialect, envelope, maxToolBytes } = provider;
  const requireAtMost = (limit = Infinity, count: number, what: string): void => {
    if (count <= limit) return;
    const message = `${name} takes ${limit} ${what} at most, and this request would have ${count}. Offer fewer, or use the search option and pin only a few.`;
    throw new ToolwireError("too-many-tools", message);
  };
  requireAtMost(envelope.native?.deferred?.maxTools, deferred.length, "deferred tools");
  requireAtMost(dialect.maxTools, listed.length, "tools");
  if (maxToolBytes) requireAtMost(maxToolBytes, sizeOf([...listed, ...deferred]), "bytes of tools");
}

/** Where the provider's documents disagree on its limit. */
export function notesOnRoom({ name, dialect: { maxTools, safeTools = Infinity } }: Provider, count: number): Note[] {
  const message = `${count} tools are within ${name}'s limit of ${maxTools}, but one of its documents says ${safeTools}.`;
  return count > safeTools ? [toNote(undefined, "*", schemaNote("tool-limit", message))] : [];
}

/** Whether a request has room for the whole catalog as deferred tools. */
export const canDeferAll = cached((provider: Provider) =>
  cached(({ everListed }: Catalog): boolean => {
    if (everListed.size > (provider.envelope.native?.deferred?.maxTools ?? 0)) return false;
    const all = Array.from(everListed.values(), (tool) => converted(tool, provider));
    const tools = all.filter((tool): tool is ConvertedTool => !(tool instanceof SchemaError));
    return sizeOf(tools) + tools.length * ENVELOPE_BYTES + SPARE_BYTES <= (provider.maxToolBytes ?? Infinity);
  }),
);

function sizeOf(tools: ConvertedTool[]): number {
  return tools.reduce((sum, tool) => sum + bytesOf(tool), 0);
}
