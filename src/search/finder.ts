import { clip, messageOf, oneLine } from "../base/text.js";
import { namedKeys } from "../schema/children.js";
import { shapesOf } from "../schema/shapes.js";
import type { ParsedTool } from "../tool/parse.js";
import { type Embed, type EmbeddedTool, Embedder } from "./embeddings.js";
import { fuse } from "./order.js";
import { createRanker, type Ranker, type Searchable } from "./rank.js";

/** A tool as one conversation may see it, or `undefined` if it is not allowed there. */
export type View = (wireName: string) => ParsedTool | undefined;

/** The options of `search` that decide the ranking. */
export interface RankingOptions {
  /** Your embedding model. With it, a search also finds a tool that is described in other words than the query's. */
  embed?: Embed | undefined;
  /** How much the model's ranking counts, where that by words counts 1. The default, 1.25, suits a small model. */
  embedWeight?: number | undefined;
}

/** What a search came to. */
export interface Found {
  /** Best first, as the view gives them. */
  tools: ParsedTool[];
  /** Why the embedding model had no say, if it failed. */
  failure?: string;
}

const EMBED_WEIGHT = 1.25;
/** How much of each ranking is fused. A later place would add next to nothing, and costs time. */
const FUSED_PLACES = 100;

/** The index of one list of tools, for all the conversations that use it. It is built by the first search. */
export class Finder {
  readonly #tools: readonly ParsedTool[];
  readonly #embedder: Embedder | undefined;
  readonly #embedWeight: number;
  #ranker: Ranker | undefined;
  #embedded: EmbeddedTool[] | undefined;

  /** Tools that have not changed since `earlier` keep their vectors. */
  constructor(
    tools: readonly ParsedTool[],
    { embed, embedWeight = EMBED_WEIGHT }: RankingOptions = {},
    earlier?: Finder,
  ) {
    this.#tools = tools;
    this.#embedder = earlier ? earlier.#embedder : embed && new Embedder(embed);
    this.#embedWeight = embedWeight;
  }

  /** The best tools by their words alone. */
  search(query: string, limit: number, view: View): ParsedTool[] {
    const { named, matching } = this.#rank(query);
    return firstAllowed([named, matching], limit, view);
  }

  /** The best tools by their words and, given an embedding model, their meaning. Whatever the model does, it resolves. */
  async find(query: string, limit: number, view: View, signal?: AbortSignal): Promise<Found> {
    const embedder = this.#embedder;
    if (!embedder) return { tools: this.search(query, limit, view) };

    this.#embedded ??= embedder.track(this.#tools);
    let similar: Iterable<string>;
    try {
      similar = await embedder.rank(query, this.#embedded, view, signal);
    } catch (error) {
      return { tools: this.search(query, limit, view), failure: clip(oneLine(messageOf(error)), 300) };
    }
    const { named, matching } = this.#rank(query);
    const head = (ranking: Iterable<string>): string[] =>
      firstAllowed([ranking], Math.max(limit, FUSED_PLACES), view).map(({ wireName }) => wireName);
    const fused = fuse({ names: head(matching), weight: 1 }, { names: head(similar), weight: this.#embedWeight });
    return { tools: firstAllowed([named, fused], limit, view) };
  }

  #rank(query: string): ReturnType<Ranker> {
    this.#ranker ??= createRanker(this.#tools.map(searchableOf));
    return this.#ranker(query);
  }
}

function searchableOf(tool: ParsedTool): Searchable {
  const { override, document } = tool.policy;
  const properties = [...new Set(shapesOf(document.root).flatMap(namedKeys))];
  return { ...tool, keywords: override.keywords, properties };
}

/** Reads the rankings one after the other, and no further than it must. */
function firstAllowed(rankings: Iterable<string>[], limit: number, view: View): ParsedTool[] {
  const tools = new Map<string, ParsedTool>();
  for (const ranking of rankings) {
    for (const wireName of ranking) {
      if (tools.size >= limit) break;
      const tool = view(wireName);
      if (tool) tools.set(wireName, tool);
    }
  }
  return [...tools.values()];
}
