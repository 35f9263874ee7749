import { cached } from "../base/cache.js";
import { clip, oneLine } from "../base/text.js";
import type { ParsedTool } from "../tool/parse.js";
import { signatureOf } from "./signature.js";

/** A tool in brief. It is made from the original schema, so it is the same on every provider. */
export interface Card<Server = string | undefined> {
  server?: Server;
  name: string;
  wireName: string;
  /** Two lines: the wire name with a typed signature, and the description's opening. */
  text: string;
}

const MAX_OPENING_LENGTH = 200;

/** Only a wire name ever starts a line, and a server's text never ends one, so no card can pass for another. */
const textOf = cached(({ wireName, title, description, policy }: ParsedTool): string => {
  const opening = clip(oneLine((description || title || "").slice(0, 50 * MAX_OPENING_LENGTH)), MAX_OPENING_LENGTH);
  return `${wireName}(${signatureOf(policy.document.root)})${opening && `\n  // ${opening}`}`;
});

/** A new card each time, which the caller may change. Its text is written once for each object that it is given. */
export function cardOf(tool: ParsedTool): Card {
  const { server, name, wireName } = tool;
  return { ...(server !== undefined && { server }), name, wireName, text: textOf(tool) };
}
