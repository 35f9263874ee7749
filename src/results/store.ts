import { inTime } from "../base/abort.js";
import { sha256 } from "../base/hash.js";
import { asString, type JsonObject } from "../base/json.js";
import type { McpResult, McpTool } from "../base/mcp.js";
import { clip, quote } from "../base/text.js";
import { type Content, textResult } from "./content.js";
import { planCuts, type Remedy, type TextLimits } from "./cut.js";
import { linesWith, pageOf, partAt } from "./pages.js";

/** Where the whole text of a cut result is kept, such as a `Map` or a Redis client. Each key ends in the result's id. */
export interface ResultStore {
  get(key: string): string | null | undefined | PromiseLike<string | null | undefined>;
  set(key: string, text: string): unknown;
}

/** The default of `limits.resultCharacters` where the rest can be read. */
export const PAGE_CHARACTERS = 50_000;

/** The tool with which a model reads what a cut left out. */
export const READ_RESULT: McpTool = {
  name: "read_result",
  description:
    "Reads a tool's result that was cut for its length: a page of it, the lines that match, or a part of its JSON.",
  inputSchema: {
    type: "object",
    properties: {
      id: { type: "string", description: "The id that the cut result gave." },
      offset: { type: "integer", minimum: 0, description: "The character to start from: 0 by default." },
      query: { type: "string", maxLength: 500, description: "Plain words. Gives only the lines that hold them all." },
      pointer: {
        type: "string",
        description: "A JSON Pointer, such as /items/20. The offset and the query then apply to that part.",
      },
    },
    required: ["id"],
  },
  annotations: { readOnlyHint: true },
};

/** With the prefix and the fixed form of an id, a model can reach no other key of a store. */
const KEY_PREFIX = "toolwire:result:";
const ID = /^[0-9a-f]{32}$/;

const MEMORY_CHARACTERS = 64_000_000;
/** A client that has lost its server may queue a command for ever. */
const TIMEOUT_SECONDS = 10;

/** Cuts results, and keeps their whole text for `read_result`. */
export class StoredResults {
  readonly #store: ResultStore;
  /** Settles when all that `cutNow` began is written. */
  #written: Promise<unknown> | undefined;

  constructor(store: ResultStore = new MemoryStore()) {
    this.#store = store;
  }

  /** Like `cutResults`. A cut result gives its id once the store has taken it, in a call of `toolName`. */
  async cut(results: Content[][], limits: TextLimits, toolName = READ_RESULT.name): Promise<Content[][]> {
    const cuts = this.#save(results, limits, toolName);
    return Promise.all(cuts.map(async ({ cut, remedy, saved }) => cut((await saved) ? remedy : undefined)));
  }

  /** The same without waiting, so the id of a write that fails later leads to an error reply. */
  cutNow(results: Content[][], limits: TextLimits, toolName = READ_RESULT.name): Content[][] {
    const cuts = this.#save(results, limits, toolName);
    this.#written = Promise.all([this.#written, ...cuts.map(({ saved }) => saved)]).then(() => {});
    return cuts.map(({ cut, remedy }) => cut(remedy));
  }

  /** Answers a call of `read_result`. */
  async read(args: JsonObject, limits: TextLimits): Promise<McpResult> {
    const limit = Math.floor(Math.min(limits.resultCharacters ?? Infinity, limits.turnCharacters ?? Infinity));
    const refuse = (message: string): McpResult => textResult(clip(message, limit), true);
    const [id = "", query = "", pointer = ""] = [args.id, args.query, args.pointer].map(asString);
    const offset = Math.max(0, Math.floor(Number(args.offset)) || 0);
    if (!ID.test(id)) return refuse(`${quote(id)} is not a result's id. Copy the id from the cut result.`);
    let whole: unknown;
    try {
      await this.#written;
      whole = await inTime(this.#store.get(KEY_PREFIX + id), TIMEOUT_SECONDS);
    } catch {
      // The store's own message may hold its address or password.
      return refuse("The store of results did not answer. Try again.");
    }
    if (typeof whole !== "string")
      return refuse("No result with this id is kept any more. Get it from its tool again.");
    const text = pointer ? partAt(whole, pointer) : whole;
    if (text === undefined)
      return refuse(`The result has no JSON at the pointer ${quote(pointer)}. Try a query or an offset.`);
    if (offset > text.length) return refuse(`The offset is past the end: there are ${text.length} characters.`);
    return textResult(query.trim() ? linesWith(text, query, offset, limit) : pageOf(text, offset, limit));
  }

  #save(results: Content[][], limits: TextLimits, toolName: string): Saving[] {
    const store = this.#store;
    const cuts = planCuts(results, limits).map(({ whole, cut }): Saving => {
      if (whole === undefined) return { cut };
      const id = sha256(whole).slice(0, 32);
      const remedy: Remedy = (offset) => `${toolName}(${JSON.stringify({ id, offset })})`;
      try {
        const written = inTime(store.set(KEY_PREFIX + id, whole), TIMEOUT_SECONDS);
        return { cut, id, remedy, saved: written.then(() => true).catch(() => false) };
      } catch {
        return { cut };
      }
    });
    // A result may be too large for the default store, or be pushed out by the next of its own turn.
    const isLost = ({ id }: Saving): boolean => store instanceof MemoryStore && !store.has(KEY_PREFIX + id);
    return cuts.map((saving) => (isLost(saving) ? { cut: saving.cut } : saving));
  }
}

interface Saving {
  cut(remedy?: Remedy): Content[];
  id?: string;
  remedy?: Remedy;
  saved?: Promise<boolean>;
}

/** Forgets what was used longest ago. A `Map` keeps its keys in the order in which they were added. */
class MemoryStore implements ResultStore {
  readonly #texts = new Map<string, string>();
  #characters = 0;

  has(key: string): boolean {
    return this.#texts.has(key);
  }

  get(key: string): string | undefined {
    const text = this.#texts.get(key);
    if (text !== undefined) this.set(key, text);
    return text;
  }

  set(key: string, text: string): void {
    if (key.length + text.length > MEMORY_CHARACTERS) return;
    if (!this.#texts.delete(key)) this.#characters += key.length + text.length;
    this.#texts.set(key, text);
    for (const [oldKey, oldText] of this.#texts) {
      if (this.#characters <= MEMORY_CHARACTERS) break;
      this.#texts.delete(oldKey);
      this.#characters -= oldKey.length + oldText.length;
    }
  }
}
