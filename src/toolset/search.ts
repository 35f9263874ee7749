import { requireKnownKeys, requireNames, requireOption } from "../base/errors.js";
import type { McpResult, RunContext } from "../base/mcp.js";
import { schemaNote, toNote } from "../base/notes.js";
import { SEARCH_TOOL_NAME } from "../base/wire-name.js";
import { textResult } from "../results/content.js";
import { type Card, cardOf } from "../search/card.js";
import type { View } from "../search/finder.js";
import { adviceOn, describeDefinitions, describeHits, describeRunnersUp } from "../search/reply.js";
import { DEFAULT_RESULTS, MAX_RESULTS, RUNNERS_UP } from "../search/search-tool.js";
import type { ParsedTool } from "../tool/parse.js";
import type { SearchCall } from "./call.js";
import type { Offer } from "./offer.js";
import type { FindOptions } from "./options.js";
import { FOUND } from "./reply.js";

/** Answers the model's search. The tools may be refreshed while it waits, hence `current`. */
export async function answerSearch(current: () => Offer, call: SearchCall, { signal }: RunContext): Promise<McpResult> {
  const { query, limit } = call.arguments;
  const { hits, runnersUp } = await lookUp(current, query, { limit, signal }, MAX_RESULTS);
  const offer = current();
  const found = hits.flatMap(({ wireName }) => (offer.use(wireName) && offer.get(wireName)?.shown) || []);
  const refused = hits.filter((hit) => !found.some(({ wireName }) => wireName === hit.wireName));
  const { search, call: pair } = offer.own;
  const onHits = pair ? describeDefinitions(found, pair.wireName) : describeHits(found, refused);
  // At the limit on tools, asking for more would be in vain.
  const onOthers = describeRunnersUp(refused.length > 0 ? [] : runnersUp, search?.wireName ?? SEARCH_TOOL_NAME);
  const paragraphs = hits.length === 0 ? [adviceOn(query, offer.allowed())] : [...onHits, ...onOthers];
  return { ...textResult(paragraphs.join("\n\n")), _meta: { [FOUND]: found.map(({ wireName }) => wireName) } };
}

/** The best cards by words alone, at once. */
export function searchCards(offer: Offer, query: string, options: Pick<FindOptions, "limit"> = {}): Card[] {
  requireKnownKeys(options, ["limit"], "search's options");
  requireQuery(query, options);
  return offer.catalog.finder.search(query, options.limit ?? DEFAULT_RESULTS, viewOf(offer)).map(cardOf);
}

/** The cards that the model's own search would show. */
export async function findCards(current: () => Offer, query: string, options: FindOptions = {}): Promise<Card[]> {
  requireKnownKeys(options, ["limit", "signal"], "find's options");
  requireQuery(query, options);
  return (await lookUp(current, query, options, Infinity)).hits.map(cardOf);
}

/** Loads tools by their keys or wire names, and gives those that are then on offer. */
export function loadKeys(offer: Offer, keys: readonly string[]): string[] {
  requireNames(keys ?? null, "load's keys");
  requireOption(
    offer.search !== "native",
    "With search.native, only the model's own search loads a tool. Use search.pinned instead.",
  );
  const wanted = keys.flatMap((key) => {
    const wireNames = [key, ...offer.catalog.matching([key]).map(({ wireName }) => wireName)].filter(viewOf(offer));
    return wireNames.length > 0 ? wireNames : [key];
  });
  return [...new Set(wanted)].filter((wireName) => offer.load(wireName, "load"));
}

/** What a search loads, and what it only names. A query of wire names gets just those tools, and needs no model. */
async function lookUp(
  current: () => Offer,
  query: string,
  { limit, signal }: FindOptions,
  maxHits: number,
): Promise<{ hits: ParsedTool[]; runnersUp: ParsedTool[] }> {
  const { finder } = current().catalog;
  const view: View = (wireName) => viewOf(current())(wireName);
  const named = toolsNamedBy(query, view);
  const count = Math.min(named.length || (limit ?? DEFAULT_RESULTS), limit ?? Infinity, maxHits);
  const { tools, failure } =
    named.length > 0
      ? { tools: [...new Set([...named, ...finder.search(query, count + RUNNERS_UP, view)])] }
      : await finder.find(query, count + RUNNERS_UP, view, signal);
  if (failure !== undefined) {
    const message = `A search matched words alone, since search.embed failed: ${failure}`;
    current().report(toNote(undefined, "*", schemaNote("embed-failed", message)));
  }
  return { hits: tools.slice(0, count), runnersUp: tools.slice(count, count + RUNNERS_UP) };
}

/** None, unless the query is wire names alone, in a list of any common style. */
function toolsNamedBy(query: string, view: View): ParsedTool[] {
  const words = [...new Set(query.match(/[^\s,;"'`[\]]+/g))];
  return words.every(view) ? words.flatMap((word) => view(word) ?? []) : [];
}

/** An offer also knows the search tool, and tools that their server has withdrawn. Neither is to be found. */
function viewOf(offer: Offer): View {
  return (wireName) => offer.catalog.get(wireName) && offer.get(wireName)?.shown;
}

function requireQuery(query: unknown, { limit = DEFAULT_RESULTS }: FindOptions): void {
  requireOption(typeof query === "string", "The query must be a string.");
  requireOption(Number.isInteger(limit) && limit >= 1, "limit must be a whole number, 1 or more.");
}
