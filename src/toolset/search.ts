import { requireKnownKeys, requireNames, requireOption } from "../base/errors.js";
import type { McpResult, RunContext } from "../base/mcp.js";
import { schemaNote, toNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import { unmatchedKey } from "../policy/tool-keys.js";
import { textResult } from "../results/content.js";
import { type Card, cardOf } from "../search/card.js";
import type { View } from "../search/finder.js";
import { adviceOn, describeHits, describeRunnersUp } from "../search/reply.js";
import { DEFAULT_RESULTS, MAX_RESULTS, RUNNERS_UP } from "../search/search-tool.js";
import type { ParsedTool } from "../tool/parse.js";
import { FOUND } from "./answer.js";
import type { SearchCall } from "./call.js";
import type { Session } from "./session.js";

/** The options of `toolset.find`. */
export interface FindOptions {
  /** How many cards to give at most. */
  limit?: number | undefined;
  /** Once it aborts, the search waits for `embed` no longer, and answers by words alone. */
  signal?: AbortSignal | undefined;
}

/** Answers the model's search, and loads the hits. The tools may be refreshed while it waits, hence `current`. */
export async function runSearch(current: () => Session, call: SearchCall, { signal }: RunContext): Promise<McpResult> {
  const { query, limit } = call.arguments;
  const { hits, runnersUp } = await lookUp(current, query, { limit, signal }, MAX_RESULTS);
  const session = current();
  const loaded = hits.filter((hit) => session.load(hit));
  const refused = hits.filter((hit) => !loaded.includes(hit));
  const { searchName } = session.shared;
  const paragraphs =
    hits.length === 0
      ? [adviceOn(query, session.allowed)]
      : // At the limit on tools, asking for more would be in vain.
        [...describeHits(loaded, refused), ...describeRunnersUp(refused.length > 0 ? [] : runnersUp, searchName)];
  return { ...textResult(paragraphs.join("\n\n")), _meta: { [FOUND]: loaded.map(({ wireName }) => wireName) } };
}

/** `toolset.search`. */
export function searchCards(session: Session, query: string, options: Pick<FindOptions, "limit"> = {}): Card[] {
  requireKnownKeys(options, ["limit"], "search's options");
  requireQuery(query, options);
  return session.shared.finder.search(query, options.limit ?? DEFAULT_RESULTS, viewOf(session)).map(cardOf);
}

/** `toolset.find`. */
export async function findCards(current: () => Session, query: string, options: FindOptions = {}): Promise<Card[]> {
  requireKnownKeys(options, ["limit", "signal"], "find's options");
  requireQuery(query, options);
  return (await lookUp(current, query, options, Infinity)).hits.map(cardOf);
}

/** `toolset.load`. */
export function loadKeys(session: Session, keys: readonly string[]): string[] {
  requireNames(keys ?? null, "load's keys");
  const { catalog, provider, isNative } = session.shared;
  requireOption(!isNative, "With search.native, only the model's own search loads a tool. Use search.pinned instead.");
  const view = viewOf(session);
  const wanted = keys.flatMap((key) => {
    const wireNames = [key, ...catalog.matching([key]).map(({ wireName }) => wireName)].filter(view);
    if (wireNames.length === 0) session.report(unmatchedKey(key, "load"));
    return wireNames;
  });
  return [...new Set(wanted)].filter((wireName) => {
    if (session.load({ wireName })) return true;
    const message = `${quote(wireName)} is not loaded: ${provider.name} takes no more tools.`;
    session.report(toNote(undefined, wireName, schemaNote("tool-limit", message)));
    return false;
  });
}

/** What a search loads, and what it only names. A query of wire names gets just those tools, and needs no model. */
async function lookUp(
  current: () => Session,
  query: string,
  { limit, signal }: FindOptions,
  maxHits: number,
): Promise<{ hits: ParsedTool[]; runnersUp: ParsedTool[] }> {
  const { finder } = current().shared;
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

/** A session also knows the search tool, and tools that their server has withdrawn. Neither is to be found. */
function viewOf(session: Session): View {
  return (wireName) => session.shared.catalog.get(wireName) && session.get(wireName);
}

function requireQuery(query: unknown, { limit = DEFAULT_RESULTS }: FindOptions): void {
  requireOption(typeof query === "string", "The query must be a string.");
  requireOption(Number.isInteger(limit) && limit >= 1, "limit must be a whole number, 1 or more.");
}
