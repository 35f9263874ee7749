// What the joiners of all APIs share: a call that comes in pieces, and the merging of deltas.

import { getOwn, isBlank, isContainer, isObject, type JsonObject, setOwn } from "../base/json.js";
import { isFarTooDeep } from "../base/json-text.js";
import { MAX_DEPTH } from "../base/limits.js";
import { objectIn } from "./calls.js";
import type { Report } from "./joiner.js";

/** The stop reason of a broken response, where the API has no word for that. */
export const ABORTED = "aborted";

/** Reports `text` if it is a string, and not empty. */
export function reportText(report: Report, type: "text" | "reasoning", text: unknown): void {
  if (typeof text === "string" && text !== "") report({ type, text });
}

/** Each try at a call's end reads all its text, and some hosts give cause for one in every delta. */
const MAX_TRIES = 16;

/** A call whose argument text arrives in pieces. Some hosts repeat the text so far in each. */
export class StreamedCall {
  id: string | undefined;
  name = "";
  isClosed = false;
  readonly #report: Report | undefined;
  #appended = "";
  /** The text if a piece that repeats it stands for the whole. */
  #restarted = "";
  #lastPiece = "";
  /** Pieces that are not reported yet, since it is unclear whether they repeat the text. */
  #doubtful = "";
  #repeats = 0;
  #reported = 0;
  #isWhole: boolean | undefined;
  #parses = 0;
  #closings = 0;

  /** Without `report`, it is a call that the provider runs itself. */
  constructor(report: Report | undefined, id?: unknown, name?: unknown) {
    this.#report = report;
    this.identify(id, name);
  }

  identify(id: unknown, name: unknown): void {
    if (typeof id === "string" && id !== "") this.id ??= id;
    if (typeof name !== "string" || name === "" || name === this.name) return;
    this.name = name;
    this.#report?.({ type: "arguments", call: this, text: "" });
  }

  write(piece: unknown): void {
    if (typeof piece !== "string" || piece === "") return;
    const earlier = this.#restarted;
    const repeats = earlier !== "" && piece.length >= earlier.length && piece.startsWith(earlier);
    this.#appended += piece;
    this.#restarted = repeats ? piece : earlier + piece;
    this.#lastPiece = piece.trimEnd() || this.#lastPiece;
    this.isClosed = false;
    this.#isWhole = undefined;

    // One repeat may be chance, as in {"a":{"a":1}}. Two in a row are the host's habit.
    this.#repeats = repeats ? this.#repeats + Number(piece.length > earlier.length) : 0;
    this.#doubtful += piece;
    if (repeats && this.#repeats < 2) return;
    const text = repeats ? piece.slice(this.#reported) : this.#doubtful;
    this.#reported = this.#restarted.length;
    this.#doubtful = "";
    this.#report?.({ type: "arguments", call: this, text });
  }

  /** `whole` is given where the API states the arguments in one piece. */
  close(whole?: unknown): void {
    if (this.isClosed) return;
    if (this.#closings++ < MAX_TRIES || this.hasWholeObject)
      this.#report?.({ type: "closed", call: this, arguments: whole ?? this.text });
    this.isClosed = true;
  }

  /** The pieces appended, unless only their other reading parses. */
  get text(): string {
    const [appended, restarted] = [this.#appended, this.#restarted];
    const isRestarted = appended.length > restarted.length && !wholeObject(appended) && wholeObject(restarted);
    return isRestarted ? restarted : appended;
  }

  get hasText(): boolean {
    return this.#lastPiece !== "";
  }

  /** With no text and no end, it would pass for a call that has no arguments. */
  get isVoid(): boolean {
    return this.#report !== undefined && !this.isClosed && !this.hasText;
  }

  get hasWholeObject(): boolean {
    this.#isWhole ??=
      this.#lastPiece.endsWith("}") && this.#parses++ < MAX_TRIES && wholeObject(this.text) !== undefined;
    return this.#isWhole;
  }

  /** For APIs that hold arguments as an object. Text that is none stays text, so that the call is refused. */
  input(initial: unknown): unknown {
    const { text } = this;
    return isBlank(text) ? (initial ?? {}) : (wholeObject(text) ?? text);
  }
}

/** What is too deep stays text, which unlike its value can be stored. */
const wholeObject = (text: string): JsonObject | undefined => (isFarTooDeep(text) ? undefined : objectIn(text));

/** The copies that `merge` made, which unlike the parts of an event it may change. */
const copies = new WeakSet<object>();

function changeable<Value extends object>(value: Value): Value {
  if (copies.has(value)) return value;
  const copy = (Array.isArray(value) ? [...value] : { ...value }) as Value;
  copies.add(copy);
  return copy;
}

/**
 * Adds `fields` to `target`, and to the objects in it. A later value wins, unless it is null or empty. With `texts`, the fields
 * are a delta: its lists are appended, and so are its strings under those keys.
 */
export function merge(target: JsonObject, fields: unknown, texts?: readonly string[], depth = 0): JsonObject {
  if (!isObject(fields)) return target;
  for (const key of Object.keys(fields)) {
    const [earlier, value] = [getOwn(target, key), fields[key]];
    const isEmpty = value === null || value === "" || (Array.isArray(value) && value.length === 0);
    if (value === undefined || (isEmpty && earlier !== undefined && earlier !== null)) continue;
    let merged: unknown = value;
    if (!isContainer(value)) {
      if (typeof earlier === "string" && texts?.includes(key)) merged = earlier + value;
    } else if (isObject(earlier) && isObject(value) && depth < MAX_DEPTH)
      merged = merge(changeable(earlier), value, texts, depth + 1);
    else if (texts && Array.isArray(earlier) && Array.isArray(value)) {
      merged = changeable(earlier);
      for (const element of value) (merged as unknown[]).push(element);
    }
    setOwn(target, key, merged);
  }
  return target;
}

/** Appends `piece` to a list of the joiner's own, or where it `continues` the last element, merges it into that. */
export function extend(
  list: JsonObject[],
  piece: JsonObject,
  texts: readonly string[],
  continues: (last: JsonObject) => boolean,
): void {
  const last = list.at(-1);
  if (last && continues(last)) merge(last, piece, texts);
  else list.push({ ...piece });
}
