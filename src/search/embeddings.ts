import { inTime, onAbort } from "../base/abort.js";
import { clip, oneLine, wellFormed } from "../base/text.js";
import type { ParsedTool } from "../tool/parse.js";
import { bestFirst } from "./order.js";
import { spacedOut } from "./terms.js";
import { dotProduct, requireLength, unitVectors } from "./vectors.js";

/** An embedding model: one vector for each text, in order, as arrays of numbers or typed arrays. */
export type Embed = (texts: string[]) => PromiseLike<readonly ArrayLike<number>[]>;

/** A text, and its vector once a search has needed it. */
interface Embedding {
  readonly text: string;
  vector: Float32Array | undefined;
}

/** A tool's embedding, which it shares with any other of the same text. */
export interface EmbeddedTool {
  wireName: string;
  embedding: Embedding;
}

/** Some providers take no more than about a hundred texts in a request. */
const BATCH_SIZE = 96;
/** Many models read about 500 tokens, and some refuse a longer text. */
const MAX_TEXT_LENGTH = 1_000;
/** Every conversation waits for the same batch, so one that hangs must not hold them up for good. */
const TIMEOUT_SECONDS = 60;

/** What the model reads of a tool. It is never empty, since providers refuse that. */
function textOf({ wireName, server, name, title, description, policy }: ParsedTool): string {
  const label = spacedOut(`${server ?? ""} ${name}`) || wireName;
  return embeddable([label, title, policy.override.keywords?.join(", "), description].filter(Boolean).join(". "));
}

function embeddable(text: string): string {
  return wellFormed(clip(oneLine(text), MAX_TEXT_LENGTH));
}

/** The user's embedding model, and the vectors that it has made. It outlives a list of tools. */
export class Embedder {
  readonly #embed: Embed;
  #byText = new Map<string, Embedding>();
  /** The length of the tools' vectors, once a batch has agreed with a query on it. */
  #dimensions: number | undefined;
  /** The batch that the model is working on. Searches wait for it, in place of asking for the same texts again. */
  #batch: Promise<void> | undefined;

  constructor(embed: Embed) {
    this.#embed = embed;
  }

  /** The embeddings for a new list of tools. It keeps those of the last list whose text recurs, and forgets the rest. */
  track(tools: readonly ParsedTool[]): EmbeddedTool[] {
    const earlier = this.#byText;
    this.#byText = new Map();
    return tools.map((tool) => {
      const text = textOf(tool);
      const embedding = this.#byText.get(text) ?? earlier.get(text) ?? { text, vector: undefined };
      this.#byText.set(text, embedding);
      return { wireName: tool.wireName, embedding };
    });
  }

  /**
   * Ranks tools by their similarity to a query. It first embeds those that are allowed and have no vector yet, and no
   * others. It rejects with what the model did wrong.
   */
  async rank(
    query: string,
    tools: readonly EmbeddedTool[],
    isAllowed: (wireName: string) => unknown,
    signal: AbortSignal | undefined,
  ): Promise<Iterable<string>> {
    const text = embeddable(query);
    if (text === "" || !tools.some(({ wireName }) => isAllowed(wireName))) return [];
    const missing = tools.filter(({ wireName, embedding }) => isMissing(embedding) && isAllowed(wireName));
    const answer = await unlessAborted(() => inTime(this.#vectorsOf([text]), TIMEOUT_SECONDS), signal);
    const wanted = answer[0] as Float32Array;
    await this.#complete(missing, wanted.length, signal);
    requireLength(wanted, this.#dimensions);
    // It is read once for every tool, and a plain array is quicker to read than a typed one.
    const direction = Array.from(wanted);
    const scored = tools.map(({ wireName, embedding: { vector } }) => ({
      wireName,
      score: vector ? dotProduct(direction, vector) : 0,
    }));
    return bestFirst(scored.filter(({ score }) => score > 0));
  }

  /** An abort ends the wait and not the batch, whose vectors the next search will need. */
  async #complete(tools: EmbeddedTool[], dimensions: number, signal: AbortSignal | undefined): Promise<void> {
    const embeddings = [...new Set(tools.map(({ embedding }) => embedding))];
    const send = (): Promise<void> => {
      const batch = embeddings.filter(isMissing).slice(0, BATCH_SIZE);
      return inTime(this.#fill(batch, dimensions), TIMEOUT_SECONDS).finally(() => {
        this.#batch = undefined;
      });
    };
    while (embeddings.some(isMissing)) await unlessAborted(() => (this.#batch ??= send()), signal);
  }

  async #fill(batch: Embedding[], dimensions: number): Promise<void> {
    const vectors = await this.#vectorsOf(batch.map(({ text }) => text));
    for (const vector of vectors) requireLength(vector, this.#dimensions ?? dimensions);
    this.#dimensions ??= dimensions;
    for (const [position, embedding] of batch.entries()) embedding.vector = vectors[position];
  }

  async #vectorsOf(texts: string[]): Promise<Float32Array[]> {
    // The model may empty the list that it is given, and is no method of this object.
    return unitVectors(await this.#embed.call(undefined, [...texts]), texts.length);
  }
}

const isMissing = ({ vector }: Embedding): boolean => vector === undefined;

function unlessAborted<Value>(start: () => Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Error("it had not answered when the search was aborted"));
    if (signal?.aborted) return giveUp();
    const stopListening = onAbort(signal, giveUp);
    start().then(resolve, reject).finally(stopListening);
  });
}
