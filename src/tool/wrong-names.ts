// What a model writes where a tool's name belongs.
//   "functions.get_tide<|channel|>commentary"  →  get_tide;   "get_tides"  →  refused, with a suggestion

import { lettersOf } from "../arguments/repairs/keys.js";
import { TAG_PREFIX, TOKEN_BAR } from "../base/template-tags.js";
import type { ParsedTool } from "./parse.js";

/** Longer than any wire name with a slip in it. */
const MAX_NAME_LENGTH = 200;
const MAX_TYPOS = 2;

/** A chat template's tokens with the channel that they name, or closing tags, up to the end. */
const TEMPLATE_ENDING = new RegExp(
  String.raw`(?:\s*(?:<${TOKEN_BAR}[^|｜‖<>]+${TOKEN_BAR}>\w*|</${TAG_PREFIX}\w+>))+$`,
);

/** The name without the spaces, the namespace and the template tokens that parsers leave around it. */
export function trimName(name: string): string {
  if (name.length > MAX_NAME_LENGTH) return name;
  return name
    .trim()
    .replace(/^functions\./, "")
    .replace(TEMPLATE_ENDING, "");
}

/** The wire name that is nearest to a wrong one, if any is near. It is only ever suggested. */
export function nearestName(name: string, tools: Iterable<ParsedTool>): string | undefined {
  const written = lettersOf(trimName(name.slice(0, MAX_NAME_LENGTH)).split(/[<({]/)[0] as string);
  let [nearest, least] = [undefined as string | undefined, Math.min(MAX_TYPOS, written.length >> 2) + 1];
  for (const tool of tools) {
    for (const known of [tool.wireName, tool.name].map(lettersOf)) {
      const typos = Math.abs(known.length - written.length) < least ? editDistance(known, written) : least;
      if (typos < least && known) [nearest, least] = [tool.wireName, typos];
    }
  }
  return nearest;
}

function editDistance(first: string, second: string): number {
  let row = Array.from({ length: second.length + 1 }, (_, index) => index);
  for (const [line, letter] of [...first].entries()) {
    const next = [line + 1];
    for (const [at, other] of [...second].entries()) {
      const replaced = (row[at] as number) + Number(letter !== other);
      next.push(Math.min(replaced, (row[at + 1] as number) + 1, (next[at] as number) + 1));
    }
    row = next;
  }
  return row.at(-1) as number;
}
