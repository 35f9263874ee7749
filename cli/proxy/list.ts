import { isObject } from "../../src/base/json.js";
import { schemaNote, toNote } from "../../src/base/notes.js";
import { joinText } from "../../src/base/text.js";
import type { GuardSettings } from "../../src/mcp/guard/guard.js";
import type { Message } from "../../src/mcp/guard/message.js";
import { Catalog } from "../../src/toolset/catalog.js";
import type { Conversion } from "../../src/wire/convert.js";

const TOO_DEEP = schemaNote("tool-too-large", "Left out: it is nested too deep to be passed on.");

/**
 * Puts an answer to `tools/list` into the dialect that `settings` convert to. A conversion depends on its tool alone, so
 * the guard's own catalog holds the inverse of each.
 */
export function convertList(message: Message, settings: GuardSettings): Message {
  const { result } = message;
  if (!isObject(result) || !Array.isArray(result.tools)) return message;
  const catalog = new Catalog(result.tools, settings);
  catalog.leftOut.forEach(settings.report);
  const tools = catalog.tools.flatMap(({ source, name, description, readingNotes, conversion }) => {
    const { schema, addendum, notes } = conversion as Conversion;
    const isWritable = canBeWritten(source);
    for (const found of isWritable ? [...readingNotes, ...notes] : [TOO_DEEP])
      settings.report(toNote(undefined, name, found));
    return isWritable ? [{ ...source, description: joinText(description, addendum), inputSchema: schema }] : [];
  });
  return { ...message, result: { ...result, tools } };
}

/** `JSON.stringify` overflows the stack on what `JSON.parse` took, and one such `outputSchema` must not cost the list. */
function canBeWritten(tool: unknown): boolean {
  try {
    return JSON.stringify(tool) !== undefined;
  } catch {
    return false;
  }
}
