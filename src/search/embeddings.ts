import { clip, messageOf, oneLine, wellFormed } from "../base/text.js";
import type { ParsedTool } from "../tool/parse.js";
import { bestFirst } from "./rank.js";
import { spacedOut } from "./terms.js";
import { dotProduct, requireLength, unitVectors } from "./vectors.js";

/** An embedding model: one vector for each text, in order, as arrays of numbers or typed arrays. */
export type Embed = (texts: string[]) => PromiseLike<readonly ArrayLike<number>[]>;

/** A text, and its vector once a search has needed it. */
export interface Embedding {
  readonly text: string;
  vector?: Float32Array | undefined;
}

/** Wire names, the most similar first, or why the model gave none. */
type Similar = { ok: true; ranking: string[] } | { ok: false; reason: string };

/** Some providers take no more than about a hundred texts in a request. */
const BATCH_SIZE = 96;
/** Many models read about 500 tokens, and some refuse a longer text. */
const MAX_TEXT_LENGTH = 1_000;
/** Every conversation waits for the same batch, so one that hangs must not hold them up for good. */
const TIMEOUT_SECONDS = 60;

/** What the model reads of a tool. It is never empty, since providers refuse that. */
export function textToEmbed(
  { wireName, server, name, title, description }: ParsedTool,
  keywords: readonly string[],
): string {
  const label = spacedOut(`${server ?? ""} ${name}`) || wireName;
  return embeddable([label, title, keywords.join(", "), description].filter(Boolean).join(". "));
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

  /** The embeddings for a new list's texts, by wire name. It keeps those of the last list that recur, and forgets the rest. */
  track(texts: ReadonlyMap<string, string>): Map<string, Embedding> {
    const earlier = this.#byText;
    this.#byText = new Map([...texts.values()].map((text) => [text, earlier.get(text) ?? { text }]));
    return new Map([...texts].map(([wireName, text]) => [wireName, this.#byText.get(text) as Embedding]));
  }

  /** Ranks tools by their similarity to a query, and first embeds those that have no vector. It never rejects. */
  async rank(query: string, tools: ReadonlyMap<string, Embedding>, signal?: AbortSignal): Promise<Similar> {
    const text = embeddable(query);
    if (text === "" || tools.size === 0) return { ok: true, ranking: [] };
    try {
      const [wanted] = (await unlessAborted(() => inTime(this.#vectorsOf([text])), signal)) as [Float32Array];
      await this.#complete([...tools.values()], wanted.length, signal);
      requireLength(wanted, this.#dimensions);
      const similarities = [...tools].map(
        ([wireName, { vector }]) => [wireName, dotProduct(wanted, vector as Float32Array)] as const,
      );
      return { ok: true, ranking: bestFirst(similarities) };
    } catch (error) {
      return { ok: false, reason: clip(oneLine(messageOf(error)), 300) };
    }
  }

  /** An abort ends the wait and not the batch, whose vectors the next search will need. */
  async #complete(embeddings: Embedding[], dimensions: number, signal: AbortSignal | undefined): Promise<void> {
    const send = (): Promise<void> => {
      const batch = [...new Set(embeddings.filter(isMissing))].slice(0, BATCH_SIZE);
      return inTime(this.#fill(batch, dimensions)).finally(() => {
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

function inTime<Value>(work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Error(`it gave no answer in ${TIMEOUT_SECONDS} seconds`));
    const timer = setTimeout(giveUp, TIMEOUT_SECONDS * 1_000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function unlessAborted<Value>(start: () => Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Error("it had not answered when the search was aborted"));
    if (signal?.aborted) return giveUp();
    signal?.addEventListener("abort", giveUp, { once: true });
    start()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", giveUp));
  });
}
