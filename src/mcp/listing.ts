import { isObject } from "../base/json.js";
import { type SchemaNote, schemaNote } from "../base/notes.js";
import { clip, messageOf, quote } from "../base/text.js";
import { hasName } from "../tool/parse.js";

/** What a server listed. Its entries are as they came, so any of them may be malformed. */
export interface Listing {
  tools: unknown[];
  /** The server may have tools that are not among these. */
  isPartial: boolean;
  problem?: SchemaNote;
}

const MAX_PAGES = 1_000;

/** Reads every page of `tools/list`. It never rejects. */
export async function listPages(
  fetchPage: (params: { cursor?: string }) => Promise<unknown>,
  explain = messageOf,
): Promise<Listing> {
  const tools: unknown[] = [];
  const names = new Set<string>();
  const cursors = new Set<string>();
  try {
    for (let params = {}; ; ) {
      const { entries, cursor } = readPage(await fetchPage(params));
      const known = names.size;
      // A server that ignores the cursor sends its first page again, and those tools are no duplicates.
      const hasRepeats = cursors.size > 0 && cursor !== undefined;
      for (const entry of entries) if (!(hasRepeats && hasName(entry) && names.has(entry.name))) tools.push(entry);
      for (const entry of entries) if (hasName(entry)) names.add(entry.name);

      if (cursor === undefined) return { tools, isPartial: false };
      if (cursors.has(cursor)) return stopped(tools, false, `the cursor ${quote(cursor)} came twice`);
      if (cursors.add(cursor).size >= MAX_PAGES) {
        // A list that is still growing would use up the provider's room for the other servers' tools.
        return names.size > known
          ? stopped([], true, `it was still growing after ${MAX_PAGES} pages, so none of it is used`)
          : stopped(tools, false, `it had no end after ${MAX_PAGES} pages`);
      }
      params = { cursor };
    }
  } catch (error) {
    const where = cursors.size > 0 ? ` on page ${cursors.size + 1}` : "";
    const problem = schemaNote("list-failed", `tools/list failed${where}: ${clip(explain(error), 500)}`);
    return { tools, isPartial: true, problem };
  }
}

function readPage(page: unknown): { entries: unknown[]; cursor: string | undefined } {
  if (!isObject(page) || !Array.isArray(page.tools)) throw new Error('the result has no "tools" array.');
  const cursor = page.nextCursor ?? undefined;
  if (cursor !== undefined && typeof cursor !== "string") throw new Error('its "nextCursor" is not a string.');
  return { entries: page.tools, cursor };
}

function stopped(tools: unknown[], isPartial: boolean, reason: string): Listing {
  return { tools, isPartial, problem: schemaNote("cursor-loop", `Stopped reading tools/list: ${reason}.`) };
}
