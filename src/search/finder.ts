import { clip, oneLine, quote } from "../base/text.js";
import { shapesOf } from "../schema/shapes.js";
import type { ParsedTool } from "../tool/parse.js";
import { createRanker } from "./rank.js";
import { listNames } from "./search-tool.js";
import { propertyNames, signatureOf } from "./signature.js";

/** A tool in brief. It is made from the original schema, so it is the same on every provider. */
export interface Card<Server = string | undefined> {
  server?: Server;
  name: string;
  wireName: string;
  /** Two lines: the wire name with a typed signature, and the description's opening. */
  text: string;
}

/** Finds tools by a few words. */
export interface Finder {
  find(query: string, limit: number): Card[];
  /** What to tell a model whose query found nothing. */
  advice(query: string): string;
}

const MAX_OPENING_LENGTH = 200;

/** The index is built on the first search. */
export function createFinder(tools: readonly ParsedTool[], servers: readonly string[]): Finder {
  let rank: ReturnType<typeof createRanker> | undefined;
  return {
    find(query, limit) {
      rank ??= createRanker(
        tools.map((tool) => ({ ...tool, properties: propertyNames(shapesOf(tool.policy.document.root)) })),
      );
      return rank(query, limit).map((index) => cardOf(tools[index] as ParsedTool));
    },
    advice(query) {
      const opening = query.trim() ? `No tool matches ${quote(oneLine(query))}.` : "The query is empty.";
      const [what, names] =
        servers.length > 0 ? ["a server's", servers] : ["a tool's", tools.map(({ wireName }) => wireName)];
      return `${opening} Try a few words for the action and its object, or ${what} name: ${listNames(names)}.`;
    },
  };
}

/** Only a wire name ever starts a line, and a server's text never ends one, so no card can pass for another. */
function cardOf({ server, name, wireName, title, description, policy }: ParsedTool): Card {
  const opening = clip(oneLine((description || title || "").slice(0, 50 * MAX_OPENING_LENGTH)), MAX_OPENING_LENGTH);
  const text = `${wireName}(${signatureOf(policy.document.root)})${opening && `\n  // ${opening}`}`;
  return server === undefined ? { name, wireName, text } : { server, name, wireName, text };
}
