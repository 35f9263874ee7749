// Decodes JSON text that is still being written, through a codec. Each piece of text is read once.

import { type ParsedTokenInfo, TokenType } from "@streamparser/json";
import type { Diagnostics } from "../base/diagnostics.js";
import { isContainer, isObject, type JsonObject, setOwn } from "../base/json.js";
import { follow, type Part, UNCHANGED } from "./codec.js";
import { tokenize } from "./partial-tokens.js";

/** Where a value is shown: under its `key` in `holder`, or with no key, as properties of `holder`. */
interface Slot extends Part {
  holder: JsonObject;
  /** The only keys that `holder` may show. */
  keys?: ReadonlySet<string> | undefined;
}

function show({ holder, key, keys }: Slot, value: unknown): void {
  if (key !== undefined && (keys?.has(key) ?? true)) setOwn(holder, key, value);
  if (key === undefined && isObject(value))
    for (const name of Object.keys(value)) show({ holder, key: name, keys }, value[name]);
}

function showWhole(slot: Slot | undefined, wire: unknown, depth: number): void {
  // Whether a null is a value or padding is known only once the whole call is decoded.
  if (!slot || (wire === null && !Array.isArray(slot.holder))) return;
  const diagnostics: Diagnostics = { changes: [], problems: [] };
  const value = (slot.codec ?? UNCHANGED).decode(wire, "", diagnostics);
  if (value !== undefined && diagnostics.problems.length === 0) show(slot, withoutNulls(value, depth));
}

/** JSON text may hide any number of levels, so those past `depth` are left out too. */
function withoutNulls(value: unknown, depth: number): unknown {
  if (!isContainer(value)) return value;
  const entries = Object.entries(value).filter(([, part]) => depth > 1 || !isContainer(part));
  if (Array.isArray(value)) return entries.map(([, element]) => withoutNulls(element, depth - 1));
  return Object.fromEntries(
    entries.flatMap(([key, part]) => (part === null ? [] : [[key, withoutNulls(part, depth - 1)]])),
  );
}

/** An object or array that is not closed yet. */
interface Open {
  /** The parts that are whole, as the model wrote them. */
  wire: JsonObject;
  size: number;
  slot: Slot | undefined;
  /** In an object, the key whose value comes next. */
  key?: string | undefined;
  /** Set once the codec knows how to read the parts. */
  slotAt?: (key: string) => Slot | undefined;
}

/** A codec that cannot tell from this many parts or characters how to read a value is not asked again. */
const MAX_START = 64;

/** Each look at a growing number costs its length. */
const MAX_NUMBER_PIECES = 1_000;

/** Shows one JSON value in a slot as its text arrives. It stops at the first fault. */
export class PartialReader {
  readonly #write: (text: string) => void;
  readonly #open: Open[] = [];
  readonly #slot: Slot | undefined;
  readonly #maxDepth: number;
  #isStopped = false;
  #numberPieces = 0;
  /** The string that is being written, and the function that shows each new piece of it. */
  #text = "";
  #showText: ((piece: string) => void) | undefined;

  constructor(slot: Slot | undefined, maxDepth: number, maxBytes = Infinity) {
    this.#slot = slot;
    this.#maxDepth = maxDepth;
    const take = (token: ParsedTokenInfo): unknown => this.#isStopped || this.#take(token);
    this.#write = tokenize(take, () => this.#stop(), maxBytes);
  }

  /** The text so far is the start of a value that has not ended. */
  get isInside(): boolean {
    return !this.#isStopped && this.#open.length > 0;
  }

  write(text: string): void {
    if (!this.#isStopped) this.#write(text);
  }

  #stop(): void {
    this.#isStopped = true;
  }

  #take({ token, value, partial }: ParsedTokenInfo): void {
    const open = this.#open.at(-1);
    const wantsKey = open !== undefined && !Array.isArray(open.wire) && open.key === undefined;
    const opens = token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET;
    if (token === TokenType.COMMA || token === TokenType.COLON) return;
    if (token === TokenType.STRING) this.#text += value;
    if (partial) {
      if (token === TokenType.STRING && !wantsKey) this.#growText(value as string);
      if (token === TokenType.NUMBER && ++this.#numberPieces > MAX_NUMBER_PIECES) this.#stop();
    } else if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) {
      this.#open.pop();
      this.#finish(open?.wire, open?.slotAt !== undefined);
    } else if (wantsKey ? token !== TokenType.STRING : opens && this.#room === 0) this.#stop();
    else if (wantsKey) {
      [open.key, this.#text] = [this.#text, ""];
      setOwn(open.wire, open.key, undefined);
      this.#settle(open);
    } else if (opens) {
      const wire = (token === TokenType.LEFT_BRACE ? {} : []) as JsonObject;
      const opened = { wire, size: 0, slot: this.#nextSlot() };
      this.#open.push(opened);
      this.#settle(opened);
    } else this.#finish(token === TokenType.STRING ? this.#text : value, false);
  }

  /** Of the value that is being written. There is none while the codec above it is in doubt. */
  #nextSlot(): Slot | undefined {
    const open = this.#open.at(-1);
    return open ? open.slotAt?.(open.key ?? String(open.size)) : this.#slot;
  }

  get #room(): number {
    return this.#maxDepth - this.#open.length;
  }

  #finish(wire: unknown, isShown: boolean): void {
    if (!isShown) showWhole(this.#nextSlot(), wire, this.#room);
    this.#text = "";
    this.#showText = undefined;
    this.#numberPieces = 0;
    const open = this.#open.at(-1);
    this.#isStopped ||= !open;
    if (!open) return;
    setOwn(open.wire, open.key ?? String(open.size), wire);
    open.key = undefined;
    open.size++;
    this.#settle(open);
  }

  /** Asks the codec how to read an object or array, and once it knows, shows the parts that had to wait. */
  #settle(open: Open): void {
    const { wire, slot } = open;
    if (!slot || open.slotAt || open.size > MAX_START || (slot.key === undefined && Array.isArray(wire))) return;
    const partAt = follow(slot.codec, wire);
    if (typeof partAt !== "function") return;
    const { holder, keys } =
      slot.key === undefined ? slot : { holder: (Array.isArray(wire) ? [] : {}) as JsonObject, keys: undefined };
    if (slot.key !== undefined) show(slot, holder);
    open.slotAt = (key) => {
      const part = partAt(key);
      return part && { key: part.key, codec: part.codec, holder, keys };
    };
    for (const [key, part] of Object.entries(wire))
      if (part !== undefined) showWhole(open.slotAt(key), part, this.#room);
  }

  #growText(piece: string): void {
    if (this.#showText) this.#showText(piece);
    else {
      this.#showText = this.#followText(this.#text);
      this.#showText?.(this.#text);
    }
  }

  #followText(start: string): ((piece: string) => void) | undefined {
    const slot = this.#nextSlot();
    const reading = slot && follow(slot.codec, start.slice(0, MAX_START));
    if (!slot || !reading) return start.length > MAX_START ? () => {} : undefined;
    if (typeof reading === "function") return () => show(slot, this.#text);
    const inner = new PartialReader({ ...slot, codec: reading.text }, this.#room);
    return (piece) => inner.write(piece);
  }
}
