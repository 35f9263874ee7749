import { termsOf } from "./terms.js";

/** The verbs that tools and people use for one act. A word has one line, here or in `THINGS`. */
const ACTS = [
  "get fetch retrieve read show view display list obtain load download",
  "search find lookup query locate discover browse",
  "create add make new generate insert build",
  "update edit modify change alter set patch",
  "delete remove erase destroy drop discard clear purge",
  "write save store persist export",
  "run execute invoke launch start trigger",
  "stop cancel abort kill terminate halt",
  "send post publish submit share",
  "copy duplicate clone",
  "move rename relocate transfer",
  "open navigate visit go",
  "convert transform",
  "merge combine join",
  "check verify validate test",
  "calculate compute",
  "analyze analyse analysis inspect examine evaluate assess",
  "summarize summarise summary",
  "recommend suggest",
  "scrape crawl extract",
  "buy purchase shop order",
  "book reserve",
];

/** The names that software has for one thing. Words of a single trade are left to an override's `keywords`. */
const THINGS = [
  "folder directory dir",
  "document doc",
  "spreadsheet sheet",
  "presentation slide deck",
  "image picture photo",
  "video movie film",
  "chart graph plot diagram",
  "article paper",
  "website webpage site web",
  "url link",
  "email mail",
  "message chat",
  "issue ticket bug",
  "task todo",
  "error exception failure",
  "database db",
  "configuration config",
  "calendar schedule",
  "meeting event appointment",
  "user member account",
  "price cost",
  "latest recent current newest",
];

/**
 * Words that fit a request for anything. A catalog is too small to show that they are common: where one tool says
 * `comprehensive`, the word would count as much as `invoice`.
 */
const VAGUE_WORDS = [
  // Asking
  "hello hey hi thanks kindly want need like love wish hope wonder curious interested prefer appreciate",
  "ask tell know think feel understand explain consider look seek see try help assist guidance",
  // Verbs that take their meaning from their object
  "use give provide support offer allow enable ensure include involve focus let come take keep say got",
  // Praise and degree
  "good better best great nice amazing excellent perfect ideal suitable appropriate relevant popular reliable accurate",
  "comprehensive thorough extensive entire whole overall wide diverse various different unique",
  "specific particular main certain possible potential available able simple easy quick",
  // Nouns for anything
  "tool thing way kind type range option variety lot bit aspect idea example purpose information info detail insight overview one",
  // Fillers
  "based related regarding actually now already always ever even still well maybe perhaps especially exactly simply",
];

/** An act is named by many tools, so its object says more about which one is wanted. */
const ACT_WEIGHT = 0.6;
const VAGUE_WEIGHT = 0.35;

let synonyms: Map<string, string> | undefined;
let weights: Map<string, number> | undefined;

/** The one term that stands for this term and its synonyms: that of `delete` for that of `remove`. */
export function synonymOf(term: string): string {
  synonyms ??= new Map(
    [...ACTS, ...THINGS].map(termsOf).flatMap((terms) => terms.map((each) => [each, terms[0] as string] as const)),
  );
  return synonyms.get(term) ?? term;
}

/** How much a query's term says about the tool that is wanted, whatever the catalog: 1 for most, less for the vague. */
export function weightOf(term: string): number {
  weights ??= new Map([...weighted(ACTS, ACT_WEIGHT), ...weighted(VAGUE_WORDS, VAGUE_WEIGHT)]);
  return weights.get(term) ?? 1;
}

/** Whether a term is a verb that tools are named by. */
export const isAct = (term: string): boolean => weightOf(term) === ACT_WEIGHT;

function weighted(lines: string[], weight: number): [term: string, weight: number][] {
  return lines.flatMap(termsOf).map((term) => [term, weight]);
}
